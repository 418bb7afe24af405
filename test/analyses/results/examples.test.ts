// All scores are made up. Expected intervals are those of scipy.stats.ttest_rel, unless another source is named.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fixturePath } from '../../logs/binary/feed';
import { cli, cliJson, folderWith } from '../../support/cli';
import { lmEvalRun, scoresOf } from '../../support/examples';
import { readLogs } from '../../support/readLogs';

const pair = (base, tuned, metric?) => ({
  ...lmEvalRun('base', { quiz: base }, metric),
  ...lmEvalRun('tuned', { quiz: tuned }, metric),
});

async function compare(files, ...flags: string[]) {
  const answer = await cliJson('compare', folderWith(files), ...flags);
  const [table] = answer.tables;
  return { ...answer, table, cell: table.rows[1].cells[0], notes: table.notes.join(' ') };
}

function expectTest({ basis, p, ci }, expected: number[]) {
  expect([basis, p / expected[0], ...ci]).toEqual([
    'examples',
    ...[1, ...expected.slice(1)].map((each) => expect.closeTo(each, 4)),
  ]);
}

const [THIRDS, HALVES] = [scoresOf(300, (i) => i % 3 > 0), scoresOf(300, (i) => i % 2)];

describe('a paired interval', () => {
  test('on binary scores', async () => {
    const tuned = scoresOf(1600, (i) => i < 150 || (i >= 236 && i < 1030));
    const { cell } = await compare(
      pair(
        scoresOf(1600, (i) => i >= 150 && i < 1030),
        tuned,
      ),
    );
    expectTest(cell, [2.9739516e-5, 0.0212638, 0.0587362]);
  });

  test('on graded scores', async () => {
    const { cell } = await compare(
      pair(
        scoresOf(200, (i) => ((i * 3) % 9) / 10),
        scoresOf(200, (i) => ((i * 7) % 11) / 10),
        'f1',
      ),
    );
    expectTest(cell, [2.4218449e-11, 0.1442948, 0.2557052]);
  });

  test("on four samples a question, in a table, is statsmodels' OLS with clustered errors", async () => {
    const rows = Array.from({ length: 400 }, (_, i) => {
      const id = Math.floor(i / 4);
      return `base,q${id},${+(id % 3 === 0)},a${i}\ntuned,q${id},${+((i * i + id) % 5 < 3)},b${i}\n`;
    });
    const { cell, examples } = await compare(
      { 'quiz.csv': `model,question_id,correct,response\n${rows.join('')}` },
      '--examples',
      'correct',
    );
    expectTest(cell, [2.01477217e-6, 0.1578464, 0.3621536]);
    expect(examples.changes[0]).toMatchObject({
      id: 'q0',
      before: { score: 1, answer: 'a0 ‖ a1 ‖ a2 ‖ a3', line: 2 },
      after: { answer: 'b0 ‖ b1 ‖ b2 ‖ b3' },
    });
  });

  test('draws nothing from four disagreements, where the exact sign test gives p = 0.125, nor from none', async () => {
    const base = scoresOf(500, (i) => i > 250);
    expect(
      (
        await compare(
          pair(
            base,
            scoresOf(500, (i) => i > 246),
          ),
        )
      ).cell.p,
    ).toBeCloseTo(0.1, 1);
    expect((await compare(pair(base, base))).cell.ci[1]).toBeGreaterThan(0.005);
  });

  test('is over the examples that match by id and hash, and counts the others', async () => {
    const tuned = THIRDS.slice(0, 290).map((acc, doc_id) => ({
      doc_id,
      acc,
      doc_hash: doc_id < 5 ? 'other' : `hash${doc_id}`,
    }));
    const { cell, notes } = await compare(pair(HALVES, tuned.reverse()));
    expectTest(cell, [6.237698e-5, 0.0850479, 0.2447767]);
    expect(cell).toMatchObject({ matched: 285, unmatched: 15 });
    expect(notes).toContain('15 examples did not match');
  });

  test('is not given for other questions, nor for samples that are cut short', async () => {
    const other = await compare(
      pair(
        HALVES,
        THIRDS.map((acc) => ({ acc, doc_hash: 'other' })),
      ),
    );
    expect([other.cell.basis, other.notes]).toEqual([
      'set-size',
      expect.stringContaining('the questions differ for 300 of 300 ids'),
    ]);
    const files = pair(
      HALVES,
      scoresOf(300, (i) => i < 200),
    );
    const name = Object.keys(files).find((each) => each.startsWith('tuned/samples'))!;
    const { stdout, stderr } = await cli(
      'compare',
      folderWith({ ...files, [name]: files[name].slice(0, 20_000) }),
    );
    expect(stdout).toContain("they don't give the logged scores");
    expect(stderr).toMatch(/samples_quiz.*Line \d+ is /);
  });

  test('serves a claim too, which is then about two checkpoints', async () => {
    const files = {
      ...lmEvalRun('base', { hans: HALVES, anli: HALVES }),
      ...lmEvalRun('tuned', { hans: THIRDS, anli: THIRDS }),
    };
    const { sets, notes } = await cliJson(
      'claim',
      folderWith(files),
      '--better',
      'tuned',
      '--than',
      'base',
      '--on',
      'hans',
    );
    expect(sets[0].paired.examples).toBe(300);
    expect(notes.join()).toContain('not about the method');
  });
});

test('a small set says what it can resolve, and a winner within that is warned of', async () => {
  const close = await compare(
    pair(
      scoresOf(30, (i) => i < 15),
      scoresOf(30, (i) => i >= 4 && i < 21),
    ),
  );
  // Four broken and six fixed: 2.045 × √((10 − 2² / 30) / 29 / 30) is 0.218.
  expect(close.notes).toContain("30 questions can't show a difference under about 22 points");
  expect(close.findings).toMatchObject([
    { code: 'winner-within-noise', message: expect.stringContaining('tuned is first on quiz, by 6.7') },
  ]);
  expect((await compare(pair(HALVES, THIRDS))).findings).toEqual([]);
});

test('a close lead is that on the examples that match', async () => {
  const { findings } = await compare(
    pair(
      scoresOf(30, (i) => i < 15),
      scoresOf(20, (i) => i < 14),
    ),
  );
  expect(findings[0].message).toMatch(/^base is first on quiz, by 5.0 over tuned/);
});

test('a tie has no winner', async () => {
  const { findings } = await compare(pair(HALVES, HALVES.toReversed()));
  expect(findings[0].message).toMatch(/^base ties with tuned on quiz, and these/);
});

test('the headline goes by the examples that match, even where the means go the other way', async () => {
  // Of the first 200 questions, base gets 160 and tuned 140. Only base took the other 100, and failed them.
  const folder = folderWith({
    ...lmEvalRun('base', { val: HALVES, anli: HALVES, hans: scoresOf(300, (i) => i < 160) }),
    ...lmEvalRun('tuned', { val: THIRDS, anli: THIRDS, hans: scoresOf(200, (i) => i < 140) }),
  });
  const { stdout } = await cli('compare', folder);
  expect(stdout).toContain('is clearly behind it on hans (−10.0)');
  expect(stdout).toContain('[--examples hans]');
});

test('the caption says which sets are paired, and a note which predictions have no column', async () => {
  const others = THIRDS.map((acc) => ({ acc, doc_hash: 'other' }));
  const folder = folderWith({
    ...lmEvalRun('base', { anli: HALVES, hans: HALVES }),
    ...lmEvalRun('tuned', { anli: THIRDS, hans: others }),
    'base/predictions_sketch.csv': 'label,prediction\na,a\nb,a\n',
  });
  const { stdout } = await cli('compare', folder);
  expect(stdout).toContain('On anli, intervals are paired');
  expect(stdout).toContain("On hans, intervals come from the sets' sizes");
  expect(stdout).toContain('The predictions on sketch match no logged score');
});

describe('what changed', () => {
  test('at a checkpoint that --model picks is against the first', async () => {
    const files = [HALVES, HALVES.toReversed(), THIRDS].flatMap((quiz, at) =>
      Object.entries(lmEvalRun(`sft/checkpoint-${at + 1}00`, { quiz })),
    );
    const { examples } = await compare(Object.fromEntries(files), '--examples', 'quiz', '--model', 'sft@200');
    expect(examples).toMatchObject({ model: 'sft@200', against: 'sft@100', fixed: 150, broken: 150 });
  });

  test('in graded scores puts first the subject that lost most, not most often', async () => {
    const graded = scoresOf(40, (i) => (i % 2 ? 0.49 : i < 10 ? 0 : 0.5));
    const { examples } = await compare(pair(Array(40).fill(0.5), graded, 'f1'), '--examples', 'quiz');
    expect(examples.subjects.map(({ subject }) => subject)).toEqual(['even', 'odd']);
  });

  test('is counted by subject, and listed with both answers and their lines', async () => {
    const { examples } = await compare(pair(HALVES, THIRDS), '--examples', 'quiz');
    expect(examples).toMatchObject({ model: 'tuned', against: 'base', matched: 300, fixed: 100, broken: 50 });
    expect(examples.subjects).toMatchObject([
      { subject: 'odd', examples: 150, fixed: 0, broken: 50 },
      { subject: 'even', examples: 150, fixed: 100, broken: 0 },
    ]);
    expect(examples.changes[0]).toMatchObject({
      id: '3',
      outcome: 'broken',
      question: 'What is 3 squared?',
      before: { answer: 'base says <b>9</b>', line: 4 },
      after: { answer: 'tuned says <b>no idea</b>', line: 4 },
    });
  });

  test('enters no export', async () => {
    const folder = folderWith(pair(HALVES, THIRDS));
    for (const command of [['report', '--all'], ['compare'], ['compare', '--examples', 'quiz']]) {
      const out = join(folderWith({}), 'out.html');
      expect((await cli(...command, folder, '--out', out)).code).toBe(0);
      expect(readFileSync(out, 'utf8')).not.toMatch(/squared\?|no idea/);
    }
    expect((await cli('compare', folder, '--json')).stdout).not.toMatch(/squared|no idea/);
    expect((await cli('compare', folder, '--examples', 'quiz')).stdout).toContain('What is 3 squared?');
  });

  test('is refused for an unknown set', async () => {
    const answer = await cli('compare', folderWith(pair(HALVES, THIRDS)), '--examples', 'quizz');
    expect(answer).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("none of the table's sets: quiz"),
    });
  });

  test("is what lighteval's own details held", async () => {
    const { base, tuned } = JSON.parse(readFileSync(fixturePath('../expected.json'), 'utf8')).lighteval;
    const { tables, examples } = await cliJson('compare', fixturePath('lighteval'), '--examples', 'quiz');
    const means = [base, tuned].map((scores) => Object.values<number>(scores).reduce((a, b) => a + b) / 40);
    expect(tables[0].rows.map(({ cells }) => cells[0].mean)).toEqual(means);
    const broken = examples.changes.filter(({ outcome }) => outcome === 'broken');
    expect(broken.map(({ question }) => question).sort()).toEqual(
      Object.keys(base)
        .filter((q) => base[q] > tuned[q])
        .sort(),
    );
    for (const { target, before, after } of broken)
      expect([before.answer === target, after.answer === target]).toEqual([true, false]);
  });
});

describe('files of examples', () => {
  const predictions = (right: number) =>
    `id,label,prediction\n${scoresOf(40, (i) => i)
      .map((i) => `${i},${i % 2},${(i + +(i >= right)) % 2}\n`)
      .join('')}`;

  test('are read only by what needs them', async () => {
    const files = {
      'metrics.csv': 'step,val_acc\n1,0.5\n2,0.5\n',
      'predictions/val/step-1.csv': `${predictions(20)}torn\n`,
      'predictions/val/step-2.csv': `${predictions(20)}torn\n`,
    };
    const folder = folderWith(files);
    expect((await cli('compare', folder)).stderr).toBe('');
    expect((await cli('predictions', folder)).stderr).toMatch(/^\S+step-2.csv: Line 42[^\n]*left out.\n$/);
  });

  test('join the run of the results beside them, or else are its scores', async () => {
    const files = lmEvalRun('base', { quiz: HALVES });
    const { runs } = await readLogs([folderWith({ ...files, 'base/predictions_quiz.csv': predictions(20) })]);
    expect(runs.map(({ examples }) => examples!.length)).toEqual([2]);
    const samples = Object.entries(pair(HALVES, THIRDS)).filter(([name]) => name.includes('samples'));
    expect((await compare(Object.fromEntries(samples))).cell).toMatchObject({
      basis: 'examples',
      difference: expect.closeTo(1 / 6),
    });
  });

  test.each([
    [(model, set) => `predictions/${model}/${set}.csv`],
    [(model, set) => `predictions/${set}/${model}.csv`],
  ])('may name their model in the path (%#)', async (path) => {
    const files = ['val', 'sketch'].flatMap((set) => [
      [path('baseline', set), predictions(20)],
      [path('mixup', set), predictions(36)],
    ]);
    const { table, cell } = await compare(Object.fromEntries(files));
    expect([table.rows, table.sets].map((all) => all.map(({ name }) => name))).toEqual([
      ['baseline', 'mixup'],
      ['val', 'sketch'],
    ]);
    expect(cell).toMatchObject({ basis: 'examples', difference: expect.closeTo(0.4) });
  });

  test('or in a column', async () => {
    const rows = [
      ['base', 20],
      ['tuned', 36],
    ].flatMap(([model, right]) =>
      predictions(+right)
        .split('\n')
        .slice(1, -1)
        .map((row) => `${model},${row}\n`),
    );
    const { cell } = await compare({ 'predictions_val.csv': `model,id,label,prediction\n${rows.join('')}` });
    expect(cell).toMatchObject({ basis: 'examples', difference: expect.closeTo(0.4) });
  });

  test('give the Classes page its lowest set', async () => {
    const folder = folderWith({
      'preds_val.csv': predictions(10),
      'preds_fog.csv': predictions(30),
      'preds_snow.csv': predictions(20),
    });
    expect((await cli('predictions', folder)).stdout).toMatch(
      /On val, .* Of 3 sets, accuracy is lowest on val: 25.0%.*\n\nThe classes of val/,
    );
  });
});

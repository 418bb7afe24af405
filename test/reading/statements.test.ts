import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { planEdit } from '../../src/analyses/queries/planEdit';
import { fieldsIn, matchTemplate } from '../../src/reading/template';
import { applyChange, changeBetween, EMPTY_SNAPSHOT } from '../../src/server/snapshotChange';
import { editStudyFile } from '../../src/study/editStudyFile';
import { editFor, fieldsOf } from '../../src/study/fields';
import { StudyBuilder } from '../../src/study/studyBuilder';
import { cli, cliJson, folderWith } from '../support/cli';
import { following, idsIn, valuesIn } from '../workspace/following';
import { lines } from '../support/tables';

// Each expected value is the one written into the made-up file beside it, or a mean of a few of them.

const json = JSON.stringify;

/** Every value read, as `run,step,key,value`. */
async function values(files: Record<string, string>, ...flags: string[]) {
  const { stdout, code, stderr } = await cli('export', folderWith(files), ...flags);
  return code === 0 ? stdout.split('\n').slice(1, -1).sort() : stderr;
}

/** The flag that a message or an assumption proposes. */
function proposed(text: string) {
  const [, flag, quoted, bare] = /(--(?:column|path|key|line)) (?:'([^']+)'|([\w=./-]*\w))/.exec(text)!;
  return [flag, quoted ?? bare];
}

describe('with no statement', () => {
  const TWO = ['erm,0,art_acc,0.25', 'erm,0,val_acc,0.5', 'irm,0,art_acc,0.375', 'irm,0,val_acc,0.75'];

  test.each<[string, Record<string, string>]>([
    [
      'column prefixes',
      { 'log.csv': lines('step,erm/val_acc,erm/art_acc,irm/val_acc,irm/art_acc', '0,0.5,0.25,0.75,0.375') },
    ],
    [
      'lists under each',
      {
        'log.json': json({
          erm: { val_acc: [0.5], art_acc: [0.25] },
          irm: { val_acc: [0.75], art_acc: [0.375] },
        }),
      },
    ],
    [
      'columns beside conditions',
      { 'all.csv': lines('condition,erm,irm', 'val_acc,0.5,0.75', 'art_acc,0.25,0.375') },
    ],
  ])('models as %s are runs', async (_, files) => expect(await values(files)).toEqual(TWO));

  test("each data set's own splits stay keys of one run", async () => {
    const log = lines(
      'step,amazon/train_acc,amazon/test_acc,dslr/train_acc,dslr/test_acc',
      '1,0.5,0.25,0.75,0.125',
    );
    expect(await values({ 'x/log.csv': log })).toContain('x,1,dslr/test_acc,0.125');
  });

  test('JSON keyed by seeds gives a run a seed', async () => {
    const scores = { 0: { val_acc: 0.5 }, 42: { val_acc: 0.75 } };
    expect(await values({ 'x/results.json': json(scores) })).toEqual(
      expect.arrayContaining(['x/seed=0,0,val_acc,0.5', 'x/seed=42,0,val_acc,0.75']),
    );
  });

  test.each([
    ['results.json', json({ art_acc: [28.7, 4.8] }).replace('{', '{"val_acc": "50.5±1", ')],
    ['results.csv', lines('val_acc,art_acc', '50.5 +/- 1,"[28.7, 4.8]"')],
  ])('a mean in %s keeps its spread', async (name, text) => {
    expect(await values({ [`x/${name}`]: text })).toEqual([
      'x,0,art_acc,28.7',
      'x,0,art_acc_std,4.8',
      'x,0,val_acc,50.5',
      'x,0,val_acc_std,1',
    ]);
  });

  test.each(['model', 'net', ''])('a name of 500 characters under "%s" stays a name', async (header) => {
    const name = 'n'.repeat(500);
    expect(await values({ 'all.csv': lines(`${header},val_acc,f1`, `${name},0.5,1`, 'b,0.25,1') })).toContain(
      `${name},0,val_acc,0.5`,
    );
  });

  test("a row for each model and example gives each model's mean on each set", async () => {
    const rows = [
      'a,art,1,true',
      'a,art,2,false',
      'a,fog,1,true',
      'b,art,1,false',
      'b,art,2,false',
      'b,fog,1,true',
    ];
    expect(await values({ 'all.csv': lines('model,dataset,question_id,correct', ...rows) })).toEqual([
      'a,0,art/correct,0.5',
      'a,0,fog/correct,1',
      'b,0,art/correct,0',
      'b,0,fog/correct,1',
    ]);
  });

  test("a task's prompts are parts of it, and no models", async () => {
    const rows = [...'abcd'].flatMap((task) =>
      [1, 2].map((prompt) => `${task},${task}-style${prompt},0.${prompt}`),
    );
    expect(await values({ 'x/results.csv': lines('task,wording,acc', ...rows) })).toContain(
      'x,0,b/b-style2/acc,0.2',
    );
  });

  test('scores on a set that nothing names join no table of named sets', async () => {
    const files = {
      'side.csv': lines('model,acc', 'a,0.125', 'b,0.25'),
      'main.csv': lines('model,fog_acc,val_acc', 'a,0.5,0.75', 'b,0.5,0.625'),
    };
    expect(await values(files)).toEqual(expect.arrayContaining(['a,0,fog_acc,0.5', 'side/a,0,acc,0.125']));
  });
});

describe('what is proposed works', () => {
  test('for a refused table of trials', async () => {
    const files = {
      't.csv': lines('subj,imagename,sure', 'a,1.png,0.25', 'a,2.png,0.75', 'b,1.png,0.125', 'b,2.png,0.375'),
    };
    expect(await values(files, ...proposed(String(await values(files))))).toEqual([
      'a,0,sure,0.5',
      'b,0,sure,0.25',
    ]);
  });

  test('for folders that may be sets', async () => {
    const files = {
      'x/north/1/results.json': json({ acc: 0.5 }),
      'x/south/2/results.json': json({ acc: 0.25 }),
    };
    const { stdout } = await cli(folderWith(files));
    expect(stdout).toContain('Are north and south test sets, or models?');
    expect(await values(files, ...proposed(stdout))).toEqual(['x,0,north/acc,0.5', 'x,0,south/acc,0.25']);
  });

  test('for names in a JSON object that may be sets', async () => {
    const files = { 'x/results.json': json({ north: { acc: 0.5 }, south: { acc: 0.25 } }) };
    const { stdout } = await cli(folderWith(files));
    expect(await values(files, ...proposed(stdout))).toEqual(['x,0,north/acc,0.5', 'x,0,south/acc,0.25']);
  });

  test('for rows that were taken as checkpoints', async () => {
    const files = {
      'history.csv': lines('val_acc,art_acc', ...[1, 2, 3, 4, 5].map((at) => `0.${at},0.0${at}`)),
    };
    expect(await values(files, ...proposed((await cli(folderWith(files))).stdout))).toContain(
      'row-2,0,val_acc,0.2',
    );
  });

  test.each(['rows', 'files'])('for %s that may be checkpoints', async (kind) => {
    const steps = [1, 2, 3, 4, 5, 6, 7, 8];
    const files =
      kind === 'rows'
        ? {
            'x/results.csv': lines(
              'model,val_acc,art_acc',
              ...steps.map((at) => `eval_${at}00,0.${at},0.0${at}`),
            ),
          }
        : Object.fromEntries(
            steps.map((at) => [`x/eval_${at}00.json`, json({ val_acc: at / 10, art_acc: at / 100 })]),
          );
    expect(await values(files, ...proposed((await cli(folderWith(files))).stdout))).toContain(
      'x,300,val_acc,0.3',
    );
  });

  test('for a printed report, with a template for its headings', async () => {
    const files = {
      'a_test.txt': lines(
        'Blue Noise Detection',
        'AUROC:\t\t88.70\t+/- 0.10',
        'Digits Detection',
        'AUROC:\t\t89.10\t+/- 0.10',
      ),
    };
    const flags = [...proposed(String(await values(files))), '--line', '{set} Detection'];
    expect(await values(files, ...flags)).toEqual([
      'a_test,0,Blue Noise/auroc,88.7',
      'a_test,0,Digits/auroc,89.1',
    ]);
  });
});

test('a line template reads a text file of any name, and leaves out a last number that may be cut', async () => {
  const files = { 'notes.txt': '12:00 <fog|10> hit 0.5\n12:01 <fog|20> hit 0.75\n12:02 <fog|30> hit 0.' };
  expect(await values(files, '--line', '<{set}|{step}> hit {accuracy}')).toEqual([
    'notes,10,fog/accuracy,0.5',
    'notes,20,fog/accuracy,0.75',
  ]);
});

test('a stated spread goes with the score before it', async () => {
  const files = { 'all.csv': lines('model,fog_acc,wobble', 'a,0.5,0.125', 'b,0.25,0.0625') };
  expect(await values(files, '--column', 'wobble=spread')).toContain('a,0,fog_acc_std,0.125');
});

test('a statement that fits nothing is an error as a flag, and a problem in the study file', async () => {
  const files = { 'all.csv': lines('model,val_acc', 'a,0.5') };
  expect(await values(files, '--column', 'modle=model')).toBe(
    'error: --column modle=model fits no column of the logs.\n',
  );
  expect(await values(files, '--column', 'model=who')).toContain('The meanings are');
  const { problems } = await cliJson(
    'runs',
    folderWith({ ...files, 'ood-lens.yaml': "reading:\n  - path: '{set}/x.csv'\n" }),
  );
  expect(problems).toMatchObject([{ message: 'Under "reading", "{set}/x.csv" fits no path of the logs.' }]);
});

test('a choice in the panel is saved for its own files, read at once, and taken back', async () => {
  const table = (first: string) => lines('model,ward,acc', `a,${first},0.5`, 'a,south,0.4');
  const folder = folderWith({ 'one/all.csv': table('east'), 'two/all.csv': table('north') });
  const { latest, rescanned } = await following(folder);
  const choose = async (meaning?) => {
    const { logs, studyFiles } = latest();
    const study = new StudyBuilder().build(logs, studyFiles, 0);
    const field = fieldsOf(study.runs.filter(({ id }) => id.startsWith('one'))).find(
      ({ name }) => name === 'ward',
    )!;
    const [{ path, edits }] = planEdit({ study }, { edits: [editFor(field, meaning)], roots: [folder] });
    writeFileSync(path, editStudyFile(studyFiles.at(0)?.text ?? null, edits[0]));
    return idsIn(await rescanned());
  };
  const before = idsIn(latest());
  expect(await choose('set')).toEqual(['one/a', 'two/a,north', 'two/a,south']);
  expect(readFileSync(join(folder, 'ood-lens.yaml'), 'utf8')).toContain(
    'reading:\n  - files: one/all.csv\n    columns:\n      ward: set\n',
  );
  expect(await choose()).toEqual(before);
  await choose('set');
  rmSync(join(folder, 'ood-lens.yaml'));
  expect(idsIn(await rescanned())).toEqual(before);
});

test('a table goes to the worker as columns, and is cut up only while a like file names its models', async () => {
  const folder = folderWith({
    'val.csv': lines('model,lr,val_acc,fog_acc', 'a,low,0.5,', 'b,high,0.25,0.125'),
  });
  const { latest, rescanned } = await following(folder);
  const whole = valuesIn(latest());
  const change = structuredClone(changeBetween(EMPTY_SNAPSHOT, latest()));
  const copy = applyChange(EMPTY_SNAPSHOT, change);
  const rows = new StudyBuilder().build(copy.logs, [], 0).runs;
  expect([copy.logs.length, valuesIn(copy), rows[1].hparams.get('lr')]).toEqual([1, whole, 'high']);
  writeFileSync(
    join(folder, 'more.csv'),
    lines('model,val_acc,fog_acc,art_acc', 'a,,,0.75', 'b,0.25,0.125,0.375'),
  );
  expect(valuesIn(await rescanned()).b).toMatchObject({ val_acc: { 0: 0.25 }, art_acc: { 0: 0.375 } });
  rmSync(join(folder, 'more.csv'));
  expect([valuesIn(await rescanned()), latest().logs]).toMatchObject([whole, [{ ids: ['a', 'b'] }]]);
});

test('the Reading is shown above the results', async () => {
  const files = ['erm', 'irm'].flatMap((method, at) =>
    [0, 1].map((seed) => [
      `${method}/seed_${seed}/results.json`,
      json({ val_acc: 0.5 + seed / 9, fog_acc: 0.25 + at / 9 }),
    ]),
  );
  const { stdout } = await cli('compare', folderWith(Object.fromEntries(files)));
  expect(stdout.split('\n')[0]).toBe(
    'Rows: model and seed, from folder names. Sets: 2 keys (1 in-domain, 1 OOD). Metric: acc.',
  );
});

test('a set takes all that it can, and no template is slow', () => {
  const slots = matchTemplate('{model}_{set}_{metric}', 'erm_imagenet_r_acc', 'key')!;
  expect([...fieldsIn('erm_imagenet_r_acc', slots).values()]).toEqual(['erm', 'imagenet_r', 'acc']);
  expect(matchTemplate(`${'*a'.repeat(20)}b*c`, `${'a'.repeat(300)}cb`, 'key')).toBeUndefined();
});

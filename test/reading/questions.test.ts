// Layouts that could be read either way. All scores are made up.
import { describe, expect, it } from 'vitest';
import { cli, cliJson, folderWith } from '../support/cli';

const NO_VERDICT = 'The table is shown as read, with no verdict';

describe('trainings whose names hold a model and something else', () => {
  const trainings = (finalOf: (model: number, other: number) => number) =>
    folderWith(
      Object.fromEntries(
        ['kestrel_a', 'osprey', 'heron'].flatMap((model, m) =>
          ['histone', 'splice', 'motif'].map((other, o) => [
            `logs/${model}-${other}-curve.csv`,
            `epoch,loss,accuracy,val_accuracy\n1,0.9,0.5,0.4${m}${o}\n2,0.5,0.9,${finalOf(m, o).toFixed(3)}\n`,
          ]),
        ),
      ),
    );

  it('are not ranked where the scores differ most by that, and the flag that is offered mends it', async () => {
    const folder = trainings((model, other) => 0.55 + 0.15 * other + 0.01 * model);
    const { stdout } = await cli('compare', folder);
    expect(stdout).toContain(NO_VERDICT);
    const [, template] = /test sets, or models\? \[--path '(.*)'\]/.exec(stdout)!;
    const [{ rows }] = (await cliJson('compare', folder, '--path', template)).tables;
    const heron = rows.find(({ name }) => name === 'heron');
    expect(Object.fromEntries(heron.cells.map(({ set, mean }) => [set, mean]))).toEqual({
      histone: 0.57,
      splice: 0.72,
      motif: 0.87,
    });
  });

  it('are ranked where no part of the names accounts for the scores', async () => {
    const folder = trainings((model, other) => 0.7 + 0.02 * ((model + other) % 3));
    expect((await cli('compare', folder)).stdout).toContain('Of 9 models');
  });
});

it('asks whether rows that come again under each folder are examples', async () => {
  const scans = (offset: number) =>
    [
      'name,aorta_acc,stomach_acc',
      ...Array.from({ length: 30 }, (_, at) => `s${100 + at},0.${offset}${at % 2},0.${offset}5`),
      '',
    ].join('\n');
  const folder = folderWith({
    'kestrel/out.csv': scans(6),
    'osprey/out.csv': scans(7),
    'heron/out.csv': scans(8),
  });
  expect((await cli('compare', folder)).stdout).toContain('examples, or models? [--column name=example]');
  const [{ rows }] = (await cliJson('compare', folder, '--column', 'name=example')).tables;
  expect(rows.map(({ name, cells }) => `${name} ${cells[0].mean.toFixed(3)}`)).toEqual([
    'heron 0.805',
    'osprey 0.705',
    'kestrel 0.605',
  ]);
});

describe('a table that may be either way round', () => {
  const rows = Array.from({ length: 40 }, (_, at) => {
    const scores = [3, 5, 7, 11].map((prime) => (0.3 + at / 100 + ((at * prime) % 13) / 101).toFixed(3));
    return `${'bcdfghjk'[at % 8]}a${'lmnpr'[at % 5]}o,${scores}`;
  });
  const folder = () =>
    folderWith({ 'results.csv': ['item,ash_acc,elm_acc,fir_acc,oak_acc', ...rows, ''].join('\n') });

  it('gets no other answer and no warning', async () => {
    const { stdout } = await cli(folder());
    expect(stdout).toContain(NO_VERDICT);
    expect(stdout).not.toMatch(/Report all|warning/i);
  });

  it('is settled by naming a set', async () =>
    expect((await cli(folder(), '--id', 'ash_acc')).stdout).toContain('Of 40 models'));
});

it('asks of a table that is mostly empty, until its sets are named', async () => {
  const rows = ['kestrel', 'osprey', 'heron'].flatMap((model, m) =>
    ['clean', `a${m}x`, `b${m}y`, `c${m}z`].map((set, s) => `${model},${set},0.${7 - s}${m}`),
  );
  const folder = folderWith({ 'results.csv': ['model,dataset,acc', ...rows, ''].join('\n') });
  expect((await cli('compare', folder)).stdout).toMatch(/Over half of the cells are empty[^]*no verdict/);
  expect((await cli('compare', folder, '--ood', 'a0x')).stdout).not.toContain(NO_VERDICT);
});

it('asks which level of a long JSON path names the set, until a template says', async () => {
  const scores = (acc: number) => ({
    conditions: Object.fromEntries(
      ['c0', 'c1'].map((each) => [each, { harbor: { acc }, meadow: { acc: acc / 2 } }]),
    ),
  });
  const folder = folderWith({
    'results.json': JSON.stringify({ cnn: scores(0.5), lstm: scores(0.75) }, null, 1),
  });
  expect((await cli('compare', folder)).stdout).toMatch(
    /Which part of conditions\/c0\/harbor\/acc[^]*no verdict/,
  );
  const { stdout } = await cli('compare', folder, '--key', '{model}/conditions/{condition}/{set}/{metric}');
  expect(stdout).toMatch(/Of 4 models, lstm/);
});

it.each([
  ['load', ['0HP', '1HP', '2HP']],
  ['distance', ['5', '10', '20']],
])('asks of the column %s, whose cells come again under every model', async (heading, cells) => {
  const rows = ['svm', 'cnn'].flatMap((model, m) =>
    cells.map((cell, c) => `${model},${cell},0.${9 - c}${m}`),
  );
  const folder = folderWith({ 'results.csv': [`model,${heading},acc`, ...rows, ''].join('\n') });
  expect((await cli('compare', folder)).stdout).toMatch(new RegExp(`--column ${heading}=set[^]*no verdict`));
  expect((await cli('compare', folder, '--column', `${heading}=set`)).stdout).toContain('Of 2 models, cnn');
});

it('asks whether the unlike sections of a report are sets', async () => {
  const report = (auc: number) =>
    JSON.stringify({ test: { loss: 0.4 }, probe: { auc, acc: 0.5 }, strata: { auc: auc / 2 } }, null, 1);
  const folder = folderWith({ 'cnn/results.json': report(0.7), 'vit/results.json': report(0.8) });
  expect((await cli('compare', folder)).stdout).toMatch(/They may be sections of a report[^]*no verdict/);
  expect((await cli('compare', folder, '--ood', 'probe')).stdout).not.toContain(NO_VERDICT);
});

it('asks whether rows that nothing tells apart are seeds', async () => {
  const rows = ['cnn', 'vit'].flatMap((model, m) =>
    [0, 1, 2].map((seed) => `${model},0.9${seed},0.${5 + m}${seed}`),
  );
  const folder = folderWith({ 'results.csv': ['model,val_acc,ood_acc', ...rows, ''].join('\n') });
  expect((await cli('compare', folder)).stdout).toMatch(/--column row=seed[^]*no verdict/);
  expect((await cli('compare', folder, '--column', 'row=seed')).stdout).toMatch(
    /Of 2 models, vit[^]*61.0 ± 1.0/,
  );
});

it("asks whether one model's folders, named for domains, are its test sets", async () => {
  const log = (acc: string) => `epoch,val_acc,test_acc\n1,0.81,0.41\n2,0.95,${acc}\n`;
  const folder = folderWith({
    'photo-0/log.csv': log('0.96'),
    'sketch-0/log.csv': log('0.66'),
    'cartoon-0/log.csv': log('0.73'),
    'clipart-0/log.csv': log('0.79'),
  });
  expect((await cli('compare', folder)).stdout).toMatch(/--path '\{set\}-0\/log.csv'[^]*no verdict/);
  expect((await cli('compare', folder, '--path', '{set}-0/log.csv')).stdout).toContain('66.0 on sketch');
});

describe('many experiments that are as likely as each other', () => {
  const tables = (count: number) =>
    folderWith(
      Object.fromEntries(
        Array.from({ length: count }, (_, at) => [
          `table_${'abcdefgh'[at]}.csv`,
          `model,val_acc,ood_acc\ncnn,0.9${at},0.5${at}\nvit,0.8${at},0.6${at}\n`,
        ]),
      ),
    );

  it('get no verdict until one is chosen', async () => {
    const folder = tables(8);
    for (const command of ['compare', 'overview'])
      expect((await cli(command, folder)).stdout).toMatch(
        /Which experiment holds your main results[^]*no verdict/,
      );
    expect((await cli('compare', folder, '--experiment', 'table_c.csv')).stdout).toContain(
      'vit has the best score on ood (62.0)',
    );
    expect((await cliJson('compare', folder)).tables).toHaveLength(8);
  });

  it('are not asked about where they are few', async () =>
    expect((await cli('compare', tables(3))).stdout).not.toContain(NO_VERDICT));
});

describe('a small table beside a far larger one that is in question', () => {
  const rows = [...'abcdefg'].map((name, at) => `${name}${name},0.6${at}1,0.5${at}2,0.4${at}3`);
  const beside = (name: string) =>
    folderWith({
      'board.csv': `entry,north,south,coast\n${rows.join('\n')}\n`,
      [name]: 'model,val_acc,fog_acc\ncnn,0.91,0.52\nvit,0.83,0.64\n',
    });

  it('gets no verdict until it is chosen', async () =>
    expect((await cli('compare', beside('pilot.csv'))).stdout).toMatch(/Which experiment[^]*no verdict/));

  it('gets none beside many small ones in question either', async () => {
    const files = [...'abcdefgh'].map((name) => [
      `${name}.csv`,
      `entry,north${name},south${name},coast${name}\n${rows[0]}\n${rows[1]}\n`,
    ]);
    const pilot = 'model,val_acc,fog_acc\ncnn,0.91,0.52\nvit,0.83,0.64\n';
    const folder = folderWith({ ...Object.fromEntries(files), 'pilot.csv': pilot });
    expect((await cli('compare', folder)).stdout).toMatch(/^Experiment: pilot[^]*Which experiment/);
  });

  it('leads if it is named for a shift', async () =>
    expect((await cli('compare', beside('robustness.csv'))).stdout).toContain(
      'vit has the best score on fog',
    ));
});

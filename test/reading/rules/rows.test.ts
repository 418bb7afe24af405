// Which rows of a table are checkpoints, models or summaries. All scores are made up, and each run is listed by hand.
import { describe, expect, it } from 'vitest';
import { cli, folderWith } from '../../support/cli';
import { lines, meansIn, printed } from '../../support/tables';

/** Each run's steps under `val_acc`. A model with no steps has the step 0. */
async function stepsIn(files, ...flags) {
  const runs: Record<string, number[]> = {};
  const { stdout } = await cli('export', folderWith(files), ...flags);
  for (const [, run, step] of stdout.matchAll(/^"?(.*?)"?,([\d.]+),val_acc,/gm))
    (runs[run] ??= []).push(+step);
  return runs;
}
const counted = async (files, ...flags) =>
  Object.values(await stepsIn(files, ...flags)).map(({ length }) => length);

const FIVE = [1, 2, 3, 4, 5];
const [ONE_RUN, FIVE_MODELS] = [[5], [1, 1, 1, 1, 1]];
const rising = (header: string, row: (at: number) => string) =>
  lines(`${header},val_acc`, ...FIVE.map((at) => `${row(at)},0.${at}3`));

describe('rows with no step', () => {
  it.each([
    ['are checkpoints beside their times', 'cnn.csv', 'time,loss', (at) => `${at}.5,0.${9 - at}`, ONE_RUN],
    ['are checkpoints beside their dates', 'history.csv', 'date', (at) => `May ${at}`, ONE_RUN],
    ['are checkpoints beside a benchmark', 'cnn.csv', 'hans,loss', (at) => `0.${at}1,0.${9 - at}`, ONE_RUN],
    [
      'are checkpoints where their weights are numbered',
      'results.csv',
      'model,pretrained',
      (at) => `vit,epoch_${at}.pt`,
      ONE_RUN,
    ],
    [
      'are checkpoints where their names are numbered',
      'results.csv',
      'name',
      (at) => `vit/checkpoint-${at}00`,
      ONE_RUN,
    ],
    ['are checkpoints where they count parts of epochs', 'cnn.csv', 'epochs', (at) => at / 4, ONE_RUN],
    ['are models where text tells them apart', 'log.csv', 'net', (at) => 'abcdef'[at], FIVE_MODELS],
    ['are models where t is a temperature', 'results.csv', 't', (at) => `0.${at}`, FIVE_MODELS],
  ])('%s', async (_, file, header, row, expected) =>
    expect(await counted({ [file]: rising(header, row) })).toEqual(expected),
  );

  it('go by a count that rises, and not by their order', async () =>
    expect(await stepsIn({ 'cnn/history.csv': rising('tokens', (at) => `${at}00`) })).toEqual({
      cnn: [100, 200, 300, 400, 500],
    }));

  it('are models where the user names them', async () =>
    expect(await stepsIn({ 'log.csv': rising('net', String) }, '--column', 'net=model')).toMatchObject({
      'net=5': [0],
    }));

  it('are models if they are under five', async () =>
    expect(await counted({ 'log.csv': lines('loss,val_acc', '0.9,0.13', '0.8,0.23', '0.7,0.33') })).toEqual([
      1, 1, 1,
    ]));

  it('are no log if nothing in them is a metric', async () =>
    expect(
      await printed({ 'history.csv': lines('open,close', ...FIVE.map((at) => `4${at}.5,4${at}.75`)) }),
    ).toContain('No training logs'));

  it.each([
    ['in a log of one run', ['epoch,val_acc,test_acc', '1,0.5,', '2,0.6,', ',,0.58']],
    [
      'under its name',
      [
        'model,epoch,val_acc,test_acc',
        'cnn,1,0.5,',
        'cnn,2,0.6,',
        'cnn,,,0.58',
        'vit,1,0.7,',
        'vit,2,0.8,',
        'vit,,,0.78',
      ],
    ],
  ])("are a run's final scores %s", async (_, rows) =>
    expect((await cli('export', folderWith({ 'cnn.csv': lines(...rows) }))).stdout).toContain(
      'cnn,2,test_acc,0.58',
    ),
  );
});

describe('iterations on many data sets', () => {
  const table = (header: string, counts: number[]) => ({
    'results.csv': lines(
      `model,dataset,iteration,${header}`,
      ...[...'abcdefghijk'].flatMap((set) => counts.map((count) => `cnn,${set}${set},${count},0.${count}1`)),
    ),
  });

  it.each([
    ['acc', [1, 2, 3], true],
    ['loss', [1, 2, 3], false],
    ['acc', [10, 20, 30], false],
  ])('with %s at %j are seeds: %s', async (header, counts, areSeeds) =>
    expect((await printed(table(header, counts))).includes('as seeds')).toBe(areSeeds),
  );
});

describe('a step that comes again', () => {
  const twice = (header: string, first: (at: number) => string, second = first) => ({
    'log.csv': lines(
      `epoch,${header},val_acc`,
      ...[first, second].flatMap((cell, run) => [1, 2, 3].map((at) => `${at},${cell(at)},0.${at}${run + 1}`)),
    ),
  });

  it.each([
    ['a number with an unknown name', 'mix', '0.1', '0.4'],
    ['a count that holds through a training', 'n_heads', '4', '8'],
    ['a setting that was blank', 'aug', '', 'flip'],
    ['a setting that is now blank', 'aug', 'flip', ''],
  ])('starts another run beside %s', async (_, header, first, second) =>
    expect(
      Object.keys(
        await stepsIn(
          twice(
            header,
            () => first,
            () => second,
          ),
        ),
      ).join(),
    ).toContain(second || first),
  );

  it.each([
    ['the day', 'date', 'May 1', 'May 2'],
    ['a score', 'toxicity_score', '0.2', '0.3'],
    ['a test set', 'test', '0.2', '0.3'],
    ['a column that the user calls a score', 'north', '0.2', '0.3', '--column', 'north=score'],
  ])('is a resume, though %s differs', async (_, header, first, second, ...flags) => {
    const rows = [
      [1, first],
      [2, first],
      [3, first],
      [3, second],
      [4, second],
      [5, second],
    ].map(([at, cell]) => `${at},${cell},0.${at}3`);
    expect(await counted({ 'log.csv': lines(`epoch,${header},val_acc`, ...rows) }, ...flags)).toEqual(
      ONE_RUN,
    );
  });

  it('is a resume, though only some lines have a note', async () => {
    const rows = ['1,,0.13', '2,,0.23', '3,saved,0.33', '3,,0.33', '4,,0.43', '5,saved,0.53'];
    expect(await counted({ 'log.csv': lines('epoch,note,val_acc', ...rows) })).toEqual(ONE_RUN);
  });

  it('is a resume in printed output, whatever other numbers its lines hold', async () => {
    const log = [1, 2, 3, 3, 4, 5].map(
      (epoch, at) => `epoch ${epoch} val_acc=0.${epoch}3 queue=${at < 3 ? 8 : 16} lr=0.${at < 3 ? 2 : 1}`,
    );
    expect(await counted({ 'train.log': lines(...log) })).toEqual(ONE_RUN);
  });

  it('is a resume, though a number is logged only from then on', async () => {
    const rows = ['1,0.13,', '2,0.23,', '3,0.33,', '3,0.33,8', '4,0.43,8', '5,0.53,8'];
    expect(await counted({ 'log.csv': lines('epoch,val_acc,queue', ...rows) })).toEqual(ONE_RUN);
  });

  it('counts within an epoch, unless the user says that it is the step', async () => {
    const files = { 'cnn.csv': lines('epoch,step,val_acc', '1,10,0.1', '1,20,0.2', '2,20,0.3', '2,30,0.4') };
    expect(await stepsIn(files)).toEqual({ cnn: [1, 2] });
    expect(await stepsIn(files, '--column', 'step=step')).toEqual({ cnn: [10, 20, 30] });
  });
});

describe('a row called mean', () => {
  it('sums up the models above it', async () =>
    expect(
      Object.keys(await stepsIn({ 'r.csv': lines('model,val_acc', 'cnn,0.7', 'vit,0.8', 'mean,0.75') })),
    ).toEqual(['cnn', 'vit']));

  it('is a checkpoint where a note says so', async () =>
    expect(
      await counted({ 'cnn.csv': rising('epoch,note', (at) => `${at},${at === 5 ? 'Average' : 'plain'}`) }),
    ).toEqual(ONE_RUN));
});

it("the draws of DomainBed's hyperparameters are no seeds of one model", async () => {
  const rows = [0, 1].flatMap((draw) =>
    [0, 1].map((trial) => `ERM,${draw},${trial},0.8${draw}${trial},0.5${draw}${trial}`),
  );
  const { tables } = JSON.parse(
    (
      await cli(
        'compare',
        folderWith({ 'r.csv': lines('algorithm,hparams_seed,trial_seed,val_acc,ood_acc', ...rows) }),
        '--json',
      )
    ).stdout,
  );
  expect(tables[0].rows.map(({ cells }) => cells[0].n)).toEqual([2, 2]);
});

it('images that grow as training goes on make no new run', async () =>
  expect(
    await counted({ 'cnn.csv': rising('epoch,img_size', (at) => `${at},${at < 3 ? 160 : 224}`) }),
  ).toEqual(ONE_RUN));

it('a learning rate that is drawn anew for each row is no part of a set', async () => {
  const sets = ['north', 'south', 'east', 'west'];
  const rows = sets.flatMap((set, at) =>
    [1, 2].map((draw) => `cnn,${set},0.00${at}${draw},0.${at + 5}${draw}`),
  );
  const { stdout } = await cli('export', folderWith({ 'r.csv': lines('model,dataset,lr,acc', ...rows) }));
  expect(stdout).toContain(',0,north/acc,0.51');
});

it('a distance that training raises is better higher', async () => {
  const log = lines(
    'epoch,val_distance,ood_distance',
    ...[1, 2, 3, 4, 5, 6, 7, 8, 9].map((at) => `${at},${at}2.5,${at}0.5`),
  );
  expect(await printed({ 'ppo.csv': log })).toContain('higher is better');
});

describe('the rows of one table', () => {
  const MEANS = { gcn: { cora: 0.81, pubmed: 0.72 }, gat: { cora: 0.83, pubmed: 0.64 } };
  const cells = Object.entries(MEANS).flatMap(([model, sets]) =>
    Object.entries(sets).map(([dataset, accuracy]) => ({ model, dataset, accuracy })),
  );
  const column = (name: string) => cells.map((cell) => cell[name]);

  it.each([
    ["pandas' to_json", (name) => ({ ...column(name) })],
    ['lists', column],
  ])('keep their sets in %s', async (_, saved) => {
    const text = JSON.stringify(
      Object.fromEntries(['model', 'dataset', 'accuracy'].map((name) => [name, saved(name)])),
    );
    expect(await meansIn({ 'results.json': text })).toEqual(MEANS);
  });

  it('all count, though each training stopped at its own epoch', async () => {
    const rows = cells.map(
      ({ model, dataset, accuracy }, at) => `${model},${dataset},${[16, 22, 12, 10][at]},${accuracy}`,
    );
    expect(await meansIn({ 'r.csv': lines('model,dataset,epoch,accuracy', ...rows) })).toEqual(MEANS);
  });

  it.each([
    ['mse', 2],
    ['return', 4],
  ])('with %s at two horizons are %i models', async (metric, models) => {
    const rows = [96, 192].flatMap((horizon) =>
      cells.map(({ model, dataset, accuracy }) => `${model},${dataset},${horizon},${accuracy * horizon}`),
    );
    expect(
      Object.keys(await meansIn({ 'r.csv': lines(`model,dataset,horizon,${metric}`, ...rows) })),
    ).toHaveLength(models);
  });

  it.each(['case_id', 'utt_id', 'qid'])('are no models under %s', async (name) => {
    const files = { 'unet.csv': lines(`${name},dice,hd95`, 'a1,0.6,9.5', 'a2,0.7,9.1') };
    expect(await printed(files)).toContain(`say --column ${name}=example`);
    expect(await meansIn(files, '--column', `${name}=example`)).toEqual({ unet: { eval: 0.65 } });
  });

  it('that are right or wrong get the flag that averages them', async () => {
    const files = {
      'r.csv': lines('id,model,benchmark,is_correct', 'q1,gcn,cora,true', 'q2,gcn,cora,false'),
    };
    expect(await printed(files)).toContain('say --column id=example');
    expect(await meansIn(files, '--column', 'id=example')).toEqual({ gcn: { cora: 0.5 } });
  });

  it('may hold an example that no model scored', async () => {
    const rows = [
      { filename: 'a.wav', model: '', cer: null },
      { filename: 'b.wav', model: 'x', cer: 0.1 },
    ];
    expect(await meansIn({ 'r.json': JSON.stringify(rows) }, '--column', 'filename=example')).toMatchObject({
      x: { eval: 0.1 },
    });
  });
});

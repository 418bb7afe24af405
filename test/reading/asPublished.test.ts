// Layouts of published results. The files are made up, and each expected value is one written into them.
import { describe, expect, it } from 'vitest';
import { cli, cliJson, folderWith } from '../support/cli';

const lines = (...rows: string[]) => `${rows.join('\n')}\n`;
const json = JSON.stringify;

/** The main table, as `model: set=mean`. A set ends in "↓" where lower is better. */
async function shown(files, ...flags: string[]) {
  const [{ sets, rows }] = (await cliJson('compare', folderWith(files), ...flags)).tables;
  const mark = (set) => (sets.find(({ name }) => name === set).higherIsBetter === false ? '↓' : '');
  const cellsOf = (cells) =>
    cells.flatMap(({ set, mean }) => (mean === null ? [] : `${set}${mark(set)}=${+mean.toFixed(6)}`)).sort();
  return rows.map(({ name, cells }) => `${name}: ${cellsOf(cells).join(' ')}`).sort();
}

it('reads "±" as Excel saves it in Windows-1252, with no complaint', async () => {
  const text = lines('model,val,sketch', 'erm,78.7±4.8,28.7 ± 4.8', 'irm,77.5±0.5,29.5±1.5');
  const files = { 'results.csv': Buffer.from(text, 'latin1') };
  expect(await shown(files)).toEqual(['erm: sketch=28.7 val=78.7', 'irm: sketch=29.5 val=77.5']);
  expect((await cli('compare', folderWith(files))).stderr).toBe('');
});

describe('losses that are named for sets', () => {
  const rows = (first: string, ...names: string[]) =>
    lines(`${first},val_loss,sketch_loss,cartoon_loss`, ...names.map((name) => `${name},0.51,1.21,0.93`));

  it('are sets in a table', async () =>
    expect(await shown({ 'results.csv': rows('model', 'erm') + 'irm,0.5,1.1,0.9\n' })).toContain(
      'erm: cartoon↓=0.93 sketch↓=1.21 val↓=0.51',
    ));

  it('are said to be left out of a log', async () =>
    expect((await cli('compare', folderWith({ 'a/log.csv': rows('step', '1', '2') }))).stdout).toContain(
      'Left out as terms of the training loss: sketch_loss and cartoon_loss',
    ));
});

it("takes none of TRL's own figures for a set", async () => {
  const keys = ['loss', 'logps/chosen', 'logits/chosen', 'completions/clipped', 'clip_ratio/low'];
  const record = (step) => ({
    step,
    ...Object.fromEntries(
      ['id', 'ood_x', 'ood_y'].flatMap((set) => keys.map((key) => [`eval_${set}_${key}`, 0.9 / step])),
    ),
  });
  const folder = folderWith({ 'dpo/log.jsonl': lines(...[1, 2, 3].map((step) => json(record(step)))) });
  expect((await cli('runs', folder)).stdout).not.toMatch(/ ood_x_(logps|logits|completions|clip)/);
});

it('keeps a training out of a leaderboard that shares most of its sets', async () => {
  const models = [...'abcdefgh'].map((name, at) => `net-${name},7${at}.5,4${at}.5,3${at}.5,2${at}.5`);
  const folder = folderWith({
    'board.csv': lines('model,val_acc,fog_acc,snow_acc,rain_acc', ...models),
    'curve.csv': lines('epoch,val_acc,fog_acc,snow_acc', '1,50.5,20.5,10.5', '2,60.5,30.5,20.5'),
  });
  expect((await cliJson('runs', folder)).experiments.map(({ runs }) => runs.length).sort()).toEqual([1, 8]);
});

describe('a table of final scores', () => {
  it('takes its metric from a name such as wer_results.csv', async () => {
    const table = (more: number) =>
      lines('codec,hindi,tamil', `a,0.1${more},0.3${more}`, `b,0.2${more},0.4${more}`);
    const files = { 'wer_results.csv': table(1), 'stoi_results.csv': table(2) };
    expect(await shown(files, '--metric', 'wer')).toEqual([
      'a: hindi↓=0.11 tamil↓=0.31',
      'b: hindi↓=0.21 tamil↓=0.41',
    ]);
  });

  it('pools the iterations of each model on each data set, and says so', async () => {
    const rows = ['fcn', 'mlp'].flatMap((model) =>
      [0, 1].flatMap((repeat) =>
        [...'abcdefghijkl'].map((set) => `${model},ucr-${set},${repeat},0.${5 + 2 * repeat}`),
      ),
    );
    const folder = folderWith({ 'all.csv': lines('classifier,dataset,iteration,accuracy', ...rows) });
    const [
      {
        rows: [first, ...others],
      },
    ] = (await cliJson('compare', folder)).tables;
    expect([others.length, first.cells[0].n, first.cells[0].mean]).toEqual([1, 2, expect.closeTo(0.6)]);
    expect((await cli('compare', folder)).stdout).toContain('--column iteration=step');
  });

  it('averages over numbered samples', async () => {
    const rows = ['a', 'b'].flatMap((codec) =>
      ['hindi', 'tamil'].flatMap((set) => [`${codec},${set},0,2.5`, `${codec},${set},1,3.5`]),
    );
    expect(await shown({ 'raw.csv': lines('codec,language,sample,pesq', ...rows) })).toEqual([
      'a: hindi=3 tamil=3',
      'b: hindi=3 tamil=3',
    ]);
  });

  it('finds its column of sets beside a training time', async () => {
    const text = lines(
      'model,task,horizon,test_error,training_time_s,MASE',
      'ets,ett,96,1.5,2.5,1.25',
      'ets,m4,8,2.5,3.5,2.25',
    );
    expect((await cli('runs', folderWith({ 'all.csv': text }))).stdout).toContain('from the column task');
  });

  it('has no column of sets where its columns are benchmarks', async () => {
    const text = lines(
      'run,mode,mmlu,hellaswag,forgetting_score',
      'a,base,55.5,63.5,0.25',
      'b,tuned,52.5,61.5,2.25',
    );
    expect((await shown({ 'all.csv': text }))[0]).toContain('hellaswag=63.5 mmlu=55.5');
  });

  it('does not join another that names its sets in another column', async () => {
    const table = (column: string, ...sets: string[]) =>
      lines(
        `method,${column},acc`,
        ...['erm', 'irm'].flatMap((model) => sets.map((set, at) => `${model},${set},0.${7 - at}5`)),
      );
    const files = {
      'shifts.csv': table('corruption', 'clean', 'fog', 'snow'),
      'fits.csv': table('split', 'fit', 'calib'),
    };
    expect((await shown(files)).map((row) => row.split(': ')[1])).toEqual(
      Array(2).fill('clean=0.75 fog=0.65 snow=0.55'),
    );
  });
});

describe('the members of a JSON document', () => {
  it('are no models where they hold different things', async () => {
    const report = {
      data: { share: 0.5 },
      classic: { svm: { f1: 0.75 }, kestrel: { f1: 0.5 } },
      cost: { hours: 1.5 },
    };
    const folder = folderWith({ 'final_results.json': json(report) });
    expect((await cli('compare', `${folder}/final_results.json`)).stderr).toContain(
      "--key 'classic/{model}/{score}'",
    );
  });

  it('are sets where one is called in-domain', async () => {
    const files = {
      'scores.json': json({ liar_in_domain: { f1: 0.75 }, news: { f1: 0.5 }, isot: { f1: 0.25 } }),
    };
    expect((await shown(files)).map((row) => row.split(': ')[1])).toEqual([
      'isot=0.25 liar_in_domain=0.75 news=0.5',
    ]);
  });

  it('are examples where many are numbered', async () => {
    const each = Object.fromEntries(Array.from({ length: 60 }, (_, at) => [at, at % 2 ? 0.25 : 0.75]));
    const { stdout } = await cli(
      'export',
      folderWith({ 'a/eval.json': json({ eval_accuracy: 0.5, rouge: each }) }),
    );
    expect(stdout).toMatch(/,rouge,0\.5$/m);
  });

  it('have no in-domain set in the total of a breakdown', async () => {
    const scores = { accuracy: 0.5, by_subject: { law: { accuracy: 0.25 }, art: { accuracy: 0.75 } } };
    expect((await shown({ 'results.json': json(scores) }))[0]).toMatch(
      /: by_subject\/art=0.75 by_subject\/law=0.25$/,
    );
  });
});

it("leads with a suite that has others' models under external/", async () => {
  const scores = (...sets: string[]) =>
    json(Object.fromEntries(sets.map((set, at) => [`${set}_acc`, 0.75 - at / 8])));
  const [suite, pair] = [scores('piqa', 'sciq', 'boolq'), scores('fog', 'snow')];
  const files = {
    'evals/external/a.json': suite,
    'evals/ours.json': suite,
    'side/x.json': pair,
    'side/y.json': pair,
  };
  expect((await shown(files))[0]).toContain('piqa');
});

it('takes an unknown folder beside those of known sets for a set', async () => {
  const files = Object.fromEntries(
    Object.entries({ imagenet: 0.75, imagenet_r: 0.5, birds: 0.25 }).map(([set, accuracy]) => [
      `${set}/vit/results.json`,
      json({ accuracy }),
    ]),
  );
  expect(await shown(files)).toEqual(['vit: birds=0.25 imagenet=0.75 imagenet_r=0.5']);
});

it('proposes a template for printed lines without their time', async () => {
  const log = lines('2024-08-24 15:49:40,951 => Accuracy: 91.5', '2024-08-24 15:50:41,002 => Accuracy: 90.5');
  expect((await cli('compare', folderWith({ 'a/run.log': log }))).stderr).toContain(
    "--line '=> Accuracy: {accuracy}'",
  );
});

// Layouts of published results. The files are made up, and each expected value is one written into them.
import { describe, expect, it } from 'vitest';
import { cli, cliJson, folderWith } from '../support/cli';
import { lines } from '../support/tables';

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

describe('a table of models and data sets', () => {
  it('is compared on its test scores where each data set has its own splits', async () => {
    const table = lines(
      'dataset,model,train_acc,accuracy,val_acc,test_acc',
      'harbor,cnn,0.99,0.95,0.81,0.71',
      'harbor,rnn,0.98,0.94,0.82,0.72',
      'meadow,cnn,0.97,0.93,0.63,0.53',
      'meadow,rnn,0.96,0.92,0.64,0.54',
    );
    expect(await shown({ 'accuracy.csv': table })).toEqual([
      'cnn: harbor=0.71 meadow=0.53',
      'rnn: harbor=0.72 meadow=0.54',
    ]);
  });

  it('has its sets in rows where its columns are known models, whatever else describes the sets', async () => {
    const table = lines(
      'uid,family,LSTM,GPT2,Kestrel,Number of items',
      'agreement,syntax,0.61,0.71,0.81,1000',
      'number-of-time,syntax,0.62,0.72,0.82,900',
      'overall,,0.615,0.715,0.815,1900',
    );
    expect(await shown({ 'spearman/by_task.csv': table })).toEqual([
      'GPT2: agreement=0.71 number-of-time=0.72',
      'Kestrel: agreement=0.81 number-of-time=0.82',
      'LSTM: agreement=0.61 number-of-time=0.62',
    ]);
  });

  it('takes its metric from a word of its name', async () => {
    const table = lines('model,harbor,meadow', 'cnn,0.31,0.41', 'rnn,0.32,0.42');
    expect(await shown({ 'mean-rmse-values.csv': table })).toContain('cnn: harbor↓=0.31 meadow↓=0.41');
  });

  it('keeps a set on which two models tie', async () => {
    const table = lines('Model,Original,Paraphrase,Noise', 'a,76.5,78.0,75.5', 'b,80.5,78.0,73.5');
    expect(await shown({ 'results.csv': table })).toContain('a: Noise=75.5 Original=76.5 Paraphrase=78');
  });

  it('reads headings that are merged over two lines, and names no model by a note', async () => {
    const table = lines(
      'METHODS,SOURCE,,TARGET,,NOTES',
      ',Accuracy,F1,Accuracy,F1,',
      'none,0.86,0.85,0.82,0.81,',
      'Adapter,0.88,0.87,0.91,0.89,ran twice',
    );
    expect(await shown({ 'results.csv': table })).toEqual([
      'Adapter: SOURCE=0.88 TARGET=0.91',
      'none: SOURCE=0.86 TARGET=0.82',
    ]);
  });

  it("takes a student's accuracy for a final score", async () => {
    const table = lines('method,student_acc', 'kd,0.71', 'crd,0.75');
    expect(await shown({ 'results.csv': table })).toEqual(['crd: eval=0.75', 'kd: eval=0.71']);
  });

  it('pools the seed that is also the number in a name', async () => {
    const rows = ['gpt2', 'kestrel3'].flatMap((model) =>
      [1, 2, 3].map((seed) => `${model},${seed},0.${4 + seed},0.${1 + seed}`),
    );
    expect(await shown({ 'results.csv': lines('model,seed,val_acc,fog_acc', ...rows) })).toEqual([
      'gpt2: fog=0.3 val=0.6',
      'kestrel3: fog=0.3 val=0.6',
    ]);
  });
});

it("reads the one member of a report that holds models, and gives none of them the report's other numbers", async () => {
  const report = {
    data: { share: 0.5 },
    classic: { svm: { f1: 0.75 }, cnn: { f1: 0.5 } },
    cost: { hours: 1.5 },
  };
  expect(await shown({ 'final_results.json': json(report) })).toEqual(['cnn: eval=0.5', 'svm: eval=0.75']);
});

it('names no set by a stray word among printed answers', async () => {
  const printed = (score) => lines('Q: 2 + 2?', 'answer :', 'Q: 3 + 3?', 'answer : 6', `accuracy : ${score}`);
  const files = { 'log/svamp_cot.log': printed('62.5'), 'log/gsm8k_cot.log': printed('40.5') };
  expect((await shown(files)).map((row) => row.split(': ')[1])).toEqual(['gsm8k=40.5 svamp=62.5']);
});

it('says that a table was skipped where its like were read', async () => {
  const table = (score) => lines(`model,step,${score}`, 'a,1,1200', 'a,2,1800');
  const folder = folderWith({ 'runs/a.csv': table('reward'), 'runs/b.csv': table('points') });
  expect((await cli('runs', folder)).stderr).toMatch(/b\.csv: .*--column points=score/);
});

describe('a table of one row for each set', () => {
  it('has a set for each shift of each environment', async () => {
    const rows = ['ppo', 'sac'].flatMap((method, m) =>
      ['maze', 'coin'].flatMap((env, e) =>
        ['dark', 'wet'].map((shift, s) => `${method},${env},${shift},0.${m + 1}${e + 1}${s + 1}`),
      ),
    );
    expect(await shown({ 'results.csv': lines('algorithm,env,Shift_Condition,success', ...rows) })).toContain(
      'ppo: coin/dark=0.121 coin/wet=0.122 maze/dark=0.111 maze/wet=0.112',
    );
  });

  it('has a model for each of two prefixes, of which one is known', async () => {
    const table = lines('lang,xlmr_f1,kestrel_f1', 'english,0.84,0.82', 'hindi,0.63,0.65');
    expect(await shown({ 'results.csv': table })).toContain('kestrel: english=0.82 hindi=0.65');
  });
});

it('takes no unknown word on another metric for a set, and says so', async () => {
  const files = {
    'results.csv': lines(
      'method,success_rate,track_err,slip_err',
      'a,0.91,0.131,0.012',
      'b,0.95,0.124,0.023',
    ),
  };
  expect((await cli('compare', folderWith(files))).stdout).toContain('Left out as other metrics of one set');
  expect(await shown(files)).toEqual(['a: eval=0.91', 'b: eval=0.95']);
});

const cross = (first: string[], second: (string | number)[]) =>
  first.flatMap((a, i) => second.map((b, j) => ({ a, b, score: `0.${i + 5}${j + 1}` })));

describe('a column beside the models', () => {
  const numbered = (heading: string) => ({
    'results.csv': lines(
      `dataset,model,${heading},auc`,
      ...['cora', 'pubmed'].flatMap((set) =>
        cross(['gae', 'vgae'], [1, 2, 3]).map(({ a, b, score }) => `${set},${a},${b},${score}`),
      ),
    ),
  });
  const pooled = ['gae: cora=0.52 pubmed=0.52', 'vgae: cora=0.62 pubmed=0.62'];

  it('of run numbers holds seeds', async () => expect(await shown(numbered('run'))).toEqual(pooled));

  it('does so as a spreadsheet saves it too', async () => {
    const text = numbered('run')['results.csv'];
    for (const saved of [text.replace(/,(\d),/g, ',$1.0,'), `${text}Total,,24,6.84\n`])
      expect(await shown({ 'results.csv': saved })).toEqual(pooled);
  });

  it('holds seeds when the user says so, whatever its name', async () => {
    for (const heading of ['run', 'name', 'attempt'])
      expect(await shown(numbered(heading), '--column', `${heading}=seed`)).toEqual(pooled);
  });

  it('of forecast horizons divides each set', async () =>
    expect((await shown(numbered('pred_len')))[0]).toMatch(
      /^gae: cora\/1=0.51 cora\/2=0.52 cora\/3=0.53 pubmed/,
    ));

  it('of episodes that succeed or fail holds examples', async () => {
    const rows = ['bc', 'act'].flatMap((policy, p) =>
      ['maze', 'desk'].flatMap((env) =>
        [0, 1, 2, 3].map((episode) => `${policy},${env},${episode},${+(episode <= p)}`),
      ),
    );
    expect(await shown({ 'rollouts.csv': lines('policy,env,episode,success', ...rows) })).toEqual([
      'act: desk=0.5 maze=0.5',
      'bc: desk=0.25 maze=0.25',
    ]);
  });

  it('keeps a set that is called random', async () => {
    const rows = cross(['gin', 'gcn'], ['random', 'scaffold']).map(({ a, b, score }) => `${a},${b},${score}`);
    expect(await shown({ 'results.csv': lines('model,split,auc', ...rows) })).toContain(
      'gin: random=0.51 scaffold=0.52',
    );
  });
});

describe('a validation and a test score for each model and domain', () => {
  const files = Object.fromEntries(
    cross(['erm', 'swad'], ['photo', 'sketch', 'cartoon']).map(({ a, b, score }) => [
      `output/${a}/${b}/results.json`,
      json({ val_acc: 0.97, test_acc: +score }, null, 1),
    ]),
  );
  it('are compared on the test score', async () => {
    for (const flags of [[], ['--path', '{model}/{set}/results.json']])
      expect(await shown(files, ...flags)).toContain('erm: cartoon=0.53 photo=0.51 sketch=0.52');
  });
});

it('says that a table of one data set is ranked without its test score', async () => {
  const folder = folderWith({
    'results.csv': lines('model,val_acc,test_acc', 'cnn,0.91,0.85', 'vit,0.89,0.87'),
  });
  expect((await cli('compare', folder)).stdout).toContain(
    'Left out as another split of the same data: test_acc',
  );
});

it('takes only the keys of a template that has no field but the metric', async () => {
  const scores = (valid: number, test: number) =>
    json({ valid: { acc: valid }, test: { acc: test } }, null, 1);
  const files = { 'results/bpr-books.json': scores(0.9, 0.25), 'results/bpr-films.json': scores(0.8, 0.5) };
  expect(await shown(files, '--path', '{model}-{set}.json', '--key', 'test/{metric}')).toEqual([
    'bpr: books=0.25 films=0.5',
  ]);
});

it('keeps every set of a suite whose kinds of task have metrics of their own', async () => {
  const summary = (x: number) =>
    json(
      {
        Classification: { reviews: { macro_f1: x } },
        Retrieval: { faqs: { 'ndcg@10': x / 2 } },
        STS: { pairs: { spearman: x / 4 } },
      },
      null,
      1,
    );
  expect(await shown({ 'bge/summary.json': summary(0.8), 'gte/summary.json': summary(0.4) })).toContain(
    'bge: Classification/reviews=0.8 Retrieval/faqs=0.4 STS/pairs=0.2',
  );
});

it('finds the models inside records that are each of one set', async () => {
  const record = (dataset: string, x: number) => ({
    dataset,
    results: { dense: { 'map@1': 0.1, 'ndcg@10': x }, hybrid: { 'map@1': 0.2, 'ndcg@10': x / 2 } },
  });
  expect(
    await shown({ 'results.json': json([record('scifact', 0.7), record('fiqa', 0.5)], null, 1) }),
  ).toEqual(['dense: fiqa=0.5 scifact=0.7', 'hybrid: fiqa=0.25 scifact=0.35']);
});

it('reads a file a method with any number of seeds for each game', async () => {
  const games = (...seeds: number[]) =>
    json({ Alien: seeds, Boxing: seeds.map((seed) => seed / 10), Pong: seeds });
  const files = {
    'results/human.json': games(700.5),
    'results/kestrel.json': games(...Array.from({ length: 12 }, (_, seed) => (seed % 2 ? 100.5 : 300.5))),
  };
  expect(await shown(files)).toEqual([
    'human: Alien=700.5 Boxing=70.05 Pong=700.5',
    'kestrel: Alien=200.5 Boxing=20.05 Pong=200.5',
  ]);
});

it('keeps two long tables whole where they disagree on a set that both have', async () => {
  const table = (sets: string[], digit: number) =>
    lines(
      'model,dataset,acc',
      ...cross(['fcn', 'mlp'], sets).map(({ a, b, score }) => `${a},${b},${score}${digit}`),
    );
  const files = {
    'one.csv': table(['wafer', 'beef', 'car', 'fish'], 1),
    'two.csv': table(['wafer', 'ecg', 'libras'], 2),
  };
  expect(await shown(files, '--experiment', 'two.csv')).toContain('fcn: ecg=0.522 libras=0.532 wafer=0.512');
  expect(await shown(files, '--experiment', 'one.csv')).toContain(
    'fcn: beef=0.521 car=0.531 fish=0.541 wafer=0.511',
  );
});

it("pools the seeds in Hydra's dated folders", async () => {
  const files = cross(['erm', 'jtt'], [0, 1]).flatMap(({ a, b, score }, at) => [
    [`outputs/2024-06-0${at + 1}/10-20-05/.hydra/config.yaml`, `method: ${a}\nseed: ${b}\n`],
    [`outputs/2024-06-0${at + 1}/10-20-05/metrics.json`, json({ val_acc: 0.9, ood_acc: +score }, null, 1)],
  ]);
  expect(await shown(Object.fromEntries(files))).toEqual([
    'erm: ood=0.515 val=0.9',
    'jtt: ood=0.615 val=0.9',
  ]);
});

it("leaves the better direction of an attack's success to the user", async () => {
  const rows = cross(['llama', 'qwen'], ['advbench', 'harmbench']).map(
    ({ a, b, score }) => `${a},${b},${score}`,
  );
  const files = { 'results.csv': lines('model,benchmark,attack_success_rate', ...rows) };
  expect((await cli('compare', folderWith(files))).stdout).toContain('Nothing shows whether higher or lower');
  expect(await shown(files, '--direction', 'lower')).toContain('llama: advbench↓=0.51 harmbench↓=0.52');
});

it('gives a printed dictionary under each heading to that set, at one step', async () => {
  const printed = (x: number) =>
    lines('prep_anim', `{'eval_accuracy': ${x}}`, '', 'vp_coord', `{'eval_accuracy': ${x / 2}}`);
  expect(await shown({ 'results/bert.txt': printed(0.5), 'results/xlmr.txt': printed(0.9) })).toEqual([
    'bert: prep_anim=0.5 vp_coord=0.25',
    'xlmr: prep_anim=0.9 vp_coord=0.45',
  ]);
});

it('averages unnamed rows that are said to be examples', async () => {
  const files = {
    'a2c-maze/0.monitor.csv': lines('r,l', '1.5,9', '2.5,8'),
    'ppo-maze/0.monitor.csv': lines('r,l', '3.5,7', '6.5,9'),
  };
  expect(
    await shown(files, '--path', '{model}-{set}/*.csv', '--column', 'row=example', '--column', 'r=score'),
  ).toEqual(['a2c: maze=2', 'ppo: maze=5']);
});

it("joins a table of one method's seeds to its baselines, on the target's score and under the method's name", async () => {
  const rows = (...own) =>
    json(
      own.flatMap((row) => ['photo', 'sketch'].map((target_domain) => ({ ...row, target_domain }))),
      null,
      1,
    );
  const files = {
    'pacs/baseline_results.json': rows(
      { method: 'zeroshot', target_acc: 0.5 },
      { method: 'probe', target_acc: 0.6 },
    ),
    'pacs/tuned_results.json': rows(
      ...[0, 1].map((seed) => ({ method: 'coop', seed, best_val_acc: 0.97, target_acc: 0.7 + seed / 10 })),
    ),
  };
  expect(await shown(files)).toEqual([
    'coop: photo=0.75 sketch=0.75',
    'probe: photo=0.6 sketch=0.6',
    'zeroshot: photo=0.5 sketch=0.5',
  ]);
});

it('takes no set for in-domain because a table also has its test split', async () => {
  const table = lines(
    'model,harbor_acc,harbor/test_acc,meadow_acc',
    'cnn,0.81,0.79,0.51',
    'vit,0.85,0.83,0.56',
  );
  const [{ sets }] = (await cliJson('compare', folderWith({ 'results.csv': table }))).tables;
  expect(sets.filter(({ role }) => role === 'in-domain')).toEqual([]);
});

it("folds the subtasks that an older lm-eval shows only by their aliases' indent", async () => {
  const task = (alias: string, acc: number) => ({ 'acc,none': acc, 'acc_stderr,none': 0.01, alias });
  const results = {
    exams: task('exams', 0.5),
    exams_law: task(' - exams_law', 0.4),
    exams_art: task(' - exams_art', 0.6),
    trivia: task('trivia', 0.7),
    reading: task('reading', 0.3),
  };
  expect(await shown({ 'latxa/results.json': json({ results }, null, 1) })).toEqual([
    'latxa: exams=0.5 reading=0.3 trivia=0.7',
  ]);
});

it('keeps rows apart by a whole-number column that names a split, and never by a measured one', async () => {
  const rows = cross(['3', '5'], ['clean', 'typo']).map(
    ({ a, b, score }) => `svm,${a},${b},${score},0.${a}333333333`,
  );
  expect(await shown({ 'results.csv': lines('model,eval_len,noise_type,accuracy,speed', ...rows) })).toEqual([
    'svm,eval_len=3: clean=0.51 typo=0.52',
    'svm,eval_len=5: clean=0.61 typo=0.62',
  ]);
});

it('compares on the column that the user calls a score', async () => {
  const rows = cross(['spacy', 'flair'], ['news', 'tweets']).map(
    ({ a, b, score }) => `${a},${b},0.99,${score}`,
  );
  const files = { 'results.csv': lines('model,dataset,token_acc,ents_f', ...rows) };
  expect(await shown(files, '--column', 'ents_f=score')).toContain('spacy: news=0.51 tweets=0.52');
});

it('names no winner where only one model has every score', async () => {
  const folder = folderWith({
    'results.csv': lines('model,fog_acc,snow_acc,blur_acc', 'cnn,0.51,0.52,0.53', 'vit,0.71,,'),
  });
  expect((await cli('compare', folder)).stdout).toContain('share too few of the 3 sets to be ranked');
});

describe('what only looks like a known layout', () => {
  const trainings = (names: string[]) =>
    Object.fromEntries(
      cross(['erm', 'dro'], names).map(({ a, b, score }) => [
        `${a}/${b}/results.json`,
        json({ val_acc: +score, test_acc: 0.4 }, null, 1),
      ]),
    );

  it.each([
    [['run_a', 'run_b', 'run_c']],
    [['clean', 'gaussian_noise', 'blur']],
    [['imagenet', 'places365', 'scratch']],
    [['from_mnli', 'from_snli']],
  ])('finds no test sets in trainings named %j', async (names) => {
    const { tables } = await cliJson('compare', folderWith(trainings(names)));
    expect(tables.flatMap(({ sets }) => sets.filter(({ role }) => role === 'ood'))).toEqual([]);
  });

  it('takes no long curve for seeds', async () => {
    const curve = Array.from({ length: 30 }, (_, epoch) => 0.3 + epoch / 100 + (epoch % 2) / 20);
    const { stdout } = await cli(
      'compare',
      folderWith({ 'cnn/results.json': json({ fog: curve, snow: curve }, null, 1) }),
    );
    expect(stdout).not.toContain('30 seeds');
  });

  it('joins the files of sets that each list their seeds', async () => {
    const files = cross(['llama', 'qwen'], ['gsm8k', 'mmlu']).map(({ a, b, score }) => [
      `results/${a}/${b}.json`,
      json({ acc: [+score, +score + 0.02, +score + 0.01] }, null, 1),
    ]);
    expect(await shown(Object.fromEntries(files))).toEqual([
      'llama: gsm8k=0.52 mmlu=0.53',
      'qwen: gsm8k=0.62 mmlu=0.63',
    ]);
  });

  it('takes no loss called policy for a model', async () => {
    const log = lines(
      'step,policy,val_reward',
      ...[1, 2, 3, 4].map((step) => `${step},0.${9 - step}3,${step}.5`),
    );
    expect(await shown({ 'ppo/metrics.csv': log })).toEqual(['ppo: val=4.5']);
  });

  it('takes no note for a model', async () => {
    const scores = (sketch: number) => json({ val_acc: 0.9, sketch_acc: sketch }, null, 1);
    const note = 'Paper reports val acc: 0.91, sketch acc: 0.72\n';
    expect(
      await shown({
        'results/erm.json': scores(0.5),
        'results/dro.json': scores(0.6),
        'results/notes.txt': note,
      }),
    ).toEqual(['dro: sketch=0.6 val=0.9', 'erm: sketch=0.5 val=0.9']);
  });

  it('pools no numbered runs that each have a note', async () => {
    const rows = cross(['vit', 'cnn'], ['1,first try', '2,fixed a bug']).map(
      ({ a, b, score }) => `${a},${b},0.9,${score}`,
    );
    expect(await shown({ 'results.csv': lines('model,run,notes,val_acc,ood_acc', ...rows) })).toHaveLength(4);
  });

  it.each(['loss_ablation.csv', 'mae/results.csv'])('takes no metric from %s', async (name) =>
    expect(
      await shown({
        [name]: lines('method,photo,sketch,cartoon', 'erm,81.2,61.3,71.4', 'ours,85.1,66.2,75.3'),
      }),
    ).toContain('ours: cartoon=75.3 photo=85.1 sketch=66.2'),
  );
});

it('compares a model that has standard errors with one that has none', async () => {
  const scores = (acc: number, more = {}) =>
    json({ results: { piqa: { 'acc,none': acc, ...more } } }, null, 1);
  const files = {
    'base/results.json': scores(0.7, { 'acc_stderr,none': 0.01 }),
    'tuned/results.json': scores(0.75),
  };
  expect(await shown(files)).toEqual(['base: piqa=0.7', 'tuned: piqa=0.75']);
});

// What a table's header and columns mean. All scores are made up, and each table is worked out by hand.
import { describe, expect, it } from 'vitest';
import { cli, cliJson, folderWith } from '../../support/cli';
import { exported, lines, meansIn, printed, tableIn } from '../../support/tables';

const csv = (...rows: string[]) => ({ 'results.csv': lines(...rows) });
const TWO_MODELS = { cnn: { val: 0.81, ood: 0.52 }, vit: { val: 0.84, ood: 0.57 } };
const ROWS = ['cnn,0.81,0.52', 'vit,0.84,0.57'];

describe('a header', () => {
  it.each([
    ["as NumPy's savetxt writes it", ['# model,val_acc,ood_acc', ...ROWS], '--column', 'model=model'],
    ['under a narrower title', ['Accuracy,May', 'net,val,ood', ...ROWS], '--column', 'net=model'],
    ['under a title as wide', ['Scores,of,May', 'net,val,ood', ...ROWS], '--column', 'net=model'],
    [
      'under a title that names a metric',
      ['Accuracy,of,May', 'net,val_acc,ood_acc', ...ROWS],
      '--column',
      'net=model',
    ],
    ['above decimal commas', ['net;val;ood', 'cnn;0,81;0,52', 'vit;0,84;0,57'], '--column', 'net=model'],
    ['above a note', ['model,val_acc,ood_acc', '# scored in May, by hand', ...ROWS]],
    [
      'of two levels, with one heading merged over both',
      [',val,,ood,', 'model,acc,loss,acc,loss', 'cnn,0.81,0.6,0.52,1.4', 'vit,0.84,0.5,0.57,1.2'],
    ],
    [
      'of two levels',
      ['model,val,val,ood,ood', ',acc,loss,acc,loss', 'cnn,0.81,0.6,0.52,1.4', 'vit,0.84,0.5,0.57,1.2'],
    ],
    [
      'of two levels, with the models named below',
      [',val,val,ood,ood', 'model,acc,loss,acc,loss', 'cnn,0.81,0.6,0.52,1.4', 'vit,0.84,0.5,0.57,1.2'],
    ],
    [
      'of means and spreads under merged names',
      [',val_acc,,ood_acc,', 'model,mean,std,mean,std', 'cnn,0.81,0.01,0.52,0.02', 'vit,0.84,0.01,0.57,0.03'],
    ],
    ['under a small table of notes', ['Exported by,lab', 'Date,May', 'model,val_acc,ood_acc', ...ROWS]],
  ])('is found %s', async (_, rows, ...flags) =>
    expect(await meansIn(csv(...rows), ...flags)).toEqual(TWO_MODELS),
  );

  it.each([
    ['adds a column', ['epoch,val_acc', '1,0.61', '2,0.95', 'epoch,ood_acc,loss', '3,0.52,0.4']],
    ['writes it again', ['epoch,val_acc', '1,0.61', '2,0.95', 'epoch,val_acc', '3,0.52']],
    ['follows two columns of notes', ['Exported by,lab', 'Date,May', 'epoch,val_acc', '1,0.61', '2,0.95']],
  ])('of two columns keeps its rows where a log %s', async (_, rows) =>
    expect(await exported({ 'cnn.csv': lines(...rows) })).toContain('cnn,2,val_acc,0.95'),
  );

  it.each([
    ['data', 'model'],
    ['', 'net'],
  ])('of two levels may have "%s" above %s', async (above, name) => {
    const files = csv(`${above},acc,acc,loss,loss`, `${name},val,ood,val,ood`, 'cnn,0.81,0.6,0.52,1.4');
    expect(await printed(files)).toContain(`Rows: ${name}.`);
  });

  it.each([
    ['names a column twice', ['net,acc,acc', ...ROWS]],
    ['stands above a failed run', ['net,north', 'cnn,0.81', 'mlp,failed', 'vit,0.84']],
    ['comes again', ['model,north', 'cnn,0.81', 'model,north', 'vit,0.84']],
  ])('keeps its first row where it %s', async (_, rows) =>
    expect(await exported(csv(...rows), '--column', `${rows[0].split(',')[0]}=model`)).toMatch(
      /^cnn,0,\w+,0.81$/m,
    ),
  );

  it('is no row, though a model is called like a column', async () =>
    expect(await meansIn(csv('model,val,ood', '"agent",0.81,0.52', ROWS[1]))).toEqual({
      agent: TWO_MODELS.cnn,
      vit: TWO_MODELS.vit,
    }));
});

it.each([
  ['lr', '0.1', '0.2'],
  ['epoch', '1', '2'],
])("a model's name that is merged over its rows of %s holds for both", async (name, first, second) => {
  const rows = [
    `cnn,${first},0.71,0.42`,
    `,${second},0.81,0.52`,
    `vit,${first},0.74,0.47`,
    `,${second},0.84,0.57`,
  ];
  const { stdout } = await cli('export', folderWith(csv(`model,${name},val_acc,ood_acc`, ...rows)));
  expect(stdout).toMatch(/^"?vit.*,ood_acc,0.57$/m);
});

describe('a long table', () => {
  const long = (row: (model: string, set: string, score: number) => string) =>
    Object.entries(TWO_MODELS).flatMap(([model, sets]) =>
      Object.entries(sets).map(([set, score]) => row(model, set, score)),
    );

  it.each([
    ['its metric under name', 'model,step,name,value', (m, s, x) => `${m},1,${s}_acc,${x}`],
    [
      'a count beside its values',
      'model,set,metric,value,n',
      (m, s, x) => `${m},${s},acc,${x},${s === 'val' ? 500 : 900}`,
    ],
    ['splits under an unknown heading', 'model,part,acc', (m, s, x) => `${m},${s},${x}`],
    ['a flag for OOD', 'model,is_ood,acc', (m, s, x) => `${m},${s === 'ood'},${x}`],
  ])('is read with %s', async (_, header, row) => {
    const table = await tableIn(csv(header, ...long(row)));
    expect(table.sets.map(({ key }) => key)).toEqual([
      expect.stringMatching(/^(val|id).acc$/),
      expect.stringMatching(/^ood.acc$/),
    ]);
    expect(table.rows.find(({ name }) => name === 'vit').cells.map(({ mean }) => mean)).toEqual([0.84, 0.57]);
  });

  it('has seeds, whatever the time at which each was scored', async () => {
    const rows = [1, 2].flatMap((seed) =>
      long((m, s, x) => `${m},${seed},${s},acc,${x},${seed * 7.5},${seed * 90}`),
    );
    const table = await tableIn(csv('model,seed,set,metric,value,runtime,n', ...rows));
    expect(table.rows.map(({ name, cells }) => [name, cells[0].n]).sort()).toEqual([
      ['cnn', 2],
      ['vit', 2],
    ]);
  });

  it.each([
    ['std', 'val/acc_std'],
    ['stderr', 'val/acc_stderr'],
  ])('gives its column %s to each metric', async (name, key) => {
    const files = csv(`model,set,metric,value,${name}`, ...long((m, s, x) => `${m},${s},acc,${x},0.03`));
    expect(await exported(files)).toContain(`cnn,0,${key},0.03`);
  });

  it('names a set before its severity and before the flag for in-domain', async () => {
    const rows = ['fog', 'snow'].flatMap((set) =>
      [1, 2].map((level) => `cnn,${level},${set},0.${6 - level}1`),
    );
    expect(
      (await cli('export', folderWith(csv('model,noise_level,test_set,acc', ...rows)))).stdout,
    ).toContain('fog/2/acc,0.41');
    const flagged = csv(
      'model,in_distribution,test_set,acc',
      'cnn,true,north,0.8',
      'cnn,false,north,0.6',
      'cnn,true,south,0.7',
    );
    expect(await exported(flagged)).toContain('north/ood/acc,0.6');
  });
});

it('a metric that is a setting stays one beside another score', async () => {
  const files = csv('model,metric,score,f1', 'knn,cosine,0.81,0.77', 'knn,euclidean,0.78,0.73');
  expect(await exported(files)).toMatch(/cosine"?,0,f1,0.77/);
});

it('a column called name is no metric in a table of models', async () =>
  expect(Object.keys(await meansIn(csv('name,seed,score', 'cnn,1,0.81', 'vit,1,0.84'))).sort()).toEqual([
    'cnn',
    'vit',
  ]));

it.each(['val,ood', 'clean,fog'])(
  'scores under %s stay scores before the models, though they repeat',
  async (sets) => {
    const rows = ['0.81,0.52,cnn', '0.81,0.52,mlp', '0.84,0.57,vit', '0.84,0.57,swin'];
    expect(Object.values((await meansIn(csv(`${sets},model`, ...rows))).vit)).toEqual([0.84, 0.57]);
  },
);

it.each(['mnli_acc,hans_acc', 'squad,newsqa'])(
  'a dataset beside %s is what the models were trained on',
  async (keys) => {
    const files = csv(`model,dataset,${keys}`, 'bert,books,0.81,0.52', 'bert,wiki,0.84,0.57');
    expect(await printed(files)).toContain('Sets: 2 columns');
  },
);

describe('a statement', () => {
  it('that a column of scores is a set makes them its scores', async () =>
    expect(
      await meansIn(csv('model,north,south', ...ROWS), '--column', 'north=set', '--column', 'south=set'),
    ).toEqual({
      cnn: { north: 0.81, south: 0.52 },
      vit: { north: 0.84, south: 0.57 },
    }));

  it('that a column is a spread gives it to the score before it', async () => {
    const files = csv('model,val_acc,plus_minus', 'cnn,0.81,0.03', 'vit,0.84,0.02');
    expect(await exported(files, '--column', 'plus_minus=spread')).toContain('cnn,0,val_acc_std,0.03');
  });

  it('that a column is the training domain makes that set in-domain', async () => {
    const files = csv('model,home,photo_acc,sketch_acc', 'cnn,photo,0.81,0.52', 'cnn,sketch,0.47,0.84');
    const { runs } = await cliJson('runs', folderWith(files), '--column', 'home=trained-on');
    expect(runs.map(({ hparams }) => hparams.trained_on)).toEqual(['photo', 'sketch']);
  });

  it('that a column is the step holds for a few named checkpoints', async () => {
    const files = csv('saved,val_acc,ood_acc', 'cnn_step100.pt,0.71,0.42', 'cnn_step200.pt,0.81,0.52');
    expect(await meansIn(files, '--column', 'saved=step')).toEqual({ cnn: TWO_MODELS.cnn });
  });

  it('that a column is a setting keeps its rows apart, though it changes back', async () => {
    const rows = [1, 2].flatMap((epoch) =>
      ['a', 'b'].map((time, at) => `${epoch},${time},0.${epoch}${at + 1}`),
    );
    const means = await meansIn(csv('epoch,time,val_acc', ...rows), '--column', 'time=setting');
    expect(Object.values(means)).toEqual([{ val: 0.22 }, { val: 0.21 }]);
  });

  it("that a column is the model names a table's only row", async () =>
    expect(await meansIn(csv('net,val_acc,ood_acc', ROWS[0]), '--column', 'net=model')).toEqual({
      cnn: TWO_MODELS.cnn,
    }));

  it('that a column of paths is the set keeps only what differs in them', async () => {
    const files = csv('model,source,acc', 'cnn,data/eval/val.jsonl,0.81', 'cnn,data/eval/ood.jsonl,0.52');
    expect(await meansIn(files, '--column', 'source=set')).toEqual({ cnn: TWO_MODELS.cnn });
  });

  it('of a path joins tables, though one needs more columns to name its models', async () => {
    const files = {
      'north/t.csv': lines('model,arch,acc', 'cnn,small,0.81', 'cnn,wide,0.83', 'vit,small,0.84'),
      'south/t.csv': lines('model,arch,acc', 'cnn,small,0.52', 'vit,small,0.57'),
    };
    expect((await meansIn(files, '--path', '{set}/t.csv'))['cnn,small']).toEqual({
      north: 0.81,
      south: 0.52,
    });
  });

  it('that a column is a setting names the models that two files hold', async () => {
    const table = (mix: number) => lines('model,mix,val_acc', `cnn,${mix},0.8${mix}`, `vit,${mix},0.7${mix}`);
    expect(await exported({ 'a.csv': table(1), 'b.csv': table(4) }, '--column', 'mix=setting')).toContain(
      '"cnn,mix=4",0,val_acc,0.84',
    );
  });

  it('of a path reads a table that would be skipped', async () => {
    const files = {
      'north/t.csv': lines('model,q', 'cnn,412', 'vit,388'),
      'south/t.csv': lines('model,q', 'cnn,512', 'vit,498'),
    };
    expect((await meansIn(files, '--path', '{set}/t.csv')).vit).toEqual({ north: 388, south: 498 });
  });
});

describe('a row for each example', () => {
  const answers = (header: string) =>
    csv(
      header,
      ...['cnn', 'vit'].flatMap((model, m) =>
        [0, 1].map((id) => `${model},q${id},${id}.5,${0.25 + m / 4 + id / 2}`),
      ),
    );

  it('has no score in its predictions', async () =>
    expect(await printed(answers('model,item,pred,quality'), '--column', 'item=example')).not.toContain(
      'pred',
    ));

  it('has only the score that was stated', async () => {
    const { stdout } = await cli(
      'export',
      folderWith(answers('model,item,turn,quality')),
      '--column',
      'item=example',
      '--column',
      'quality=score',
    );
    expect(stdout).toBe(lines('run,step,key,value', 'cnn,0,quality,0.5', 'vit,0,quality,0.75'));
  });

  it("is not read as models where one run's name stands in every row", async () => {
    const rows = Array.from({ length: 30 }, (_, at) => `tsne,img${at}.png,0.${11 + at},${at}.5`);
    expect(await printed(csv('run_name,filename,error,x', ...rows))).toContain(
      'suggests a row for each example',
    );
  });

  it('is named by its id, though another column shows it first', async () =>
    expect(await printed(csv('pred,question_id,score', '1,q1,0.5', '0,q2,0.25'))).toContain(
      '--column question_id=example',
    ));

  it.each([
    ['epochs', (at) => at + 1],
    ['steps', (at) => 100 * at],
  ])('is not what %s in JSON are', async (_, count) => {
    const values = Object.fromEntries(Array.from({ length: 20 }, (_, at) => [count(at), (at + 1) / 32]));
    expect(await exported({ 'cnn/results.json': JSON.stringify({ rouge: values }) })).toContain(',0.625\n');
  });

  it('is not what a few numbered values make of a whole report', async () => {
    const numbered = (prefix: string, length: number) =>
      Object.fromEntries(Array.from({ length }, (_, at) => [prefix + at, 0.25]));
    const report = { val: { accuracy: 0.81, ...numbered('recall_at_', 25) }, f1: numbered('', 20) };
    expect(await exported({ 'cnn/results.json': JSON.stringify(report) })).toContain(
      'cnn,0,val/accuracy,0.81',
    );
  });

  it('has its sets, though its score is only right or wrong', async () => {
    const rows = ['north', 'south'].flatMap((set, at) => [
      `cnn,${set},q1,1,12.5`,
      `cnn,${set},q2,${at},14.5`,
    ]);
    const files = csv('model,dataset,question_id,correct,latency', ...rows);
    expect(await meansIn(files)).toEqual({ cnn: { north: 0.5, south: 1 } });
  });

  it('may be numbered under each set and metric, beside lists that are no seeds', async () => {
    const each = (value: unknown) => Object.fromEntries(Array.from({ length: 20 }, (_, at) => [at, value]));
    const scores = (rouge: number) => ({
      rouge: each(rouge),
      loss: each(4.5),
      sample_loss: each([1.5, 2.5, 2]),
    });
    const files = { 'cnn/eval_log.json': JSON.stringify({ val: scores(0.75), ood: scores(0.25) }) };
    expect(Object.values(await meansIn(files))).toEqual([{ val: 0.75, ood: 0.25 }]);
  });

  it('may be numbered in JSON, under each score', async () => {
    const values = Object.fromEntries(Array.from({ length: 20 }, (_, at) => [at, at % 2 ? 0.25 : 0.75]));
    const { stdout } = await cli(
      'export',
      folderWith({ 'cnn/results.json': JSON.stringify({ rouge: values }) }),
    );
    expect(stdout).toBe(lines('run,step,key,value', 'cnn,0,rouge,0.5'));
  });
});

describe('a column of scores', () => {
  it.each([
    ['all', ['cnn,0.81,OOM', 'vit,0.84,OOM', 'mlp,0.7,OOM']],
    ['most', ['cnn,0.81,skipped', 'vit,0.84,0.57', 'mlp,0.7,skipped']],
  ])('says so where %s of its cells are words', async (_, rows) =>
    expect(await printed(csv('model,val_acc,north_acc', ...rows))).toMatch(
      /Line 2 has "\w+" under "north_acc"/,
    ),
  );

  it('for each seed is no set, though their mean stands beside them', async () => {
    const { rows } = await tableIn(
      csv('model,hans_seed0,hans_seed1,hans', 'cnn,0.5,0.54,0.52', 'vit,0.56,0.6,0.58'),
    );
    expect(rows.map(({ cells }) => cells.map(({ n, sd }) => [n, +sd.toFixed(4)]))).toEqual([
      [[2, 0.0283]],
      [[2, 0.0283]],
    ]);
  });

  it('may have its seed first', async () => {
    const files = csv(
      'model,seed0_val_acc,seed1_val_acc,seed0_ood_acc,seed1_ood_acc',
      'cnn,0.8,0.82,0.5,0.54',
    );
    expect(await meansIn(files)).toEqual({ cnn: TWO_MODELS.cnn });
  });
});

describe('a table with a row for each set', () => {
  const TURNED = { alder: { north: 0.81, south: 0.52 }, birch: { north: 0.84, south: 0.57 } };

  it.each([
    ['task,alder,birch', 'north,0.81,0.84', 'south,0.52,0.57'],
    ['Noise Type,alder,birch', 'north,0.81,0.84', 'south,0.52,0.57'],
    ['area,benchmark,alder,birch', 'maths,north,0.81,0.84', 'logic,south,0.52,0.57'],
  ])('is turned under %s', async (...rows) => expect(await meansIn(csv(...rows))).toEqual(TURNED));

  it.each([
    [['dataset,alder,birch', 'north,0.81,0.84']],
    [['dataset,alder,birch', 'north,0.81,0.84', 'south,0.52,0.57', ',0.665,0.705']],
    [['net,dataset,alder,birch', 'cnn,north,0.81,0.84', 'vit,south,0.52,0.57'], '--column', 'net=model'],
  ])('is not turned in %j, which leaves it in doubt', async (rows, ...flags) =>
    expect(await exported(csv(...rows), ...flags)).not.toMatch(/alder.*,0,(north|score)/),
  );

  it('is turned where the user names the column of sets', async () =>
    expect(
      await meansIn(csv('ward,alder,birch', 'north,0.81,0.84', 'south,0.52,0.57'), '--column', 'ward=set'),
    ).toEqual(TURNED));

  it('takes its sets from the text that differs most, under known models', async () =>
    expect(
      (await meansIn(csv('area,ward,bert,gpt2', 'maths,north,0.81,0.84', 'maths,south,0.52,0.57'))).bert,
    ).toEqual(TURNED.alder));

  it.each(['', 'task', 'metric'])('is turned where its column "%s" holds known sets', async (name) =>
    expect((await meansIn(csv(`${name},alder,birch`, 'mmlu,61.5,64.2', 'gsm8k,32.1,37.4'))).birch).toEqual({
      mmlu: 64.2,
      gsm8k: 37.4,
    }),
  );

  it.each([
    'dataset,val,latency,memory',
    'dataset,loss,latency,memory',
    'dataset,value,latency,memory',
    'dataset,seed,latency,memory',
    'dataset,lr,latency,memory',
    'corruption,1,2,3',
  ])('is not turned under %s', async (header) =>
    expect(await printed(csv(header, 'north,0.81,0.84,0.3', 'south,0.52,0.57,0.4'), '--json')).not.toMatch(
      /"name": ?"(memory|3)",\s*"runs"/,
    ),
  );
});

describe('folds', () => {
  it.each(['fold#_@', '@_fold#'])('are seeds of each set in cells such as %s', async (cell) => {
    const rows = [1, 2].flatMap((fold) =>
      [
        ['val', 0.78],
        ['ood', 0.49],
      ].map(
        ([set, score]) => `cnn,${cell.replace('#', `${fold}`).replace('@', `${set}`)},${+score + fold / 50}`,
      ),
    );
    const files = csv('model,split,acc', ...rows);
    expect(await meansIn(files)).toEqual({ cnn: TWO_MODELS.cnn });
    expect((await tableIn(files)).rows[0].cells[0].n).toBe(2);
    expect(await printed(files)).not.toContain('as seeds');
  });
});

it('the points of a ROC curve are no log, though pandas numbered them', async () => {
  const rows = Array.from({ length: 12 }, (_, at) => `${at},${at / 20},${at / 12}`);
  expect(await printed({ 'roc.csv': lines('point,fpr,tpr', ...rows) })).toContain('points of a ROC');
});

it("a long name in pandas' index is kept whole", async () => {
  const name = 'a very wide net '.repeat(30).trim();
  expect(Object.keys(await meansIn(csv(',val_acc,ood_acc', `${name},0.81,0.52`, ROWS[1])))).toContain(name);
});

it.each(['img_size', 'hparams_seed'])('the Reading shows %s as a setting', async (name) => {
  const { stdout } = await cli(
    'runs',
    folderWith(csv(`model,${name},val_acc`, 'cnn,224,0.81', 'cnn,288,0.83')),
  );
  expect(stdout).toMatch(new RegExp(`^${name} +columns +setting`, 'm'));
});

it('a setting may look like a pair of scores', async () =>
  expect(await printed(csv('model,dropout,val_acc', 'cnn,0.1/0.2,0.81', 'vit,0.2/0.3,0.84'))).not.toContain(
    'Line 2',
  ));

it("a Trainer's scores that are named for models are one run's", async () => {
  const history = [1, 2].map((step) => ({
    step,
    epoch: step,
    bert_f1: 0.5 + step / 10,
    roberta_f1: 0.6 + step / 10,
  }));
  const files = { 'sft/trainer_state.json': JSON.stringify({ global_step: 2, log_history: history }) };
  expect(await exported(files)).toContain('sft,2,bert_f1,0.7');
});

it('one unknown column of rates is a log beside a step, and none beside a model', async () => {
  expect(await exported({ 'cnn.csv': lines('epoch,north', '1,41.5', '2,52.5') })).toContain(
    'cnn,2,north,52.5',
  );
  expect(await printed(csv('model,price', 'fiesta,41.5', 'golf,52.5'))).toContain('No training logs');
});

it('scores that are all left out are named, with the flag that takes them back', async () => {
  const files = csv('model,liver_acc,spleen_acc', ...ROWS);
  expect(await printed(files)).toContain('liver_acc and spleen_acc. [--ood KEY]');
  expect((await meansIn(files, '--ood', '*_acc')).cnn).toEqual({ liver: 0.81, spleen: 0.52 });
});

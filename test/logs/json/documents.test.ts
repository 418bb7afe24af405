import { describe, expect, test } from 'vitest';
import { flatten, parseJson } from '../../../src/logs/json/parseJson';
import { readLog } from '../../support/readers';

// Documents follow each library's writer; the numbers are made up.
const json = (path: string, value) => readLog(path, JSON.stringify(value, null, 2));

describe('trainer_state.json', () => {
  const state = {
    global_step: 20,
    log_history: [
      { step: 10, 'eval_mit-movie_f1': 0.1 },
      { step: 10, eval_ai_f1: 0.2 },
      { step: 20, 'eval_mit-movie_f1': 0.3, eval_ai_f1: 0.4 },
    ],
    max_steps: 30,
  };
  const text = JSON.stringify(state, null, 2);
  const series = {
    'eval_mit-movie_f1': [
      [10, 0.1],
      [20, 0.3],
    ],
    eval_ai_f1: [
      [10, 0.2],
      [20, 0.4],
    ],
  };

  test("reads a row for each set or for all, and gives a checkpoint's copy to the run above", async () => {
    const content = await json('/x/checkpoint-20/trainer_state.json', state);
    expect(content).toMatchObject({
      format: 'hf-trainer',
      parts: [{ folder: '..', hints: undefined, series }],
    });
  });

  test('is finished at its last step', async () => {
    const { parts } = await json('/x/trainer_state.json', { ...state, max_steps: 20 });
    expect(parts[0].hints).toEqual({ finished: true });
  });

  test.each<[string, string | Uint8Array]>([
    ['UTF-16', Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['one line', `${JSON.stringify(state)}\n`],
    ['a comment and a trailing comma', `// saved by hand\n${text.replace('30', '30,')}`],
  ])('reads the same with %s, under any name', async (_, variant) => {
    expect((await readLog('/x/copy.json', variant)).parts[0].series).toEqual(series);
  });

  test('is said to be cut short at every cut, with zeros after it or none', async () => {
    for (let length = 1; length < text.length; length++) {
      const { parts, problems } = await readLog(
        '/x/trainer_state.json',
        text.slice(0, length) + '\0'.repeat(length % 2 ? 9 : 0),
      );
      expect([parts, problems[0].message]).toEqual([
        [],
        'The file is cut short. It may still be being written.',
      ]);
    }
  });

  test('names the line of an error', async () => {
    const { problems } = await readLog('/x/trainer_state.json', text.replace('0.1', '0.1 ?'));
    expect(problems).toEqual([
      { line: 6, message: 'The file is not valid JSON at line 6, so it was not read.' },
    ]);
  });
});

test("the Trainer's final scores are one model", async () => {
  const { format, parts } = await json('/x/all_results.json', { epoch: 3, eval_f1: 0.5, eval_runtime: 2 });
  expect([format, parts[0].name, parts[0].stepName]).toEqual(['hf-results', undefined, null]);
  expect(parts[0].series).toEqual({ eval_f1: [[0, 0.5]], eval_runtime: [[0, 2]] });
});

describe('lm-evaluation-harness', () => {
  const evaluation = (model_args, task = 'piqa') => ({
    results: { [task]: { acc: 0.5, acc_stderr: 0.01 } },
    config: { model_args },
  });

  test('passes on what new versions say of a task and the model', async () => {
    const { parts } = await json('/x/org__m/results_2025-01-01T00-00-00.1.json', {
      results: {
        wiki: { alias: 'wiki', 'bpb,none': 0.9, 'bpb_stderr,none': 'N/A' },
        gsm: { 'em,strict': 0.3, 'em_stderr,strict': 0.02 },
      },
      higher_is_better: { wiki: { bpb: false }, gsm: { em: true } },
      'n-samples': { gsm: { original: 1319, effective: 100 } },
      'n-shot': { wiki: 0, gsm: 5 },
      config: { model_args: { pretrained: 'org/m', revision: 'step3000' }, model_num_parameters: 7e7 },
    });
    expect(parts[0]).toMatchObject({ folder: '..', name: 'org__m', stepName: 'step' });
    expect(parts[0].hparams).toEqual({ model: 'org/m', model_num_parameters: 7e7 });
    expect(parts[0].series).toEqual({
      'wiki/bpb': [[3000, 0.9]],
      'gsm/em,strict': [[3000, 0.3]],
      'gsm/em_stderr,strict': [[3000, 0.02]],
    });
    expect(parts[0].hints).toEqual({
      keys: new Map([
        ['wiki/bpb', { set: 'wiki', metric: 'bpb', direction: 'lower' }],
        ['gsm/em,strict', { set: 'gsm', metric: 'em,strict', direction: 'higher' }],
      ]),
      sets: new Map([['gsm', { size: 100 }]]),
    });
  });

  test.each([
    ['/a/b/c/70m_step512.json', '', undefined, '70m', 512],
    ['/a/b/c/out.json', 'pretrained=m,revision=stage1-step2000-tokens9B', undefined, 'm', 2000],
    ['/a/b/c/out.json', 'pretrained=./out/checkpoint-500/', undefined, 'out', 500],
    ['/a/b/step100/piqa/results.json', 'pretrained=m', '../..', 'm', 100],
    ['/a/b/step100/five-shot/results.json', 'pretrained=m', '../..', 'five-shot/m', 100],
    ['/a/b/c/results.json', 'pretrained=m,revision=sft', undefined, 'm@sft', 0],
  ])('places %s with %j', async (path, args, folder, name, step) => {
    const { parts } = await json(path, evaluation(args));
    expect(parts[0]).toMatchObject({
      folder,
      name,
      stepName: step ? 'step' : null,
      series: { 'piqa/acc': [[step, 0.5]] },
    });
  });
});

test('a list of records and a list for each key are logs too', async () => {
  const records = await json('/x/log.jsonl', [
    { epoch: 0, val_loss: 0.5 },
    { epoch: 1, val_loss: 0.25 },
  ]);
  const lists = await json('/x/history.json', { val_loss: [0.5, 0.25] });
  for (const { parts } of [records, lists])
    expect(parts[0].series).toEqual({
      val_loss: [
        [0, 0.5],
        [1, 0.25],
      ],
    });
});

test("parses a dict as Python's repr prints it", () => {
  const { value } = parseJson("{'a': nan, 'b': [True, None, -inf], 'c': 'None', '__proto__': 1}") as any;
  expect(Object.entries(value)).toEqual([
    ['a', NaN],
    ['b', [true, null, -Infinity]],
    ['c', 'None'],
    ['__proto__', 1],
  ]);
});

test('flattens settings', () => {
  expect([...flatten({ a: { b: 1, c: null }, d: [1, 'x'], e: false })]).toEqual([
    ['a.b', 1],
    ['d', '[1,"x"]'],
    ['e', false],
  ]);
});

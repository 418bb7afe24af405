import { describe, expect, test } from 'vitest';
import type { AppendedFormat } from '../../../src/logs/format';
import { LIMITS } from '../../../src/logs/problemList';
import { partsOfRows } from '../../../src/logs/rows';
import {
  bytesOf,
  expectAnySplitToAgree,
  expectDamageToBeSurvived,
  formatOf,
  plain,
  readLog,
} from '../../support/readers';

const open = (path: string) => (formatOf(path, '') as AppendedFormat).open({ path, head: new Uint8Array() });
const domainBed = (seed: number, step: number) =>
  `{"args": {"test_envs": [0], "seed": ${seed}}, "env0_in_acc": 0.${step + 1}, "step": ${step}}\n`;

const APPENDED = {
  'wide.csv':
    'Title\r\nrun,step,é_acc,lr,note\r\na,1,0.85,0.1,"x,\r\ny"\r\nb,1,nan,0.1,\r\na,2,0.9,0.1,\r\nrun,step,loss\r\na,1,2.5\r\n',
  'long.csv': 'seed;step;split;metric;value\n0;1;val;acc;1,234\n1;1;val;acc;0,5\n0;2;ood;acc;0,25\n',
  'models.tsv': 'model\tseed\tval\tood\na\t0\t0.5\t\na\t1\t0.75\t0.25\nMean\t\t0.625\t0.25',
  'cross.csv': 'trained_on,tested_on,lr,score\na,a,1,0.5\na,b,1,0.25\na,a,2,0.75\n',
  'export.csv': '"Step","a - acc","a - acc__MIN"\n"1","0.5","0.5"\n"2","0.6","0.6"\n',
  'metrics.jsonl':
    '{"ood_lens": 1, "hparams": {"a": [1]}}\n{"step": 1, "val": {"acc": NaN}}\nnoise\n{"run": "é", "step": 2, "acc": "0.85"}\n',
  'results.jsonl': domainBed(0, 0) + domainBed(1, 0) + domainBed(0, 1),
  'scalars.json': '{"data_time": 1, "iter": 50, "step": 50}\n{"acc": 0.85, "step": 1}\n',
  'train.log': "Epoch 1/2\n 5%| |\r{'loss': 0.85, 'epoch': 1.0}\nstep 2 | val acc 0.85\n",
};
const REWRITTEN = {
  'trainer_state.json':
    '{"global_step": 2, "log_history": [{"step": 1, "loss": NaN},\n{"step": 2, "eval_a_f1": 0.5}], "max_steps": 2}',
  'm_step1.json':
    '{"results": {"a": {"acc,none": 0.5, "acc_stderr,none": 0.1}}, "n-shot": {"a": 0}, "config": {"model_args": "pretrained=m"}}',
  'history.json': '{"loss": [1.5, 0.5], "val_loss": [2.5, 1.5]}',
};

test.each(Object.entries(APPENDED))('any split of %s reads as the whole does', async (name, text) => {
  expect((await readLog(`/x/${name}`, text)).parts).not.toEqual([]);
  await expectAnySplitToAgree(`/x/${name}`, text);
});

test.each(Object.entries({ ...APPENDED, ...REWRITTEN }))('damage to %s is survived', (name, text) =>
  expectDamageToBeSurvived(`/x/${name}`, text, Number(process.env.FUZZ_RUNS ?? 100)),
);

describe('a last line with no line end', () => {
  test('is shown only once the writer has stopped, with a warning, and is not kept', () => {
    const reader = open('/x/metrics.csv');
    expect(reader.read(bytesOf('step,acc\n1,0.5\n2,0.8'))).toBe(15);
    expect(plain(reader.content()).parts[0].series.acc).toEqual([[1, 0.5]]);
    const provisional = plain(reader.content(bytesOf('2,0.8')));
    expect(provisional.parts[0].series.acc).toEqual([
      [1, 0.5],
      [2, 0.8],
    ]);
    expect(provisional.problems).toEqual([
      {
        line: 3,
        message:
          'Line 3 has no line end, and its last value, "0.8", may be cut short. If it is whole, end the line.',
      },
    ]);
    reader.read(bytesOf('2,0.85\n'));
    expect(plain(reader.content())).toMatchObject({
      parts: [
        {
          series: {
            acc: [
              [1, 0.5],
              [2, 0.85],
            ],
          },
        },
      ],
      problems: [],
    });
  });

  test('needs no warning if it is valid JSON', async () => {
    expect(await readLog('/x/m.jsonl', '{"step": 1, "acc": 0.8}')).toMatchObject({
      parts: [{ series: { acc: [[1, 0.8]] } }],
      problems: [],
    });
  });
});

test.each([
  ['/x/m.csv', 'step,acc\n1,0.5\n', '2,0.75\n'],
  ['/x/m.jsonl', '{"step":1,"acc":0.5}\n', '{"step":2,"acc":0.75}\n'],
])('zeros at the tail of %s are left until they are filled in', (path, first, second) => {
  const reader = open(path);
  expect(reader.read(bytesOf(first + '\0'.repeat(second.length)))).toBe(first.length);
  expect(reader.content(new Uint8Array(second.length)).problems).toEqual([]);
  reader.read(bytesOf(second));
  expect(plain(reader.content()).parts[0].series.acc).toEqual([
    [1, 0.5],
    [2, 0.75],
  ]);
});

test('a value with zeros after it is torn', async () => {
  const { parts, problems } = await readLog('/x/m.csv', 'step,acc\n1,0.5\n2,0.8\0\0');
  expect([parts[0].series.acc, problems[0].line]).toEqual([[[1, 0.5]], 3]);
});

test('models share their keys', () => {
  const models = open('/x/m.csv');
  models.read(bytesOf('model,val,ood\na,0.5,\nb,0.5,0.25\n'));
  const [a, b] = models.content().parts.flatMap(partsOfRows);
  expect(a.series.keys).toBe(b.series.keys);
});

test('a data set is not read to its end', () => {
  const reader = open('/x/data.csv');
  reader.read(bytesOf(`text,label\n${'good,1\n'.repeat(300)}`));
  expect(reader.done).toBe(true);
});

test('long texts are known for a data set after 20 rows, unless a column names a step or a model', () => {
  const row = (at: number) => `${'some words '.repeat(30)}${at},${at},0.5\n`;
  const isRefused = (header: string) => {
    const reader = open('/x/data.csv');
    reader.read(bytesOf(header + Array.from({ length: 25 }, (_, at) => row(at)).join('')));
    return reader.done;
  };
  expect([isRefused('text,label,score\n'), isRefused('note,step,acc\n')]).toEqual([true, false]);
});

test('a key that one record spells twice gives no value to a record that lacks it', async () => {
  const text = '{"step": 1, "val/acc": 0.5, "val": {"acc": 0.5}, "loss": 2}\n{"step": 2, "loss": 1}\n';
  expect((await readLog('/x/m.jsonl', text)).parts[0].series['val/acc']).toEqual([[1, 0.5]]);
});

describe('past a limit', () => {
  test('a long line stops the reading, and what came before stays', async () => {
    const { parts, problems } = await readLog(
      '/x/m.csv',
      `step,acc\n1,0.5\n${'9'.repeat(LIMITS.lineBytes + 1)}`,
    );
    expect(parts[0].series.acc).toEqual([[1, 0.5]]);
    expect(problems).toEqual([
      { line: 3, message: 'Line 3 is past the limit of 16 MiB a line, so reading stopped there.' },
    ]);
  });

  test('deep nesting is refused', async () => {
    const { problems } = await readLog('/x/m.jsonl', `${'{"a":'.repeat(20_000)}1${'}'.repeat(20_000)}\n`);
    expect(problems[0].message).toBe('Line 1 is past the limit of 64 levels of nesting, so it was left out.');
  });

  test('too many keys are refused', async () => {
    const header = Array.from({ length: LIMITS.keys }, (_, key) => `acc${key}`);
    const { problems } = await readLog('/x/m.csv', `step,${header}\n`);
    expect(problems[0].message).toBe(
      'Line 1 is past the limit of 100,000 keys a file, so reading stopped there.',
    );
  });

  test('problems are counted, not listed', async () => {
    const { problems } = await readLog('/x/m.csv', `step,acc,loss\n1,0.5,1\n${'1\n'.repeat(120)}`);
    expect(problems).toEqual([
      {
        line: 3,
        message:
          'Line 3 has 1 cell where the header has 3, so it was left out. The same goes for 119 more lines: 4, 5, 6…',
      },
    ]);
  });
});

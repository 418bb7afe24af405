import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { wandbRunFile } from '../../../src/logs/wandb/runFile';
import { folderWith } from '../../support/cli';
import { damaged } from '../../support/readers';
import { readLogs } from '../../support/readLogs';
import { fixturesLike, messagesOf, pointsOf, readStates, testGrowthAndDamage } from '../binary/feed';
import { config, row, runFile, stepDeclaration } from './writeRunFile';

const PATH = '/project/wandb/run-20240101_120000-abc123/run-abc123.wandb';
const [real] = fixturesLike(/run-plain\.wandb$/).map((path) => readFileSync(path));
const rows = [1, 2, 3].map((step) => row({ _step: step, acc: step / 10 }));

const read = (...states) => readStates(wandbRunFile, PATH, states);
const partOf = (...records) => read(runFile(records)).parts[0];
const points = (content) => pointsOf(content.parts[0].series);

describe('values', () => {
  test('nested keys of old and new writers agree, and media, text and flags are left out', () => {
    const { series } = partOf(
      row({
        _step: 0,
        eval: '{"ood": {"acc": NaN}}',
        image: '{"_type": "image-file", "width": 32}',
        note: '"7"',
      }),
      row({ _step: 1, 'eval>ood>acc': 0.5, 'image>width': 32, 'image>_type': '"image-file"', best: 'true' }),
      row({ _step: 2, 'eval>ood>acc': '-Infinity', _runtime: 3, empty: 'null' }),
    );
    expect(pointsOf(series)).toEqual({ 'eval.ood.acc': { 0: NaN, 1: 0.5, 2: -Infinity } });
  });

  test('a later config replaces all that a key held', () => {
    const first = config({ _wandb: '{"a": 1}', model: '{"depth": 2, "old": 1}', ['__proto__']: '"x"' });
    const { hparams } = partOf(first, config({ model: '{"depth": 4}', 'data>seed': 1 }), rows[0]);
    expect([...hparams]).toEqual([
      ['model.depth', 4],
      ['__proto__', 'x'],
      ['data.seed', 1],
    ]);
  });

  test('the folders of a resumed run make one run', async () => {
    const folder = folderWith({
      'wandb/run-20240101_120000-abc123/run-abc123.wandb': runFile(rows),
      'wandb/run-20240102_120000-abc123/run-abc123.wandb': runFile([row({ _step: 4, acc: 0.4 })]),
    });
    const { runs } = await readLogs([folder]);
    expect(runs.map(({ id, series }) => [id, pointsOf(series)])).toEqual([
      ['wandb/abc123', { acc: { 1: 0.1, 2: 0.2, 3: 0.3, 4: 0.4 } }],
    ]);
  });
});

describe('the step', () => {
  test('rows without the training step take the latest one', () => {
    const part = partOf(
      row({ _step: 0, before: 1 }),
      row({ _step: 1, 'trainer/global_step': 50, id: 0.9 }),
      row({ _step: 2, ood: 0.7 }),
    );
    expect(part.stepName).toBe('trainer/global_step');
    expect(pointsOf(part.series)).toEqual({ before: { 0: 1 }, id: { 50: 0.9 }, ood: { 50: 0.7 } });
  });

  test('a declared step comes before the usual names', () => {
    const part = partOf(stepDeclaration('tokens'), row({ _step: 0, global_step: 1, tokens: 512, acc: 0.5 }));
    expect(pointsOf(part.series).acc).toEqual({ 512: 0.5 });
  });

  test("W&B's own step is kept if the training step would lose values", () => {
    const part = partOf(...rows, row({ _step: 4, global_step: 900 }));
    expect(part.stepName).toBe('_step');
    expect(pointsOf(part.series)).toEqual({ acc: { 1: 0.1, 2: 0.2, 3: 0.3 }, global_step: { 4: 900 } });
  });
});

describe('faults', () => {
  const file = runFile(rows);
  const [second, third] = [1, 2].map((count) => runFile(rows.slice(0, count)).length);
  const flipped = (bytes, at) => bytes.map((byte, index) => (index === at ? byte ^ 0x10 : byte));

  test('a flip of any byte of a record loses that record alone, and names its place', () => {
    for (let at = second; at < third; at++) {
      const content = read(flipped(file, at));
      expect(points(content)).toEqual({ acc: { 1: 0.1, 3: 0.3 } });
      expect(messagesOf(content)).toEqual([expect.stringContaining(`byte ${second} is corrupt`)]);
    }
  });

  test('damage to the middle block of a long record is reported once, at the start of the record', () => {
    const long = row({ _step: 2, acc: 0.2, text: `"${'x'.repeat(80_000)}"` });
    const content = read(flipped(runFile([rows[0], long, rows[2]]), 40_000));
    expect(points(content)).toEqual({ acc: { 1: 0.1, 3: 0.3 } });
    expect(messagesOf(content)).toEqual([expect.stringContaining(`byte ${second} is corrupt`)]);
  });

  test('a live file that ends mid-record is no fault, but a corrupt last record is', () => {
    for (let end = third; end < file.length; end++) {
      const content = read(file.subarray(0, end));
      expect([points(content), content.problems]).toEqual([{ acc: { 1: 0.1, 2: 0.2 } }, []]);
    }
    expect(messagesOf(read(flipped(file, file.length - 1)))).toEqual([
      expect.stringContaining(`byte ${third}`),
    ]);
  });

  test('a record may end at any distance from the end of a block', () => {
    for (let length = 32_715; length < 32_750; length++) {
      const content = read(runFile([row({ text: `"${'x'.repeat(length)}"` }), ...rows]));
      expect([points(content), content.problems]).toEqual([{ acc: { 1: 0.1, 2: 0.2, 3: 0.3 } }, []]);
    }
  });
});

describe('properties', () => {
  testGrowthAndDamage(read, real, [runFile(rows)], 150);

  test('a malformed record with a sound checksum does not stop the reading', () => {
    const samples = [row({ 'a>b': 1, c: '{"d": [1]}' }), config({ a: '{"b": 1}' }), stepDeclaration('x')];
    const check = (record) => void expect(pointsOf(partOf(record, rows[0]).series).acc).toEqual({ 1: 0.1 });
    fc.assert(fc.property(fc.oneof(...samples.map(damaged), fc.uint8Array()), check), {
      seed: 3,
      numRuns: 1500,
    });
  });
});

import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliJson, folderWith } from '../../support/cli';
import { following, valuesIn } from '../../workspace/following';
import { events, scalar } from '../tensorboard/writeEvents';

// Each expected value is the one written into the made-up file beside it.

const log = (first: number, second: number) => `step,acc\n1,${first}\n2,${second}\n`;
const [VAL, SKETCH] = [log(0.8, 0.9), log(0.3, 0.4)];
const JOINED = { 'val/acc': { 1: 0.8, 2: 0.9 }, 'sketch/acc': { 1: 0.3, 2: 0.4 } };

async function read(files: Record<string, string | Uint8Array>) {
  return valuesIn((await following(folderWith(files))).latest());
}

test.each(['SET.csv', 'eval_SET.csv', 'SET_metrics.csv', 'SET/metrics.csv', 'eval-SET/log.csv'])(
  'logs named %s are the sets of one run',
  async (pattern) => {
    const at = (set: string) => `vit/${pattern.replace('SET', set)}`;
    expect(await read({ [at('val')]: VAL, [at('sketch')]: SKETCH })).toEqual({ vit: JOINED });
  },
);

test("TensorBoard's writers, one a set, are one run", async () => {
  const written = (value: number) => events([scalar('acc', 1, value)]);
  const values = await read({
    'vit/val/events.out.tfevents.1.host': written(0.75),
    'vit/sketch/events.out.tfevents.1.host': written(0.25),
  });
  expect(values).toEqual({ vit: { 'val/acc': { 1: 0.75 }, 'sketch/acc': { 1: 0.25 } } });
});

test('a name beside the set tells runs apart', async () => {
  const values = await read({
    'vit_val.csv': VAL,
    'vit_sketch.csv': SKETCH,
    'cnn_val.csv': log(0.6, 0.7),
    'cnn_sketch.csv': log(0.1, 0.2),
  });
  expect(values).toEqual({
    vit: JOINED,
    cnn: { 'val/acc': { 1: 0.6, 2: 0.7 }, 'sketch/acc': { 1: 0.1, 2: 0.2 } },
  });
});

test.each([
  ['no sibling is named as in-domain', 'photo/metrics.csv', 'sketch/metrics.csv'],
  ['a folder called dev may be a run', 'dev/metrics.csv', 'main/metrics.csv'],
  ['a longer folder name may be a run', 'vit_val/metrics.csv', 'vit_large/metrics.csv'],
])('logs stay runs when %s', async (_, first, second) => {
  expect(Object.values(await read({ [first]: VAL, [second]: SKETCH }))).toEqual(
    expect.arrayContaining([{ acc: { 1: 0.8, 2: 0.9 } }, { acc: { 1: 0.3, 2: 0.4 } }]),
  );
});

test('a log whose keys name their sets stays a run', async () => {
  const values = await read({ 'val.csv': VAL, 'vit.csv': 'step,val_acc\n1,0.1\n2,0.2\n' });
  expect(values.vit).toEqual({ val_acc: { 1: 0.1, 2: 0.2 } });
});

test('the joined run gets roles from the names, and the hyperparameters above its folders', async () => {
  const folder = folderWith({
    'vit/config.yaml': 'lr: 0.01\n',
    'vit/val/metrics.csv': VAL,
    'vit/sketch/metrics.csv': SKETCH,
  });
  const { runs } = await cliJson('runs', folder);
  expect(runs).toHaveLength(1);
  expect(runs[0].series).toMatchObject([
    { set: 'sketch', role: 'ood' },
    { set: 'val', role: 'in-domain' },
  ]);
  expect(runs[0].hparams).toEqual({ lr: 0.01 });
});

test('files join when the in-domain one comes, follow appends, and part when it goes', async () => {
  const folder = folderWith({ 'vit/sketch.csv': SKETCH });
  const { latest, rescanned } = await following(folder);
  const alone = valuesIn(latest());
  expect(Object.values(alone)).toEqual([{ acc: { 1: 0.3, 2: 0.4 } }]);

  writeFileSync(join(folder, 'vit/val.csv'), VAL);
  expect(valuesIn(await rescanned())).toEqual({ vit: JOINED });

  appendFileSync(join(folder, 'vit/val.csv'), '3,0.95\n');
  expect(valuesIn(await rescanned()).vit['val/acc']).toEqual({ 1: 0.8, 2: 0.9, 3: 0.95 });

  rmSync(join(folder, 'vit/val.csv'));
  expect(valuesIn(await rescanned())).toEqual(alone);
});

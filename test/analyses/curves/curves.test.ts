import { expect, test } from 'vitest';
import { trainingCurves } from '../../../src/analyses/curves/curves';
import { makeRun, makeStudy } from '../../support/runs';

const runs = [0.1, 0.5].flatMap((lr) =>
  [0, 1].map((seed) =>
    makeRun(
      `lr${lr}-seed${seed}`,
      { val_acc: [lr, lr + 0.2 * seed], fog_acc: [0.1, 0.2] },
      { hparams: { lr, seed, width: 8 } },
    ),
  ),
);

test('draws a group beside a single run, and says when one has gone', () => {
  const subjects = [{ group: 'lr0.1' }, { run: 'lr0.5-seed1' }, { run: 'deleted' }];
  const { curves, notes } = trainingCurves(makeStudy(runs), { subjects, keys: ['val_acc'] })!;
  expect(curves.map(({ label, points }) => [label, points[1].mean])).toEqual([
    ['lr0.1: val', expect.closeTo(20)],
    ['lr0.5-seed1: val', expect.closeTo(70)],
  ]);
  expect(notes).toEqual([expect.stringContaining('renamed, removed'), 'Not drawn: fog.']);
});

test('only seeds are called seeds', () => {
  const title = (options) => {
    const study = makeStudy(runs, options);
    return trainingCurves(study, { subjects: [{ group: study.groups[0].name }] })!.title;
  };
  expect(title({})).toMatch(/of 2 seeds$/);
  expect(title({ groupBy: ['width'] })).toMatch(/of 4 runs$/);
});

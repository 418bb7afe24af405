import { expect, test } from 'vitest';
import { filterStudy } from '../../../src/study/scores/filters';
import { checkpointTable } from '../../../src/study/scores/scoreTable';
import { cli, cliJson, folderWith } from '../../support/cli';
import { makeModel, makeRun, makeStudy } from '../../support/runs';

const RUNS = ['sgd', 'adam'].flatMap((optimizer, at) =>
  [0, 1].map((seed) =>
    makeRun(
      `${optimizer}/seed${seed}`,
      { val_acc: [0.5, 0.6, 0.7 + at / 10], ood_acc: [0.3, 0.4, 0.5] },
      { hparams: { optimizer, seed }, steps: [100, 200, 300] },
    ),
  ),
);
const idsOf = ({ runs }) => runs.map(({ id }) => id);

test.each([
  [{ where: ['optimizer=SGD'] }, ['sgd/seed0', 'sgd/seed1']],
  [{ where: ['seed!=0', 'val_acc>0.75'] }, ['adam/seed1']],
  [{ runs: ['adam'] }, ['adam/seed0', 'adam/seed1']],
  [{ runs: ['*seed0', 'adam/seed1'] }, ['sgd/seed0', 'adam/seed0', 'adam/seed1']],
])('%j keeps %j', (filters, ids) => {
  expect(idsOf(makeStudy(RUNS, { filters }))).toEqual(ids);
});

test('both ends of a range of steps are kept', () => {
  const [run] = makeStudy(RUNS, { filters: { fromStep: 100, toStep: 200 } }).runs;
  expect([run.checkpoints, ...checkpointTable(run).inDomain!.values]).toEqual([2, 0.5, 0.6]);
});

test.each([
  [{ where: ['optimizer=lion'] }, 'No run meets optimizer=lion. The values of optimizer are sgd and adam.'],
  [{ where: ['optimiser=sgd'] }, 'matches no hyperparameter. The nearest are "optimizer"'],
  [{ where: ['optimizer=sgd', 'val_acc>0.75'] }, 'No run meets all of'],
  [{ where: ['sgd'] }, 'is not a condition'],
  [{ runs: ['sgd', 'lion*'] }, '"lion*" matches no run'],
  [{ fromStep: 400 }, 'No run has a checkpoint from step 400.'],
])('%j is an error', (filters, message) => {
  expect(() => makeStudy(RUNS, { filters })).toThrow(message);
});

test('a table has no steps to filter', () => {
  expect(() => makeStudy([makeModel('a', { val_acc: 0.5 })], { filters: { toStep: 5 } })).toThrow('no steps');
});

test('a group that passes whole stays the same object, and so does the filtered study', () => {
  const study = makeStudy(RUNS);
  const part = filterStudy(study, { where: ['optimizer=sgd'] });
  expect(part.groups).toHaveLength(1);
  expect(study.groups).toContain(part.groups[0]);
  expect(filterStudy(study, { where: ['optimizer=sgd'] })).toBe(part);
  expect(filterStudy(study, { where: [] })).toBe(study);
});

test('a flag replaces the filter of its kind in the study file, and keeps the others', () => {
  const yaml = 'filters:\n  where: optimizer=sgd\n  to-step: 200\n';
  expect(idsOf(makeStudy(RUNS, { yaml }))).toEqual(['sgd/seed0', 'sgd/seed1']);
  const study = makeStudy(RUNS, { yaml, filters: { where: ['seed=1'] } });
  expect(study.runs.map(({ id, checkpoints }) => [id, checkpoints])).toEqual([
    ['sgd/seed1', 2],
    ['adam/seed1', 2],
  ]);
});

test('a study file whose filter leaves nothing says so at its line', () => {
  const study = makeStudy(RUNS, { yaml: 'version: 1\nfilters: { runs: lion }\n' });
  expect(study.runs).toHaveLength(4);
  expect(study.problems).toMatchObject([{ line: 2, message: expect.stringContaining('not applied') }]);
});

test('the flags reach a command, which exits with 2 when nothing is left', async () => {
  const folder = folderWith({ 'log.csv': 'step,val_acc,ood_acc\n1,0.5,0.3\n2,0.7,0.4\n3,0.9,0.45\n' });
  const { cells } = await cliJson('domains', folder, '--to-step', '2');
  expect(cells.map(({ score }) => score)).toEqual([0.7, 0.4]);
  expect(await cli('domains', folder, '--from-step', '9')).toMatchObject({
    code: 2,
    stderr: 'error: No run has a checkpoint from step 9.\n',
  });
  expect((await cli('domains', folder, '--from-step', '2.5k')).stderr).toContain('from step 2500.');
  expect((await cli('domains', folder, '--to-step', 'ten')).code).toBe(2);
});

import { expect, it } from 'vitest';
import { factsOf } from '../../src/study/facts/runFacts';
import { partition } from '../../src/study/partition';
import { cliJson, folderWith } from '../support/cli';
import { makeModel, makeRun, makeStudy } from '../support/runs';

const scores = { photo_acc: 0.8, art_acc: 0.6, cartoon_acc: 0.5 };
const row = (id, train_domains, lr) => makeModel(id, scores, { hparams: { model: id, train_domains, lr } });

it('takes the in-domain set from the training domain, and names parts by what divides them', () => {
  const study = makeStudy([row('a', 'photo', 1), row('b', 'art', 1), row('c', 'photo', 2)]);
  const partsBy = (...by) => partition(study, by).map(({ name, runs }) => [name, runs.length]);
  expect(partsBy('experiment', 'in-domain')).toEqual([
    ['logs, in-domain photo', 2],
    ['logs, in-domain art', 1],
  ]);
  expect(partsBy({ setting: 'lr' }, 'experiment')).toEqual([
    ['lr=1', 2],
    ['lr=2', 1],
  ]);
});

it('says why a run is no model under study', () => {
  const hparams = { num_classes: 10 };
  const { runs } = makeStudy([
    makeRun('fine', { val_acc: [0.5, 0.7, 0.8] }, { hparams }),
    makeRun('fallen', { val_acc: [0.5, 0.7, 0.2] }, { hparams }),
    makeRun('guessing', { val_acc: [0.1, 0.11, 0.1] }, { hparams }),
    makeRun('bert-hypothesis-only', { val_acc: [0.5, 0.6, 0.6] }, { hparams }),
  ]);
  expect(runs.map((run) => factsOf(run).whyNoModel)).toEqual([
    null,
    'diverged',
    'at chance in domain',
    'as a partial-input baseline',
  ]);
});

it('keeps apart runs whose in-domain set has one name but two metrics', () => {
  const study = makeStudy([
    makeRun('a', { val_acc: [0.5, 0.7], fog_acc: [0.4, 0.5] }),
    makeRun('b', { val_f1: [0.5, 0.7], fog_f1: [0.4, 0.5] }),
  ]);
  expect(partition(study, ['in-domain']).map(({ runs }) => runs.length)).toEqual([1, 1]);
});

it('takes a row whose training domain is blank for a zero-shot baseline in every analysis', async () => {
  const rows = Array.from(
    { length: 9 },
    (_, at) => `m${at},a,0.8${at},0.5${(at * 4) % 9},0.6${(at * 7) % 9}`,
  );
  const folder = folderWith({
    'r.csv': ['model,trained_on,a_acc,b_acc,c_acc', ...rows, 'm0,,0.3,0.3,0.3'].join('\n'),
  });
  const { cells } = await cliJson('domains', folder);
  const { groups } = await cliJson('correlate', folder);
  expect(cells.filter(({ trainedOn }) => trainedOn === null).length).toBeGreaterThan(0);
  expect(groups.map(({ n }) => n)).toEqual([9]);
});

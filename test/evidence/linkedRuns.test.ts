import { expect, test } from 'vitest';
import { linkedRuns } from '../../src/evidence/linkedRuns';
import { makeRun, makeStudy } from '../support/runs';

const run = (id, hparams = {}) => makeRun(id, { val_acc: [0.5, 0.6] }, { hparams });
const model = (name) => [{ name: 'model.class_path', values: [name] }];
const study = makeStudy([
  run('p/out/a', { 'model.class_path': 'Vit' }),
  run('p/out/a2', { run_name: 'named', lr: 0.1, depth: 2 }),
  run('q/out/a'),
]);

test.each([
  ['p/configs/x.yaml', { folders: ['./out/a/'] }, 'output folder', ['p/out/a']],
  ['q/x.yaml', { folders: ['out\\a'] }, 'output folder', ['q/out/a']],
  ['p/x.yaml', { folders: ['/logs/p/out'] }, 'output folder', ['p/out/a', 'p/out/a2']],
  ['p/x.yaml', { folders: ['/scratch/me/out/a2'] }, 'output folder', ['p/out/a2']],
  ['p/x.yaml', { folders: ['elsewhere'], names: ['named'] }, 'run name', ['p/out/a2']],
  ['p/x.yaml', { parameters: ['lr', 'depth'] }, 'parameters', ['p/out/a2']],
  ['p/out/a/config.yaml', { folders: ['out'] }, 'place', ['p/out/a']],
  ['p/x.yaml', { settings: model('Vit') }, 'settings', ['p/out/a']],
  ['q/out/a/train.yaml', { folders: ['elsewhere'] }, 'place', ['q/out/a']],
  ['q/out/a/.hydra/config.yaml', {}, 'place', ['q/out/a']],
  ['p/conf/callbacks/x.yaml', {}, null, []],
  ['p/x.yaml', { settings: model('Cnn') }, null, []],
  ['p/x.yaml', { folders: ['out/a'], settings: model('Cnn') }, null, []],
  ['p/x.yaml', { folders: ['out'] }, null, []],
  ['p/x.yaml', { folders: ['out/{name}'] }, null, []],
  ['p/x.yaml', { folders: ['out/{name}'], settings: model('Vit') }, 'output folder', ['p/out/a']],
  ['p/x.yaml', { folders: ['out/a{seed}'] }, 'output folder', ['p/out/a2']],
  ['p/x.yaml', { folders: ['{root}/out/a'] }, 'output folder', ['p/out/a']],
  [
    'p/x.yaml',
    { folders: ['out/a2'], settings: [{ name: 'lr', values: ['1'] }] },
    'output folder',
    ['p/out/a2'],
  ],
  ['p/x.yaml', { parameters: ['lr'], settings: [{ name: 'lr', values: ['1', '2'] }] }, null, []],
  ['p/x.yaml', { folders: ['out/new'] }, null, []],
  ['p/x.yaml', { folders: ['.'] }, null, []],
])('links %s with %j by %s', (config, said, by, ids) => {
  const link = {
    config: `/logs/${config}`,
    folders: [],
    names: [],
    parameters: [],
    settings: [],
    isWhole: false,
    ...(said as object),
  };
  const linked = linkedRuns(study, link);
  expect([linked.by, linked.runs.map(({ id }) => id)]).toEqual([by, ids]);
});

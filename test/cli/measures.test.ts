import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { cli, cliJson, folderWith } from '../support/cli';

const EXAMPLE = fileURLToPath(new URL('../../media/example', import.meta.url));

/** Six simulated models. Against the gap, the norm has one pair of 15 out of order: tau is 13/15. */
const TABLE = `model,opt,lr,path_norm,gap_iid
a,sgd,1,1,0.01
b,sgd,2,2,0.02
c,sgd,3,4,0.03
d,sgd,4,3,0.04
e,sgd,5,5,0.05
f,adam,1,6,0.06
`;
const table = () => folderWith({ 'sweep.csv': TABLE });

it("ranks the example's sweep with no flags, apart from its other runs", async () => {
  const { sweep, models, hparams, targets } = await cliJson('measures', EXAMPLE);
  expect([sweep, models]).toEqual(['sweep', 160]);
  expect(hparams).toEqual(['architecture', 'width', 'learning_rate', 'dropout', 'train_size']);
  const gaps = targets.filter(({ kind }) => kind === 'gap');
  expect(gaps).toHaveLength(7);
  for (const { measures } of gaps) {
    const ranked = measures.filter(({ rank, signError }) => rank !== null && signError.environments > 0);
    expect(ranked.length).toBeGreaterThan(50);
    expect(new Set(ranked.map(({ family }) => family)).size).toBe(7);
  }
  // scipy.stats.kendalltau, on gaps rounded to 12 decimals.
  expect(gaps[0].measures.find(({ key }) => key === 'measure/brier_score').tau).toBeCloseTo(-0.8057707, 6);
});

it('gives only the scores that are asked for', async () => {
  const { targets } = await cliJson('measures', table(), '--score', 'tau,psi');
  const [score] = targets[0].measures;
  // Psi is the mean of 1 for the optimizer and 8/10 for the learning rate.
  expect(score).toMatchObject({ family: 'norm', tau: expect.closeTo(13 / 15), psi: expect.closeTo(0.9) });
  expect(Object.keys(score)).not.toContain('cmi');
});

it('prints the ranking, what was left out and what is missing', async () => {
  const { stdout } = await cli('measures', table(), '--where', 'opt=sgd', '--all');
  expect(stdout).toMatch(/1 +path_norm +\+0\.80/);
  expect(stdout).toContain('Left out: 1 run not meeting opt=sgd.');
  expect(stdout).toContain('pass --test-size');
});

it('says so when there is no sweep', async () => {
  const folder = folderWith({ 'metrics.csv': 'step,val_acc\n1,0.5\n2,0.6\n' });
  expect(await cliJson('measures', folder)).toMatchObject({
    summary: expect.stringContaining('5 or more runs'),
    targets: [],
    findings: [],
  });
});

it.each([
  [['--target', 'gap_idd'], 'The nearest are "gap_iid"'],
  [['--where', 'op=sgd'], '"op" matches no hyperparameter'],
  [['--where', 'lr'], 'not a condition'],
  [['--where', 'lr<low'], 'needs a number'],
  [['--sweep', 'swep'], '"sweep.csv"'],
  [['--by', 'op'], 'The nearest is "opt"'],
  [['--measure', 'derived/nothing'], 'matches no measure'],
  [['--score', 'rho'], '"rho" is none of'],
  [['--test-size', '0'], 'whole number'],
])('refuses %j', async (flags, cause) => {
  expect(await cli('measures', table(), ...flags)).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(cause),
  });
});

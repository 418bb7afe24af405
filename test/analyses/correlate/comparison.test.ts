import { expect, it } from 'vitest';
import { UNWATCHED } from '../../../src/analyses/analysis';
import { allFindings } from '../../../src/analyses/registry';
import { correlate } from '../../support/correlate';
import { simulatedRun, simulatedTable, studyOf } from '../simulated';

function compare(runs, compareBy?: string) {
  const { comparison, findings } = correlate(studyOf(runs), UNWATCHED, { compareBy });
  return { ...comparison, findings: findings.filter(({ code }) => code === 'sign-flips-across-models') };
}

const families = Object.entries({ olmo: 0.9, opt: -0.9 }).flatMap(([family, c]) =>
  [0.1, 0.02].map((lr) =>
    simulatedRun(`${family}-${lr}`, { a: 0.9, b: 0.9, c }, { hparams: { family, lr } }),
  ),
);

it('names the pairs whose sign depends on the family, and no other', () => {
  const { levels, pairs, findings, choices } = compare(families, 'family');
  const flip = { agree: ['family=olmo'], conflict: ['family=opt'] };
  expect(choices.map(({ by }) => by)).toEqual(['group', 'family', 'lr']);
  expect(levels.map(({ groups }) => groups.length)).toEqual([2, 2]);
  expect(pairs.map(({ signFlip }) => signFlip)).toEqual([flip, flip, null]);
  expect(pairs[2]).toMatchObject({ a: 'a_acc', b: 'b_acc', differs: false });
  expect(findings).toMatchObject([
    {
      message: expect.stringMatching(
        /and c move together for family=olmo \(\+0\.\d+\) but pull apart for family=opt/,
      ),
    },
  ]);
});

it('orders numbers by value, and finds nothing in a hyperparameter that does not matter', () => {
  const result = compare(families, 'lr');
  expect(result.levels.map(({ value }) => value)).toEqual([0.02, 0.1]);
  expect(result.pairs.filter(({ differs }) => differs)).toEqual([]);
  expect(result.summary).toMatch(/^These data can't tell .* could go unnoticed\.$/);
});

it('reports a flip between groups among the findings', () => {
  const study = studyOf(families);
  const [flip] = compare(families).findings;
  expect(flip.code).toBe('sign-flips-across-models');
  expect(allFindings(study, UNWATCHED)).toContainEqual(flip);
});

it('follows the mean partial correlation across sizes, smallest first', () => {
  const runs = [
    [1.4e9, 0.75],
    [7e7, 0.3],
    [1.2e10, 0.9],
    [4.1e8, 0.6],
  ].map(([parameters, loading]) =>
    simulatedRun(
      `n${parameters}`,
      { a: loading, b: loading, c: loading },
      { hparams: { parameters }, checkpoints: 400 },
    ),
  );
  const { by, bySize, sizeSummary } = compare(runs);
  expect([by, bySize.map(({ label }) => label)]).toEqual(['size', ['70M', '410M', '1.4B', '12B']]);
  [0.3, 0.6, 0.75, 0.9].forEach((loading, i) =>
    expect(Math.abs(bySize[i].meanPartial - loading ** 2)).toBeLessThan(0.1),
  );
  expect(sizeSummary).toContain('rises');
});

it('does not choose sizes unasked where the family changes with them', () => {
  const runs = ['cnn', 'cnn', 'mlp'].map((family, i) =>
    simulatedRun(`run${i}`, { a: 0.9, b: 0.9 }, { hparams: { family, parameters: 10 ** (6 + i) } }),
  );
  expect(compare(runs)).toMatchObject({ by: 'group', bySize: { length: 3 } });
});

it('splits a table of models by a column, but only when asked', () => {
  const rows = Object.entries({ cnn: 0.9, vit: -0.9 }).flatMap(([family, b]) =>
    simulatedTable(family, { a: 0.9, b }, 50, { hparams: { family } }),
  );
  expect(compare(rows)).toMatchObject({ by: 'group', pairs: [], findings: [] });
  expect(compare(rows, 'family')).toMatchObject({
    by: 'family',
    pairs: [{ signFlip: { conflict: ['family=vit'] } }],
  });
});

it('says why there is no comparison', () => {
  expect(compare(families.slice(0, 1)).summary).toMatch(/^A comparison needs two models/);
  expect(compare(families, 'depth').summary).toMatch(/two values of depth.*group, family and lr/);
  expect(compare([])).toMatchObject({ levels: [], pairs: [], choices: [] });
});

it.each(['seed', 'random_state', 'trial', 'hparams_seed'])('does not offer to compare by %s', (name) => {
  const runs = [0, 1].map((at) => simulatedRun(`run${at}`, { a: 0.9, b: 0.9 }, { hparams: { [name]: at } }));
  expect(compare(runs).choices.map(({ by }) => by)).not.toContain(name);
});

import { describe, expect, it } from 'vitest';
import { cliJson } from '../../support/cli';
import { sharedPath } from '../../support/shared';

const groupOf = async (name) => (await cliJson('correlate', sharedPath('cases', 'verdicts', name))).groups[0];

it('a spike makes a conflict fragile, never an agreement, and leaves the carry-over', async () => {
  const [[spiked], [removed]] = [(await groupOf('spike')).pairs, (await groupOf('spike-removed')).pairs];
  expect(removed.verdict).toBe('conflict');
  expect(spiked).toMatchObject({ verdict: 'inconclusive', fragile: expect.stringContaining('step 3000') });
  expect(spiked.carryOver.chance).toBeCloseTo(removed.carryOver.chance, 1);
});

it('copies are named and count once', async () => {
  expect(await groupOf('identical-seeds')).toMatchObject({
    n: 12,
    notes: [expect.stringContaining('erm_seed1 and erm_seed2')],
  });
  const { pairs, notes } = await groupOf('identical-sets');
  expect(pairs.map(({ carryOver }) => carryOver !== null)).toEqual([false, true, false]);
  expect(notes).toEqual([expect.stringContaining('ood_b is an exact copy of ood_a')]);
});

it('a constant in-domain score controls for nothing, and the headline says so', async () => {
  expect((await groupOf('constant-in-domain')).summary).toMatch(/^With nothing controlled for/);
});

it('an exact in-domain score leaves no doubt of a partial correlation of 0.8', async () => {
  const [{ verdict, ci }] = (await groupOf('exact-in-domain-score')).pairs;
  expect([verdict, ci[0] > 0.6, ci[0] < 0.8 && ci[1] > 0.8]).toEqual(['agree', true, true]);
});

it.each([
  ['csv-generic', 'allenai+OLMo-ladder'],
  ['lm-eval', 'EleutherAI+pythia'],
])('with no flags, most pairs of %s/%s get one answer over all the models', async (...path) => {
  const [{ groups, pairs, answers, summary }] = (await cliJson('correlate', sharedPath('corpus', ...path)))
    .pooled;
  expect(groups.length).toBeGreaterThanOrEqual(7);
  expect(answers.yes + answers.no).toBeGreaterThan(0.9 * pairs.length);
  expect(summary).toMatch(/^As logged, .* At the same mean score on the other sets \(no in-domain set\)/);
});

describe('the cases of compare/', () => {
  const correlate = (name) => cliJson('correlate', sharedPath('cases', 'compare', name));

  it('sign-flip: cartoon and sketch flip sign, and no other pair', async () => {
    const { comparison, pooled } = await correlate('sign-flip');
    expect(comparison.pairs.filter(({ signFlip }) => signFlip)).toMatchObject([
      { labelA: 'cartoon', labelB: 'sketch', signFlip: { agree: ['small'], conflict: ['large'] } },
    ]);
    expect(pooled[0].summary).toMatch(/cartoon and sketch move together for small .* pull apart for large/);
  });

  it('one-general-level: the sets order the models alike 97% of the time, which is no cause for a warning', async () => {
    const { groups, findings } = await correlate('one-general-level');
    expect(groups[0].summary).toMatch(/^As logged, two sets typically agree 97% of the time/);
    expect(findings.filter(({ severity }) => severity !== 'info')).toEqual([]);
  });

  it('two-benchmarks: the two rank the models almost alike', async () => {
    expect((await correlate('two-benchmarks')).groups[0].summary).toMatch(
      /agree 9\d% of the time on which of two models/,
    );
  });
});

it('facts/: the diverged run and the baseline are left out, as in the other analyses', async () => {
  const facts = (name, ...flags) => cliJson('correlate', sharedPath('cases', 'facts', name), ...flags);
  const [collapse] = (await facts('collapse', '--across', 'models')).groups;
  expect(collapse).toMatchObject({
    n: 9,
    notes: expect.arrayContaining([expect.stringMatching(/1 model diverged \(lr0\)/)]),
  });
  expect((await facts('baseline')).groups[0].notes.join()).toContain('1 model as a partial-input baseline');
  expect((await facts('twosweeps', '--experiment', '*')).groups).toHaveLength(2);
  expect((await facts('train-domains')).groups[0].control).toBe('in-domain');
});

it("BoolQ on the ladder's 190M run does not beat the majority class, and bits per byte are clearer", async () => {
  const run = sharedPath(
    'corpus',
    'csv-generic/allenai+OLMo-ladder/src/scripts/paper/data/ladder-runs/190M-1xC.csv',
  );
  const { sets } = await cliJson('worth', run);
  const setOf = (name) => sets.find(({ label }) => label.startsWith(name));
  expect(setOf('boolq')).toMatchObject({
    worth: 'at-chance',
    signal: { guessing: { kind: 'majority class' } },
  });
  expect(setOf('hellaswag')).toMatchObject({ worth: 'informative', bestMetric: { metric: 'bpb' } });
});

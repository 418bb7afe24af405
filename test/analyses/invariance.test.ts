import fc from 'fast-check';
import { expect, it } from 'vitest';
import { UNWATCHED } from '../../src/analyses/analysis';
import { correlate } from '../support/correlate';
import { checkClaim } from '../../src/analyses/claims/checkClaim';
import { makeRun } from '../support/runs';
import { simulate, studyOf } from './simulated';

const SETS = ['a', 'b', 'c', 'd'];
const KEYS = ['val', ...SETS];
const OPTIONS = { seed: 3, numRuns: 8 };

const scenario = fc.record({
  seed: fc.nat().map(String),
  loadings: fc.array(fc.constantFrom(-0.9, -0.5, 0, 0.5, 0.9), { minLength: 4, maxLength: 4 }),
  checkpoints: fc.integer({ min: 15, max: 70 }),
  gain: fc.constantFrom(-0.03, 0, 0.03),
  regressor: fc.constantFrom('gam', 'linear', 'ridge'),
  method: fc.constantFrom('pearson', 'spearman', 'kendall'),
});

/** All that is said of two simulated runs, with sets named without their metric and numbers rounded. */
function outcome(
  { seed, loadings, checkpoints, gain, regressor, method },
  rewrite: (columns, run: string) => any = (columns) => columns,
) {
  const runs = ['new', 'old'].map((name) => {
    const gains = name === 'new' ? Object.fromEntries(SETS.map((set) => [set, gain])) : {};
    const sets = Object.fromEntries(SETS.map((set, i) => [set, loadings[i]]));
    return makeRun(name, rewrite(simulate(seed + name, sets, { checkpoints, gains }), name), {
      hparams: { name },
    });
  });
  const study = studyOf(runs, { regressor, method });
  const { groups, findings } = correlate(study, UNWATCHED);
  const claim = checkClaim(study, { better: 'new', than: 'old', on: 'a' }, UNWATCHED);
  const said = {
    groups: groups.map(({ summary, sets, cover, pairs }) => ({
      ...{ summary, sets, cover },
      pairs: Object.fromEntries(pairs.map(({ a, b, ...figures }) => [[a[0], b[0]].sort().join(), figures])),
    })),
    findings: findings.map(({ code, severity, message }) => [code, severity, message]),
    claim: [claim.verdict, claim.summary],
    differences: Object.fromEntries(
      claim.sets.map(({ label, difference, ci, p }) => [label, [difference, ci, p]]),
    ),
  };
  const text = JSON.stringify(said, (_, value) =>
    typeof value === 'number' ? Number(value.toFixed(5)) : value,
  );
  return JSON.parse(text.replace(/_(acc|error)\b/g, ''));
}

const rewriting = (sets: string[], suffix: string, convert: (score: number) => number) => (columns) =>
  Object.fromEntries(
    Object.entries<number[]>(columns).map(([key, values]) =>
      sets.includes(key.replace('_acc', ''))
        ? [key.replace('_acc', suffix), values.map(convert)]
        : [key, values],
    ),
  );

it('does not depend on the order of the sets', () => {
  const property = fc.property(
    scenario,
    fc.shuffledSubarray(KEYS, { minLength: KEYS.length }),
    (given, order) => {
      const reorder = (columns) =>
        Object.fromEntries(order.map((set) => [`${set}_acc`, columns[`${set}_acc`]]));
      expect(outcome(given, reorder)).toEqual(outcome(given));
    },
  );
  fc.assert(property, OPTIONS);
});

it('does not depend on percent against fractions, even mixed within a run', () => {
  const property = fc.property(scenario, fc.oneof(fc.constant(KEYS), fc.subarray(KEYS)), (given, sets) => {
    expect(
      outcome(
        given,
        rewriting(sets, '_acc', (score) => 100 * score),
      ),
    ).toEqual(outcome(given));
  });
  fc.assert(property, OPTIONS);
});

it('does not depend on one run logging percent and the other fractions', () => {
  const property = fc.property(scenario, fc.subarray(KEYS, { minLength: 1 }), (given, sets) => {
    const inPercent = rewriting(sets, '_acc', (score) => 100 * score);
    expect(outcome(given, (columns, run) => (run === 'new' ? inPercent(columns) : columns))).toEqual(
      outcome(given),
    );
  });
  fc.assert(property, OPTIONS);
});

it('does not depend on error rate against accuracy', () => {
  const property = fc.property(scenario, fc.subarray(KEYS, { minLength: 1 }), (given, sets) => {
    expect(
      outcome(
        given,
        rewriting(sets, '_error', (score) => 1 - score),
      ),
    ).toEqual(outcome(given));
  });
  fc.assert(property, OPTIONS);
});

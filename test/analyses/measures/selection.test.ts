import { expect, it } from 'vitest';
import { MEASURES } from '../../../src/analyses/measures';
import { lastValue } from '../../../src/logs/seriesTable';
import { answerOf, jsonOf } from '../../support/analysis';
import { makeStudy } from '../../support/runs';
import { simulatedSweep } from './simulated';

const SHIFTS = ['blur', 'fog', 'snow', 'sketch', 'rain'];

const select = (runs) => jsonOf(MEASURES, makeStudy(runs), { score: ['selection'] }).selection!;

/** Every shift follows trait `a`, unless `more` says otherwise. */
function sweep(more) {
  return simulatedSweep('selection', (traits) => ({
    ...Object.fromEntries(
      SHIFTS.map((shift) => [`${shift}_acc`, 0.6 + 0.05 * traits.a + 0.002 * traits.noise()]),
    ),
    'measure/margin': traits.a + 0.1 * traits.noise(),
    'measure/sharpness': traits.b,
    val_acc: 0.85 + 0.02 * traits.b,
    ...more(traits),
  }));
}

it('recommends the pick of a measure that beats validation', () => {
  const runs = sweep(() => ({}));
  const margin = (run) => lastValue(run.series, 'measure/margin')!;
  const [widest] = runs.toSorted((a, b) => margin(b) - margin(a));
  const { recommendation, summary } = select(runs);
  expect(recommendation).toMatchObject({ run: widest.id, beatsBaseline: true });
  expect(summary).toContain('picked by high measure/margin');
});

it('says so when nothing beats validation', () => {
  const { recommendation, summary } = select(sweep(({ a }) => ({ val_acc: 0.85 + 0.02 * a })));
  expect(recommendation).toMatchObject({ rule: 'in-domain validation', beatsBaseline: false });
  expect(summary).toMatch(/^Nothing is shown to beat in-domain validation/);
});

it('recommends nothing while the in-domain set has yet to be chosen', () => {
  const runs = simulatedSweep('unchosen', ({ a, noise }) => ({
    ...Object.fromEntries(
      ['books', 'news', 'law', 'radio'].map((set) => [`${set}_acc`, 0.6 + 0.05 * a + 0.002 * noise()]),
    ),
    'measure/margin': a,
  }));
  expect(select(runs)).toMatchObject({
    recommendation: null,
    summary: expect.stringMatching(/^Choose the in-domain/),
  });
});

it('makes the same choices for a held-out shift, whatever its scores', () => {
  const onBlur = (blur) => {
    const { rules, shifts } = select(sweep((traits) => ({ blur_acc: blur(traits) })));
    return rules.map(({ shifts: outcomes }) => outcomes[shifts.indexOf('blur')]);
  };
  const usual = onBlur(({ a }) => 0.6 + 0.05 * a);
  for (const blur of [({ a }) => 0.6 - 0.05 * a, ({ b }) => 0.6 + 0.05 * b, ({ b }) => 0.6 - 0.05 * b]) {
    const changed = onBlur(blur);
    expect(changed.map(({ uses }) => uses)).toEqual(usual.map(({ uses }) => uses));
    expect(changed.map(({ regret }) => regret)).not.toEqual(usual.map(({ regret }) => regret));
  }
});

it('never picks by a measure that has seen the labels of a shift', () => {
  const { rules } = select(sweep(({ a }) => ({ 'measure/fog_margin': a })));
  const used = rules.flatMap(({ shifts }) => shifts.flatMap(({ uses }) => uses.map(({ key }) => key)));
  expect(new Set(used)).toEqual(new Set(['measure/margin', 'measure/sharpness']));
});

it('does not combine two copies of one signal', () => {
  const { rules } = select(sweep(({ a }) => ({ 'measure/path_norm': -a })));
  expect(rules.find(({ kind }) => kind === 'combination')!.shifts[0].uses).toHaveLength(1);
});

it('names the pick for want of OOD scores, and neither praises nor picks by a measure that reverses', () => {
  // The margin is the better guide to four shifts, but it runs against the in-domain score.
  const runs = sweep(({ a, b }) => ({ val_acc: 0.85 - 0.02 * a + 0.02 * b }));
  const { decision, selection, findings } = jsonOf(MEASURES, makeStudy(runs));
  expect(findings).toMatchObject([{ code: 'measure-reverses', evidence: { keys: ['measure/margin'] } }]);
  expect(decision.measures.find(({ label }) => label === 'margin')).toMatchObject({
    tellsMore: true,
    reverses: true,
  });
  expect(selection.recommendation.rule).toBe('in-domain validation');
  const answer = answerOf(MEASURES, makeStudy(runs));
  expect(answer).toMatch(
    /^No measure .* With no OOD set to score, the one to keep would be m\d+, the best on val.* 1 of 2 measures ranks .* opposite way on .*: margin\./,
  );
  expect(answer.match(/margin/g)).toHaveLength(1);
});

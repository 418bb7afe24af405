// What the recommended rule loses on a new shift, beside the other rules.
import type { IntervalPlot } from '../../page/charts';
import { factsOf } from '../../study/facts/runFacts';
import { count } from '../../text/phrases';
import { amountOf, type Candidates } from '../shared/candidates';
import type { Arm, Picks } from './keep';
import { areInPoints, BEST_IN_DOMAIN, generalRules, heldOutOf, LAST } from './rules';

/** What the recommended rule should cost under shift, beside the rule that most people would have used. */
export function costText({ runs }: Arm, picks: Picks): string {
  const { rule } = picks;
  const usual = rule !== BEST_IN_DOMAIN && runs[0].inDomain ? BEST_IN_DOMAIN : LAST;
  const [own, rival] = [rule, usual].map((each) => heldOutOf(runs, each));
  if (!own) return '';
  const cost = (regret: number): string => amountOf(regret, areInPoints(runs) ? 1 : null);
  const where =
    own.sets > 1 ? 'On an untested shift, it should score about' : 'On the one OOD set, it scores';
  const against =
    rival && usual !== rule
      ? `, against ${cost(rival.regret)} for the ${usual.label.toLowerCase()} checkpoint`
      : '';
  const text = `${where} ${cost(own.regret)} below the checkpoint that is best in hindsight${against}.`;
  if (!rival || rival.regret >= own.regret || cost(rival.regret) === cost(own.regret)) return text;

  // The usual rule would have lost less in this model, so the reader must learn why this one stands.
  const all = picks.arms.flatMap((arm) => arm.runs).filter(({ run }) => !factsOf(run).origin.baseline);
  const [ours, theirs] = [rule, usual].map((each) => heldOutOf(all, each));
  if (ours?.sets === 1) return `${text} One set is too few to change the rule by.`;
  if (!ours || !theirs || ours.regret > theirs.regret) return text;
  return `${text} But one model's figures are noisy: over all ${count(all.length, 'run')}, it is ${cost(ours.regret)} against ${cost(theirs.regret)}.`;
}

/** The rules that go by one set are many and alike, so the chart leaves them to the table. */
export function regretChart(whose: string, runs: readonly Candidates[], { rule }: Picks): IntervalPlot[] {
  const estimates = generalRules(runs).flatMap((each) => {
    const heldOut = heldOutOf(runs, each);
    const chosen = each === rule ? ({ mark: 'yes', note: 'recommended' } as const) : {};
    return heldOut ? { label: each.label, value: heldOut.regret, ci: heldOut.ci, ...chosen } : [];
  });
  if (estimates.length < 2) return [];
  const [lost, digits] = areInPoints(runs) ? ['Points lost', 1] : ['Score lost', 3];
  const title = `Ways to pick a checkpoint: ${whose}`;
  const quantity = `${lost} on a new shift (less is better)`;
  const references = [{ value: 0, label: 'best in hindsight' }];
  return [{ kind: 'intervals', title, quantity, digits, references, estimates }];
}

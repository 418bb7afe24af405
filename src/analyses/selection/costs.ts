// What the recommended rule loses on a new shift, beside the other rules.
import type { IntervalPlot } from '../../page/charts';
import { factsOf } from '../../study/facts/runFacts';
import { count, sentences } from '../../text/phrases';
import { amountOf, type Candidates } from '../shared/candidates';
import type { Arm, Picks } from './keep';
import { areInPoints, BEST_IN_DOMAIN, generalRules, heldOutOf, LAST, type SelectionRule } from './rules';

/** Why the rule stands, in a model where `usual` would have lost less. */
function defenceOf({ arms, rule }: Picks, usual: SelectionRule): string | false {
  const runs = arms.flatMap((arm) => arm.runs).filter(({ run }) => !factsOf(run).origin.baseline);
  const [own, rival] = [rule, usual].map((each) => heldOutOf(runs, each));
  if (!own || !rival) return false;
  if (own.sets < 2) return 'One set is too few to change the rule by.';
  return (
    own.regret <= rival.regret &&
    `One model's figures are noisy, so the rule is the one that loses least over all ${count(runs.length, 'run')}.`
  );
}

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
  return sentences(
    `${where} ${cost(own.regret)} below the checkpoint that is best in hindsight${against}.`,
    rival && rival.regret < own.regret && cost(rival.regret) !== cost(own.regret) && defenceOf(picks, usual),
  );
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

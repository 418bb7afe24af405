// How a table's control and its pairs are named, wherever they are cited.
import type { CarryAnswer } from '../../../stats/carryOver';
import { keysOf } from '../../../study/scores/scoreTable';
import { inDomainLabelOf, labelsOf } from '../../../study/setLabels';
import { interval, percent, signed } from '../../../text/numbers';
import { runNoun } from '../runNoun';
import type { Pair, PairTable } from './pairTable';

/** "val", "the mean of the other sets" or "the step". */
export function controlName({ control, runs }: PairTable): string {
  if (control === 'level') return 'the mean of the other sets';
  return control === 'step' ? 'the step' : inDomainLabelOf(runs);
}

/** The start of an answer, which names what is controlled for and whether that is assumed. */
export function opening({ control, runs, fits }: PairTable): string {
  const sets = labelsOf(keysOf(runs, 'inDomain'));
  if (control !== 'in-domain') {
    const same = control === 'level' ? 'mean score on the other sets' : 'stage of training';
    return `At the same ${same}${sets.length > 0 ? '' : ' (no in-domain set)'}`;
  }
  const name = sets.length > 2 ? 'in-domain' : sets.join('+');
  if (fits.every(({ isControlConstant }) => isControlConstant))
    return `With nothing controlled for (${name} is constant)`;
  const isAssumed = runs.some(({ comparison }) => comparison.control.isAssumed);
  return `At the same ${name} score${isAssumed ? ` (assumed${sets.length > 2 ? '' : ' in-domain'})` : ''}`;
}

export function pointNoun({ across, runs }: PairTable): string {
  return across === 'models' ? runNoun(runs) : 'checkpoint';
}

/** In alphabetical order, so that a sentence reads the same whatever the order of the flags. */
export function labelsIn({ labelOf }: PairTable, { a, b }: Pick<Pair, 'a' | 'b'>): string[] {
  return [labelOf(a), labelOf(b)].sort();
}

export function pairName(table: PairTable, pair: Pick<Pair, 'a' | 'b'>): string {
  return labelsIn(table, pair).join(' and ');
}

export function pairFigures({ partial, ci }: Pair): string {
  return `partial correlation ${signed(partial)}, 95% interval ${interval(ci)}`;
}

/** "48% to 64%". */
export function percentRange(range: readonly number[]): string {
  return [...new Set(range.map((end) => percent(end)))].join(' to ');
}

const OUTCOMES: Record<CarryAnswer, string> = {
  yes: 'it carries over',
  no: "it doesn't carry over",
  unknown: "can't tell yet",
};

/** "ahead on a is ahead on b". No score is called better whose direction is not known. */
export function leadHolds(table: PairTable, pair: Pair): string {
  const [a, b] = labelsIn(table, pair);
  const isDirected = ![pair.a, pair.b].some((key) => table.sets.get(key)?.isUndirected);
  return isDirected ? `ahead on ${a} is ahead on ${b}` : `higher on ${a} is higher on ${b}`;
}

export function carrySentence(table: PairTable, pair: Pair): string {
  const { chance, ci, answer } = pair.carryOver;
  return `${opening(table)}, the ${pointNoun(table)} ${leadHolds(table, pair)} ${percent(chance)} of the time (${percentRange(ci)}): ${OUTCOMES[answer]}.`;
}

const LINKS: Record<Pair['verdict'], string> = {
  agree: 'move together',
  conflict: 'pull apart',
  unrelated: 'are unrelated',
  inconclusive: 'show no clear link',
};

export function linkWords({ flip, verdict }: Pair): string {
  return flip ? 'change sign with the model' : LINKS[verdict];
}

/** One pair's partial correlation, and what it means for a lead. */
export function pairSummary(table: PairTable, pair: Pair): string {
  return `${pairName(table, pair)} ${linkWords(pair)} (${pairFigures(pair)}). ${carrySentence(table, pair)}`;
}

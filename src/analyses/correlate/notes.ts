// Remarks on the data behind a table, and why a table or a pair has no verdict.
import { bucketsOf } from '../../buckets';
import { fisherZ } from '../../stats/correlation';
import { ALPHA } from '../../stats/distributions';
import { MIN_POINTS } from '../../stats/partial/fit';
import { fragilityOf, UNRELATED_WITHIN } from '../../stats/partial/pair';
import { extent, foremost, sum } from '../../stats/vectors';
import { tooManySetsMessage } from '../../study/assumptions';
import { keysOf, ModelTable, readingNotes } from '../../study/scores/scoreTable';
import { labelsOf } from '../../study/setLabels';
import { percent } from '../../text/numbers';
import { namesOf, count, listOf } from '../../text/phrases';
import { moreCheckpoints } from '../shared/checkpointRule';
import type { Pair, PairTable, Untested } from '../shared/pairs/pairTable';
import { controlName, pairName, pointNoun } from '../shared/pairs/wording';
import { runNoun } from '../shared/runNoun';

type Note = string | false;

/** A chance clearly over a coin's, and a leak on Fisher's z scale that is worth about ten points of it. */
const LINKED = 0.6;
const LARGE_LEAK = 0.3;
/** Reasons are worded for this many pairs at most, since each names its sets. */
const MOST_REASONS = 40;

export function pairNotes(table: PairTable): string[] {
  const { fits } = table;
  const flat = fits.filter(({ isControlConstant }) => isControlConstant);
  const leftOut = [...new Map([table, ...table.members].flatMap((each) => [...each.leftOut]))];
  const unfit = leftOut.flatMap(([{ id }, why]) => (typeof why === 'string' ? { name: id, why } : []));
  const notes = [
    flat.length > 0 &&
      `The in-domain score is constant${fits.length > 1 ? ` in ${namesOf(flat)}` : ''}, so nothing is controlled for and partial equals raw.`,
    copiesNote(leftOut.flatMap(([{ id }, why]) => (typeof why === 'string' ? [] : [[id, why.id]]))),
    copiesNote([...table.copies].map((keys) => keys.map(table.labelOf))),
    ...[...bucketsOf(unfit, ({ why }) => why)].map(
      ([why, some]) => `Left out: ${count(some.length, runNoun(table.runs))} ${why} (${namesOf(some, 2)}).`,
    ),
    ...(table.pairs.length > 0 ? [setAsideNote(table), ...gapNotes(table), ...caveats(table)] : []),
  ];
  return notes.filter((note) => note !== false);
}

/** Each copy's name with its original's. */
function copiesNote(copies: readonly string[][]): Note {
  const [names, originals] = [0, 1].map((side) => listOf([...new Set(copies.map((copy) => copy[side]))]));
  if (copies.length === 1) return `${names} is an exact copy of ${originals}, and adds no evidence.`;
  return copies.length > 1 && `${names} are exact copies of ${originals}, and add no evidence.`;
}

/** The rows that take no part in the test of these sets, in each fit. */
function setAsideIn({ fits }: PairTable, keys: readonly string[]): { name: string; why: string }[] {
  return fits.flatMap(({ sets, scores }) =>
    [...new Map(keys.flatMap((key) => [...(sets.get(key)?.setAside ?? [])]))]
      .sort(([a], [b]) => a - b)
      .map(([row, why]) => ({ name: scores.rowName(row), why })),
  );
}

function setAsideNote(table: PairTable): Note {
  const noun = pointNoun(table);
  const kinds = bucketsOf(setAsideIn(table, table.keys), ({ why }) => why);
  const parts = ['untrained', 'diverged', 'outlying', 'spike'].flatMap((why) => {
    const names = kinds.get(why)?.map(({ name }) => name);
    if (!names) return [];
    const span = { untrained: `up to ${names.at(-1)}`, diverged: `from ${names[0]}` }[why];
    const which =
      table.fits.length > 1
        ? ''
        : ` (${span ?? listOf(table.across === 'models' ? names.sort() : names, 2)})`;
    return why === 'spike'
      ? `an extreme score of ${count(names.length, noun)}${which}`
      : `${count(names.length, `${why} ${noun}`)}${which}`;
  });
  return parts.length > 0 && `Left out of the tests and the carry-over: ${listOf(parts)}.`;
}

function gapNotes(table: PairTable): Note[] {
  const { fits, pairs } = table;
  const idle = fits.filter(({ tested }) => tested.length < 2);
  const rows = table.rows - sum(idle.map(({ scores }) => scores.rows));
  const missing = pairs.map(({ evidence }) => rows - evidence.n).filter((lack) => lack > 0);
  const [least, most] = extent(missing);
  const which =
    missing.length === pairs.length
      ? 'Every pair leaves'
      : count(missing.length, 'pair leaves', 'pairs leave');
  return [
    idle.length > 0 && `Left out, for too few checkpoints or no variation: ${namesOf(idle)}.`,
    most > 0 &&
      `${which} out ${least < most ? 'up to ' : ''}${most} of ${count(rows, pointNoun(table))}, for lack of a usable score.`,
    ...emptyCellReasons(table).slice(0, 3),
  ];
}

/** Why the matrix has empty cells, the shortest reason first. */
export function emptyCellReasons(table: PairTable): string[] {
  const untested = table.untested().filter(({ problem }) => problem !== 'copy');
  const reasons = new Set(untested.slice(0, MOST_REASONS).map((pair) => untestedReason(table, pair)));
  return [...reasons].sort((a, b) => a.length - b.length || (a < b ? -1 : 1));
}

function caveats(table: PairTable): Note[] {
  const { fits, runs, pairs } = table;
  const [{ scores }] = fits;
  const configurations = new Set(scores instanceof ModelTable ? scores.configurations() : []).size;
  // The Python package marks the shifts that it makes from the in-domain set's own examples.
  const synthetic = runs[0].comparison.ood.filter((info) =>
    (info.members ?? [info]).some(({ set }) => runs[0].sets.get(set)?.madeFrom),
  );
  const inDomain = table.control === 'in-domain' ? keysOf(runs, 'inDomain') : [];
  const areUnlike = runs.some(
    ({ comparison: { inDomain: own } }) => own.length > 0 && own.length < inDomain.length,
  );
  // The forecast holds for the scores as logged, but the reason for it may not be the sets.
  const owing = pairs.filter(
    ({ carryOver, evidence }) => carryOver.chance > LINKED && evidence.leak > LARGE_LEAK,
  );
  return [
    ...readingNotes(fits.map((fit) => fit.scores)),
    configurations > 0 &&
      `The runs are seeds of ${count(configurations, 'model')}, and the intervals allow for that.`,
    synthetic.length > 1 &&
      `Synthetic shifts (${synthetic.length} of the sets) share their examples, so they can agree more than separate sets would.`,
    areUnlike
      ? 'The runs have different in-domain sets; each is controlled for its own.'
      : new Set(inDomain.map(({ isRate }) => isRate)).size > 1 &&
        'The in-domain score averages unlike metrics, so the one with the widest range dominates it.',
    inDomain.length > 0 &&
      owing.length > 0 &&
      `Noise in ${controlName(table)} may account for part of the carry-over of ${count(owing.length, 'pair')}. A larger in-domain set would show.`,
  ];
}

export function untestedReason(table: PairTable, { a, b, problem, side, n }: Untested): string {
  const keys = { a: [a], b: [b], both: [a, b] }[side];
  const blamed = `${listOf(keys.map(table.labelOf).sort())} ${keys.length > 1 ? 'are' : 'is'}`;
  const rows =
    table.fits.length > 1
      ? `fewer than ${MIN_POINTS} checkpoints of each run`
      : `only ${count(n, pointNoun(table))}`;
  return {
    'no-control': 'There is no in-domain score to control for.',
    copy: `${blamed} copied from another set, and a copy is no further evidence.`,
    constant: `${blamed} constant, so there is nothing to correlate.`,
    'wholly-explained': `${blamed} wholly explained by ${controlName(table)}, so nothing is left to correlate.`,
    'too-few-healthy': `Fewer than ${MIN_POINTS} checkpoints are left without the untrained or diverged ones.`,
    'too-few-points': `Too few ${table.across}: both sets and ${controlName(table)} are scored at ${rows}, and a verdict needs ${MIN_POINTS}.`,
  }[problem];
}

/** A reason wherever a reader who looks at the correlation or its interval would expect another verdict. */
export function verdictReason(table: PairTable, { evidence, ci, p, q, flip }: Pair): string | undefined {
  if (flip) return 'Its sign depends on the model, so the pooled value speaks for none of them.';
  if (q < ALPHA && Math.max(-ci[0], ci[1]) < UNRELATED_WITHIN)
    return `The link is real but weak: the whole interval lies within ±${UNRELATED_WITHIN}.`;
  if (q < ALPHA) return undefined;
  if (p < ALPHA)
    return `The interval excludes zero, but among ${count(table.pairs.length, 'pair')} that can happen by chance.`;
  return Math.abs(fisherZ(evidence.partial)) > 2 * Math.max(evidence.error, evidence.testError)
    ? `The interval reaches zero because a stricter fit, or noise in ${controlName(table)}, could account for this much.`
    : undefined;
}

/** What a pair's correlation hangs on, as the start of a sentence, and its value otherwise. */
export function fragility(table: PairTable, pair: Pair): { without: string; partial: number } | undefined {
  const way = fragilityOf(pair.evidence);
  if (!way) return undefined;
  const rows = table.fits.length === 1 ? setAsideIn(table, [pair.a, pair.b]) : [];
  const named = rows.length === 1 ? rows[0].name : `the untrained or outlying ${table.across}`;
  const without = way === 'cleaned' ? `Without ${named}` : 'With a curve of another kind';
  return { without, partial: pair.evidence[way] };
}

/** Why a table has no verdict at all, and what would give it one. The kinds that are findings have their codes. */
type Obstacle = [
  kind: 'no-ood' | 'too-many-sets' | 'no-variation' | 'no-in-domain' | 'single-ood' | 'few-checkpoints',
  problem: string,
  remedy: string,
];

/** For a table with no tested pair. */
export function obstacleOf(table: PairTable): Obstacle {
  const { keys, sets } = table;
  const { inDomainCandidates, tooManySets } = table.runs[0].comparison;
  if (tooManySets)
    return ['too-many-sets', tooManySetsMessage(tooManySets).slice(0, -1), 'Choose some with --ood.'];
  const choose = 'Mark the set that matches the training data as in-domain, or name it with --id.';
  if (sets.size === 0 && inDomainCandidates.length > 0) {
    const names = listOf(labelsOf(inDomainCandidates)).replace(/ and (?=[^,]*$)/, ' or ');
    const problem = `The names don't say which set is in-domain (${names}), so there is no verdict yet`;
    return ['no-in-domain', problem, choose];
  }
  if (sets.size === 0) {
    const problem = 'This run has no OOD set, so it claims nothing about robustness';
    return ['no-ood', problem, 'If it logs one, mark it as OOD.'];
  }
  const untested = table.untested();
  if (keys.length === 1 || untested.length === 0)
    return ['single-ood', loneSet(table), 'Score the same checkpoints on another kind of shift.'];
  if (table.control === null) {
    const alike = table.asLogged(untested[0].a, untested[0].b);
    const lack = 'no in-domain score tells robustness from plain progress';
    const logged = `As logged, ${pairName(table, untested[0])} agree ${percent(alike)} of the time on which of two models is better, but`;
    return ['no-in-domain', `${alike === null ? 'So far' : logged} ${lack}`, choose];
  }
  const [, most] = extent(table.fits.flatMap(({ pairs }) => pairs.values().map(({ n }) => n)));
  if (most < MIN_POINTS) return tooFew(table, most);
  const pair = foremost(untested, ({ problem, n }) => (problem === 'copy' ? 0 : n));
  const reason = untestedReason(table, pair).slice(0, -1);
  return pair.problem === 'too-few-healthy'
    ? ['few-checkpoints', reason, 'Train for longer, or evaluate more often.']
    : ['no-variation', `No pair of OOD sets can be judged: ${reason}`, 'Check how each set is scored.'];
}

function loneSet({ keys, sets, copies, labelOf }: PairTable): string {
  const [key] = keys;
  if (keys.length !== 1)
    return `No run is scored on more than 1 of the ${count(keys.length, 'OOD set')}, so they can't be checked against each other`;
  return sets.get(key)?.isUnsure
    ? `${key} may be an OOD set, and if so there is no other to check it against`
    : `${labelOf(key)} is the only OOD set${copies.size > 0 ? ' that is no copy' : ''}, so nothing shows whether a lead on it carries over`;
}

/** `most` is the most points that a pair has in one run or table. */
function tooFew(table: PairTable, most: number): Obstacle {
  const { fits, across } = table;
  const [, scored] = extent(fits.map(({ scores }) => scores.rows));
  const together = `${controlName(table)} and two OOD sets scored together`;
  if (most === 0) {
    const problem = `No ${pointNoun(table)} has ${together}, and values are never interpolated`;
    return ['few-checkpoints', problem, 'Log the in-domain and OOD scores under the same step.'];
  }
  const remedy = moreCheckpoints(table.provisional);
  const found = fits.length > 1 ? `at most ${most} a run` : most;
  const have = scored >= MIN_POINTS ? `${most} of ${scored} have ${together}` : found;
  const problem = `Too few ${across} for a verdict: ${have}, where at least ${MIN_POINTS} are needed`;
  return ['few-checkpoints', problem, across === 'models' ? 'Add more models.' : remedy];
}

/** What may be said of a key whose name does not settle it: whether it is a score, and which way is better. */

import { bucketsOf } from '../../buckets';
import type { Direction } from '../../logs/run';
import { plainWordsOf } from '../../text/words';
import { isSetName } from '../guess/siblings';
import { mayBeGoal } from '../lexicon/columns';
import { ATTACK, LIKELY_ERROR } from '../lexicon/metrics';
import { PART } from '../lexicon/otherKeys';
import { REPEAT_WORD, SCORED_BY_ERROR } from '../lexicon/sets';
import { countSets, isHeldOut, kindOf, ruleOut, type KeyDraft } from './draft';
import { isBenchmark, isPlain, isRecognised, isShift } from './setNames';

const UNKNOWN = {
  kind: 'unknown',
  reason: 'Neither its name nor its values show that it is a score.',
} as const;
const ROUND = { kind: 'hparam', reason: 'It holds a few round values, as a setting does.' } as const;
const A_SUITE = 8;
export const CONSTANT = 'constants';
const DOUBTFUL = 'not known to be scores';

const scaleOf = ({ values }: KeyDraft): number | null => values.scale;
const namesSet = (draft: KeyDraft): boolean => isRecognised(draft) || isPlain(draft);
/** More than a familiar word, such as "noise", shows that it is a set. */
const isSurelySet = ({ split, marker, known }: KeyDraft): boolean => Boolean(split ?? marker ?? known);

/** A key that names no metric is a score if its name is a set's. It is assumed to be one if it behaves like other scores. */
export function weighColumns(drafts: readonly KeyDraft[], all: readonly KeyDraft[], isTable: boolean): void {
  const bare = drafts.filter(({ metric, isDescribed }) => metric === null && !isDescribed);
  const withMetric = drafts.filter(({ metric, isSummary }) => metric && !isSummary);
  const named = withMetric.filter(({ split, set }) => split !== 'train' && set);
  const isOfSets = bare.some(({ marker }) => marker === 'ood') || (!isTable && !named[0] && bare.length > 1);
  for (const draft of drafts.filter(({ isStated, isDescribed }) => !isStated && !isDescribed)) {
    const { key, metric, marker, words, values } = draft;
    if (values.isRepeated && !values.isRound && !isPlain(draft))
      ruleOut(
        [draft],
        'It is repeated over rows, as a baseline would be.',
        "a baseline's scores, repeated over rows",
      );
    else if (
      values.isConstant &&
      metric &&
      (mayBeGoal(key) || !(isRecognised(draft) || isPlain(draft) || draft.split))
    )
      ruleOut([draft], 'It holds one value, as a goal or a setting does.', CONSTANT);
    else if (metric !== null) continue;
    else if (draft.isSummary) ruleOut([draft], 'An average, not a test set.');
    else if (marker && (/^id$/i.test(key) ? !isOfSets : /[ /]id$/i.test(key) && !values.scale))
      ruleOut([draft], 'An identifier, not a score.');
    else if (values.isRound && !isSurelySet(draft) && !isBenchmark(words)) draft.nonScore = ROUND;
  }

  const hasSettings = all.some(({ key, nonScore }) => nonScore?.kind === 'hparam' && !REPEAT_WORD.test(key));
  // `clean_error,fog,snow` names its metric once.
  const namesMetricOnce =
    isTable && !hasSettings && countSets(named) === 1 && (named.some(namesSet) || bare.length >= A_SUITE);
  const open = bare.filter(({ nonScore }) => !nonScore);
  for (const [hasSplit, columns] of bucketsOf(open, isHeldOut)) {
    const sure = columns.filter((draft) => draft.isStated || namesSet(draft));
    const unknown = columns.filter((draft) => !draft.isStated && !namesSet(draft));
    // One familiar word proves little where scores name their metric.
    const arePlainlySets = sure.length > Math.min(1, named.length) || sure.some(({ isStated }) => isStated);
    const hasLeaders = arePlainlySets || (namesMetricOnce && columns.length > 2);
    // `eval_average` or a bare `val` shows what the others are.
    const hasWhole = bare.some((key) =>
      hasSplit ? key.isSummary && isHeldOut(key) : !named[0] && isPlain(key),
    );
    const scales = new Set(
      (hasLeaders ? [...sure, ...named] : hasWhole ? bare.filter(isPlain) : []).map(scaleOf),
    );
    const isLed = scales.size > 0;
    const mayGuess = !isLed && (hasSplit ? named : withMetric).length === 0;
    const alike = mayGuess
      ? alikeAmong(unknown, isTable, hasSplit)
      : unknown.filter((key) => scales.has(scaleOf(key)));
    for (const draft of alike) draft.isAssumed = true;
    const weak = isLed ? [] : sure.filter((draft) => !isSurelySet(draft));
    for (const draft of [...unknown, ...weak].filter(({ isAssumed }) => !isAssumed)) {
      draft.nonScore = UNKNOWN;
      if (isTable || isLed || namesSet(draft)) draft.leftOutAs = DOUBTFUL;
    }
  }
  if (isTable) doubtNames(all);
}

/** Nothing but a word beside a metric names its set. */
export const isUnknown = (draft: KeyDraft): boolean =>
  !draft.isStated && !draft.isDescribed && !draft.split && !draft.key.includes('/') && !isRecognised(draft);

export const unknownSets = (ood: readonly KeyDraft[]): KeyDraft[] =>
  ood.filter((draft) => draft.source === 'guess' && isUnknown(draft) && !isSetName(draft.set));

/** With no known score to go by, most columns must be rates on one scale, which in a log all move the same way. */
function alikeAmong(columns: readonly KeyDraft[], isTable: boolean, hasSplit: boolean): readonly KeyDraft[] {
  const rates = columns.filter(
    (key) => scaleOf(key) && (isTable || !key.words.some((word) => PART.test(word))),
  );
  const [most = []] = [...bucketsOf(rates, scaleOf).values()].sort((a, b) => b.length - a.length);
  const movesAlike = most.every(({ values }) => values.trend && values.trend === most[0].values.trend);
  const areSeveral = most.length > 2 || (isTable && most.length === 2 && columns.length === 2);
  return areSeveral && (isTable || hasSplit || movesAlike) ? most : [];
}

/** `scale` and `delta_acc` are no scores by their names, but may lie among the scores. */
function doubtNames(all: readonly KeyDraft[]): void {
  for (const alike of bucketsOf(all, (draft) => `${draft.kind}:${scaleOf(draft)}`).values()) {
    const levels = alike
      .flatMap(({ nonScore, values }) => (nonScore ? [] : values.level))
      .sort((a, b) => a - b);
    const hasAssumed = alike.some(({ isAssumed }) => isAssumed);
    for (const draft of alike) {
      const { nonScore, values } = draft;
      if (!nonScore || nonScore.kind === 'other' || nonScore.kind === 'measure' || values.isRound) continue;
      const liesAmong = levels[0] < values.level && values.level < levels[levels.length - 1];
      // Beside sets that are only guessed, any fraction may be one more, as the accuracy on questions of `date` is.
      if (liesAmong || (values.scale === 1 && hasAssumed)) draft.leftOutAs ??= DOUBTFUL;
    }
  }
}

/** Gives each score the direction of its metric, or else the user's, or else one that the data shows. */
export function findDirections(scores: readonly KeyDraft[], stated: Direction | undefined): void {
  for (const draft of scores) draft.direction ??= draft.traits.direction ?? stated;
  const lead = scores.find(
    ({ role, direction, kind }) => role === 'in-domain' && direction && kind !== 'loss',
  );
  const open = scores.filter(({ direction }) => !direction);
  for (const alike of bucketsOf(open, kindOf).values()) {
    const [direction, directionGround] =
      directionOf(alike, alike[0].metric === null ? lead : undefined) ?? [];
    for (const draft of alike) Object.assign(draft, { direction, directionGround });
  }
}

/** The sign that enough of these have, or 0. */
function vote(drafts: readonly KeyDraft[], signOf: (draft: KeyDraft) => number, least: number): number {
  const mean = drafts.reduce((sum, draft) => sum + signOf(draft), 0) / drafts.length;
  return Math.abs(mean) >= least ? Math.sign(mean) : 0;
}

const isAbove = (a: KeyDraft, b: KeyDraft): number => Number(b.values.level < a.values.clearOf);

/** With what it went by, unless that is beyond doubt. */
function directionOf(
  alike: readonly KeyDraft[],
  lead: KeyDraft | undefined,
): [Direction, string?] | undefined {
  const namesError = ({ key }: KeyDraft): boolean =>
    LIKELY_ERROR.test(plainWordsOf(key).at(-1) ?? '') && !ATTACK.test(key);
  const [homes, abroad] = ['in-domain', 'ood'].map((wanted) => alike.filter(({ role }) => role === wanted));
  const [home] = homes;
  const benchmarks = alike.filter(({ metric, known, words }) => !metric && (known ?? isBenchmark(words)));
  const isAccuracy = (key: KeyDraft): unknown =>
    scaleOf(key) && !key.words.some((word) => SCORED_BY_ERROR.test(word));
  const areAccuracies = 2 * benchmarks.length >= alike.length && benchmarks.every(isAccuracy);
  // An OOD score may fall all through training, so the in-domain one speaks first.
  const trendIn = (some: readonly KeyDraft[]): number => vote(some, ({ values }) => values.trend, 1 / 2);
  const trend = trendIn(homes) || trendIn(alike);
  const dropIn = (some: readonly KeyDraft[]): number =>
    home ? vote(some, (draft) => isAbove(home, draft) - isAbove(draft, home), 2 / 3) : 0;
  const drop = dropIn(abroad);
  const shiftDrop = dropIn(abroad.filter(({ marker, words }) => marker === 'ood' || isShift(words)));
  const areErrors = shiftDrop < 0 && (drop < 0 || areAccuracies) && !home.values.isHigh;
  const unlessPlain = (direction: Direction, ground: string): [Direction, string?] =>
    areAccuracies && direction === 'higher' ? [direction] : [direction, ground];

  if (trend > 0) return unlessPlain('higher', 'training raises the scores');
  if (alike.every(namesError)) return ['lower', 'the names are those of an error'];
  // Fine-tuning may lower every benchmark.
  if (trend < 0 && !areAccuracies) return ['lower', 'training lowers the scores'];
  if (lead?.direction && alike.some((draft) => scaleOf(draft) === scaleOf(lead)))
    return unlessPlain(lead.direction, `that holds for ${lead.key}`);
  if (areErrors) return ['lower', `the shifted sets score higher than ${home.set}`];
  if (areAccuracies && (!trend || alike.some(({ values }) => values.isHigh))) return ['higher'];
  return drop > 0 && shiftDrop >= 0 ? ['higher', `the other sets score lower than ${home.set}`] : undefined;
}

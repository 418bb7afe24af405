import { bucketsOf } from '../buckets';
import { isBenchmark, isInDomainVariant } from '../keys/knownSets';
import { UNNAMED_METRIC } from '../keys/metrics';
import { isRecognised, setNameOf, type SetName } from '../keys/setNames';
import { anyOf, wordsOf } from '../keys/words';
import { isHeldOut, kindOf, type Draft } from './draft';
import { scoreVariants } from './scoreVariants';
import { readShortNames } from './shortNames';

const CLASSWISE_METRIC = /\b(ap|iou|f1|m?dice|precision|recall|auc)\b/;
const CLASS_NAME = anyOf(String.raw`
  (class|cls|label|category)\w+ [bi]?(per|loc|org|misc) pos neg positive negative neutral entailment contradiction`);

const placeOf = ({ split, words }: SetName): string => `${split}:${words.join(' ')}`;
const isOpen = (draft: Draft): boolean => draft.nonScore === null;

function ruleOut(drafts: readonly Draft[], reason: string): void {
  for (const draft of drafts) draft.nonScore ??= { kind: 'other', reason };
}

/**
 * Settles, from the keys beside it, whether each key is a score on a set; if not, it gets a `nonScore`.
 * `chosen` are the keys that the user named as test sets, which show what the others are.
 */
export function findScores(drafts: readonly Draft[], chosen: ReadonlySet<Draft>, isTable: boolean): void {
  ruleOutComplements(drafts);
  readShortNames(drafts.filter(isOpen));
  inferMetrics(drafts.filter(isOpen));
  ruleOutClasses(drafts.filter(isOpen), chosen);
  ruleOutUnknownNames(drafts.filter(isOpen), chosen, isTable);
  ruleOutAverages(drafts.filter(isOpen));
  markLossTerms(drafts.filter(isOpen), chosen);
  ruleOut(scoreVariants(drafts.filter(isOpen), chosen), 'A part or variant of a score, not a test set.');
}

/** `top1_err` beside `top1` is its complement or its error bar. */
function ruleOutComplements(drafts: readonly Draft[]): void {
  const keys = new Set(drafts.map(({ key }) => key));
  const repeats = drafts.filter(({ key }) => /[_ -]err$/i.test(key) && keys.has(key.slice(0, -4)));
  ruleOut(repeats, 'The error of another key, not a test set.');
}

/** An unknown word is a metric if it follows a set that has other metrics, or ends the keys of several sets. */
function inferMetrics(drafts: readonly Draft[]): void {
  const scored = new Set(drafts.filter(({ metric }) => metric !== null).map(({ name }) => placeOf(name)));
  const readings = drafts
    .filter(({ metric, isDescribed, isSummary }) => metric === null && !isDescribed && !isSummary)
    .filter(({ name }) => !isInDomainVariant(name.words))
    .flatMap((draft) => {
      const words = wordsOf(draft.key);
      const cuts = words.slice(1).map((word, index) => ({
        draft,
        name: setNameOf(draft.key, words.slice(0, index + 1)),
        metric: draft.key.slice(word.start),
        tail: setNameOf(draft.key, words.slice(index + 1)),
        isFolder: word.segment > words[index].segment && word.segment === words[words.length - 1].segment,
      }));
      return cuts.filter(({ tail }) => tail.split === null && !isRecognised(tail)).reverse();
    });
  const isSureSet = ({ name, isFolder }: (typeof readings)[number]): boolean =>
    name.words.length === 0 ||
    (name.marker !== null && name.words.length === 1) ||
    (isFolder && isRecognised(name));
  const shared = new Set(
    [...bucketsOf(readings, ({ metric }) => metric)]
      .filter(([metric, alike]) => alike.length > 1 && metric.length > 1 && alike.some(isSureSet))
      .map(([metric]) => metric),
  );
  for (const { draft, name, metric } of readings) {
    if (draft.metric === null && (scored.has(placeOf(name)) || shared.has(metric))) {
      Object.assign(draft, { name, metric, set: name.label });
    }
  }
}

/** `val/iou_road` beside `val/iou` scores one class, unless a name such as `val/iou_fog` shows these to be sets. */
function ruleOutClasses(drafts: readonly Draft[], chosen: ReadonlySet<Draft>): void {
  const scores = drafts.filter(({ metric, isDescribed }) => metric !== null && !isDescribed);
  const wholes = new Set(
    scores
      .filter(({ name }) => name.words.length === 0)
      .map((draft) => `${draft.name.split}:${kindOf(draft)}`),
  );
  const classes = scores.filter(({ name, metric }) => {
    const isPerClass = name.words.length > 0 && /per.?class/i.test(metric ?? '') && !isRecognised(name);
    // scikit-learn's classification report has a row for each class, and a column `f1-score`.
    const isReported = metric === 'f1-score' && /^\d+$/.test(name.words.join(''));
    return (
      isReported || CLASS_NAME.test(name.words.join('')) || (isPerClass && !/mean|avg/i.test(metric ?? ''))
    );
  });
  for (const [stem, siblings] of bucketsOf(scores, (draft) => draft.stem)) {
    if (stem === null) continue;
    const { split } = setNameOf(stem, wordsOf(stem));
    const kind = kindOf(siblings[0]);
    const namesSet = (draft: Draft): boolean =>
      chosen.has(draft) || isRecognised(draft.name) || (split === null && isHeldOut(draft));
    const isClasswise = CLASSWISE_METRIC.test(kind);
    const hasWhole = wholes.has(`${split}:${kind}`) && (split !== null || isClasswise);
    const isNumbered = isClasswise && siblings.every(({ name }) => /^\d+$/.test(name.words.join('')));
    // Among dozens of classes, a few will be called "snow" or "target".
    if ((hasWhole || isNumbered) && siblings.filter(namesSet).length < siblings.length / 10)
      classes.push(...siblings);
  }
  ruleOut(classes, 'A score on one class, not a test set.');
}

/** A key that names no metric is a set only where the log plainly names its columns after sets. */
function ruleOutUnknownNames(drafts: readonly Draft[], chosen: ReadonlySet<Draft>, isTable: boolean): void {
  const bare = drafts.filter(({ metric, isDescribed }) => metric === null && !isDescribed);
  const hasAverage = bare.some((draft) => draft.isSummary && isHeldOut(draft));
  ruleOut(
    bare.filter(({ isSummary }) => isSummary),
    'An average, not a test set.',
  );
  // In `step,id,a,b` nothing but the bare columns can be the scores.
  const namesOnlySets =
    !isTable &&
    bare.length > 1 &&
    drafts.every((draft) => draft.metric === null || /loss/.test(kindOf(draft)));
  if (!namesOnlySets && !bare.some(({ name }) => name.marker === 'ood')) {
    ruleOut(
      bare.filter((draft) => draft.key.toLowerCase() === 'id' && !chosen.has(draft)),
      'An identifier, not a score.',
    );
  }
  const isSure = (draft: Draft): boolean =>
    chosen.has(draft) || isRecognised(draft.name) || (draft.name.words.length === 0 && isHeldOut(draft));
  const withMetric = drafts.filter((draft) => draft.metric !== null && !draft.isSummary);
  const scoredSets = withMetric.filter((draft) => draft.name.split !== 'train' && draft.set !== '');
  const scoredSetCount = new Set(scoredSets.map(({ set }) => set)).size;
  const open = bare.filter(isOpen);
  for (const alike of bucketsOf(open, isHeldOut).values()) {
    const sure = alike.filter(isSure);
    const isUnprefixed = !isHeldOut(alike[0]);
    const areSets =
      // One familiar word, such as "noise", proves little in a log whose scores name their metric.
      (sure.length > 0 &&
        (scoredSetCount === 0 || sure.length > 1 || sure.some((draft) => chosen.has(draft)))) ||
      (isUnprefixed && scoredSetCount === 0 && open.some((draft) => draft.name.words.length === 0)) ||
      (!isUnprefixed && (hasAverage || (scoredSetCount === 0 && alike.length > 2))) ||
      (isUnprefixed && isTable && withMetric.length === 0) ||
      (isTable &&
        scoredSetCount === 1 &&
        alike.length > 2 &&
        scoredSets.some(({ name }) => isRecognised(name)));
    const isPlainSet = (draft: Draft): boolean =>
      isSure(draft) && (!isUnprefixed || draft.name.marker !== null);
    if (!areSets)
      ruleOut(
        alike.filter((draft) => !isPlainSet(draft)),
        'Its name shows no test set or metric.',
      );
  }
}

/** `eval_average_f1` sums up the sets beside it, while `val_mean_iou` on its own is the set's score. */
function ruleOutAverages(drafts: readonly Draft[]): void {
  const members = drafts.filter(({ isSummary, name }) => !isSummary && name.words.length > 0);
  const byWord = new Map<string, Draft[]>();
  for (const member of members) {
    for (const word of member.name.words) {
      const holders = byWord.get(word);
      if (holders) holders.push(member);
      else byWord.set(word, [member]);
    }
  }
  const summaries = drafts.filter((draft) => {
    if (!draft.isSummary) return false;
    const { words, split, marker } = draft.name;
    const kind = kindOf(draft).replace(/ ?\b(worst(case)?|median|combined|aggregate|averaged)\b ?/, '');
    const within = marker === 'ood' && words.length === 1 ? [] : words;
    // Looking only among the keys with its rarest word keeps thousands of averages quick.
    const [holders = members] = within
      .map((word) => byWord.get(word) ?? [])
      .sort((a, b) => a.length - b.length);
    const covers = (member: Draft): boolean =>
      (split === null || member.name.split === split) &&
      [kind, UNNAMED_METRIC].includes(kindOf(member)) &&
      within.every((word) => member.name.words.includes(word));
    const first = holders.find(covers);
    return holders.some((member) => member.set !== first?.set && covers(member));
  });
  ruleOut(summaries, 'An average over sets, not a test set.');
}

/** A loss with no split and no other sign of a set, such as `style_loss`, is a term of the training loss. */
function markLossTerms(drafts: readonly Draft[], chosen: ReadonlySet<Draft>): void {
  const isLoss = (draft: Draft): boolean => /loss/.test(kindOf(draft));
  const named = drafts.filter(({ name }) => name.split === null && name.words.length > 0);
  const setsWithScores = new Set(named.filter((draft) => !isLoss(draft)).map(({ set }) => set));
  const losses = named.filter(
    (draft) => isLoss(draft) && !draft.isDescribed && !setsWithScores.has(draft.set),
  );
  // `adv_loss` and `noise_loss` are common terms, so it takes a marker or benchmarks to show that losses are named by set.
  const areSets =
    losses.some((draft) => chosen.has(draft) || draft.name.marker === 'ood') ||
    2 * losses.filter(({ name }) => isBenchmark(name.words)).length >= losses.length;
  for (const draft of losses) draft.isPart = !areSets && !isBenchmark(draft.name.words);
}

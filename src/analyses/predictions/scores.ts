import { bucketsOf } from '../../buckets';
import { memo } from '../../memo';
import { calibrationOf, classScores, otherOrder, thresholdedConfidence } from '../../stats/predictions';
import { extent, mean, sum } from '../../stats/vectors';
import { atStep, BLANK, isOfKey, type ClassTally, type ExampleSet } from '../../study/examples';
import { testedIn, type KeyInfo, type StudyRun } from '../../study/study';
import { percent } from '../../text/numbers';
import { listOf, quoted, sentences } from '../../text/phrases';

export type ClassResult = Omit<ReturnType<typeof classScores>['classes'][number], 'index'> & { name: string };

/** One run's predictions on one set: the JSON's fields, and the tally. docs/predictions.md defines the scores. */
export interface SetPredictions {
  set: string;
  role: KeyInfo['role'] | null;
  step: number | null;
  file: string;
  tally: ClassTally;
  examples: number;
  labelled: number;
  /** Labelled examples with no prediction. They count as wrong. */
  blanks: number;
  accuracy: number | null;
  accuracyCi: [number, number] | null;
  macroRecall: number | null;
  balancedAccuracy: number | null;
  majority: number | null;
  /** Whether large classes lift accuracy well above the mean recall. */
  imbalanceFlatters: boolean;
  meanConfidence: number | null;
  calibrationError: number | null;
  calibrationFloor: number | null;
  atc: number | null;
  /** A sentence, if the labels and the predictions use different classes. */
  mismatch: string | null;
  /** Why some of these numbers are null. */
  reason?: string;
  classes: ClassResult[];
}

/** Accuracy has to exceed the mean recall by this much, and lie beyond its interval. */
const FLATTERING_GAP = 0.05;
/** Below this share of the examples, a class that never meets its like is a rare one, not a foreign one. */
const TELLING_SHARE = 0.1;

/** The latest predictions on each set. */
export function latestPredictions({ log }: StudyRun): ExampleSet[] {
  const all = log.examples?.filter(({ holdsClasses }) => holdsClasses) ?? [];
  return [...bucketsOf(all, ({ set, file }) => set || file).values()].flatMap((steps) => atStep(steps) ?? []);
}

/** The run's keys for a set, those that it is compared on first. */
export function keysFor({ keys, comparison }: StudyRun, set: string): KeyInfo[] {
  return [...testedIn(comparison), ...keys].filter((info) => isOfKey({ set }, info));
}

/**
 * True when no label is ever a prediction, as with names against numbers. A model can also be wrong on all of a
 * set that has one class, so there the two must differ in kind.
 */
function shareNoClass(classes: readonly ClassResult[]): boolean {
  if (classes.some(({ support, predicted }) => support > 0 && predicted > 0)) return false;
  const labels = classes.filter(({ support }) => support > 0);
  return labels.length > 1 || new Set(classes.map(({ name }) => /^-?\d+$/.test(name))).size > 1;
}

/** What one file tells by itself. */
function scoreSet(run: StudyRun, { set, step, file }: ExampleSet, tally: ClassTally): SetPredictions {
  const { examples, classes: names, confusion, confidence } = tally;
  const role = keysFor(run, set).at(0)?.role ?? run.sets.get(set)?.role ?? null;
  const unscored = {
    ...{ set, role, step, file, tally, examples, labelled: 0, blanks: 0, accuracy: null, accuracyCi: null },
    ...{ macroRecall: null, balancedAccuracy: null, majority: null, imbalanceFlatters: false },
    ...{ meanConfidence: confidence?.mean ?? null, calibrationError: null, calibrationFloor: null },
    ...{ atc: null, mismatch: null },
  };
  if (confusion.counts.length === 0) return { ...unscored, classes: [], reason: 'The set has no labels.' };

  const { balancedCi, classes: byIndex, ...scores } = classScores(confusion, names.length);
  const { labelled, accuracy, balancedAccuracy } = scores;
  const all = byIndex.map(({ index, ...figures }) => ({ name: names[index], ...figures }));
  const blanks = all.find(({ name }) => name === BLANK)?.predicted ?? 0;
  const inOrder = new Intl.Collator('en', { numeric: true }).compare;
  const classes = all.filter(({ name }) => name !== BLANK).sort((a, b) => inOrder(a.name, b.name));
  const reason = 'The labels and the predictions share no class.';
  if (blanks < labelled && shareNoClass(classes)) return { ...unscored, labelled, blanks, classes, reason };
  return {
    ...{ ...unscored, ...scores, blanks, classes },
    macroRecall: mean(classes.map(({ recall }) => recall)),
    majority: extent(classes.map(({ support }) => support))[1] / labelled,
    imbalanceFlatters: accuracy - balancedAccuracy >= FLATTERING_GAP && accuracy > balancedCi[1],
    ...(confidence?.bins.length ? calibrationOf(confidence.bins) : {}),
  };
}

/** Says so when a set's labels are not the classes that the model knows. `inDomain` holds those, where known. */
function mismatchOf(
  { set, classes, labelled, blanks, accuracy, tally }: SetPredictions,
  inDomain?: SetPredictions,
): string | null {
  if (labelled === blanks) return null;
  const names = (some: ClassResult[]): string => listOf(some.map(({ name }) => quoted(name)));
  const unpredicted = classes.filter(({ predicted }) => predicted === 0);
  const unlabelled = classes.filter(({ support }) => support === 0);
  if (shareNoClass(classes))
    return `On ${set}, the labels (${names(unpredicted)}) and the predictions (${names(unlabelled)}) share no class, so no score is given.`;

  const order = otherOrder(tally.confusion);
  if (order) {
    const nameOf = (at: number): string => quoted(tally.classes[at]);
    const swaps = order.swaps.map(({ label, answer }) => `${nameOf(label)} as ${nameOf(answer)}`);
    return `On ${set}, the classes seem to be in another order: the model mostly predicts ${listOf(swaps.sort())}. Matched so, it would get ${percent(order.accuracy)} right, not ${percent(accuracy)}.`;
  }
  const known = new Set(inDomain?.classes.map(({ name }) => name));
  const foreign = unpredicted.filter(({ name }) => !known.has(name));
  const share = sum(foreign.map(({ support }) => support)) / labelled;
  const astray = sum(unlabelled.map(({ predicted }) => predicted)) / (labelled - blanks);
  if (share < TELLING_SHARE) return null;
  const never = `On ${set}, ${percent(share)} of the examples have a label that the model never predicts (${names(foreign)})`;
  if (astray >= TELLING_SHARE)
    return `${never}, and ${percent(astray)} get a class that is no label there (${names(unlabelled)}).`;
  return inDomain && inDomain.set !== set ? `${never} and that ${inDomain.set} does not have.` : null;
}

/** The estimate, or why there is none. */
function atcOf(target: SetPredictions, source?: SetPredictions): number | string {
  const [from, to] = [source, target].map((each) => each?.tally.confidence?.quantiles);
  if (!to) return 'The file has no usable confidences.';
  if (target === source) return "ATC's threshold is set on this set.";
  if (!source || !from || source.labelled < source.examples)
    return 'ATC needs predictions on an in-domain set, with a label and a confidence for every example.';
  if (source.blanks + target.blanks > 0) return 'ATC needs a prediction for every example.';
  if (source.step !== target.step) return `ATC needs predictions on ${source.set} from the same checkpoint.`;
  const estimate = thresholdedConfidence(from, Number(source.accuracy), to);
  return estimate ?? `ATC finds no threshold, as too many confidences on ${source.set} are equal.`;
}

/** The in-domain set comes first. The predictions must have been read. */
export const setsOf = memo((run: StudyRun): SetPredictions[] => {
  const all = latestPredictions(run).flatMap((each) => (each.tally ? scoreSet(run, each, each.tally) : []));
  const source = all.find(({ role, accuracy }) => role === 'in-domain' && accuracy !== null);
  return [...new Set([source ?? [], all].flat())].map((set) => {
    const estimate = atcOf(set, source);
    const [atc, lack] = typeof estimate === 'number' ? [estimate] : [null, estimate];
    return {
      ...set,
      atc,
      mismatch: mismatchOf(set, source),
      reason: sentences(set.reason, lack) || undefined,
    };
  });
});

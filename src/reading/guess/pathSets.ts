/**
 * Where in their paths like files name their sets. Files of one frame differ in one name, and that is as likely a
 * model's, so it takes one of the signs in `SIGNS`.
 */

import { isMadeAsShift, BENCHMARKS, squashed } from '../../benchmarks/catalogue';
import { bucketsOf } from '../../buckets';
import { commonFolder } from '../../logs/paths';
import { plainWordsOf } from '../../text/words';
import { hasCorruptionWord } from '../keys/setNames';
import * as words from '../lexicon/columns';
import { DOMAIN_NAME } from '../lexicon/siblings';
import { candidatesOf, type Candidate } from './cuts';
import { ofTheSameRows, type Outline } from './outline';
import {
  areMostly,
  differAsModels,
  isModelName,
  isSetName,
  isTask,
  knowsSetsAmong,
  mayBeSets,
} from './siblings';

/** Takes each file's candidates, the nearest first, and gives those that it shows to be sets. */
type Sign = (files: readonly Candidate[][]) => Candidate[];

/** Trainers give this name to a folder that holds one model's weights. */
const OF_ONE_MODEL = /\/(checkpoint|ckpt|global_?step)[-_]?\d+\/([^/]+\/)?[^/]+$/i;
/** These are sets even with other metrics than the in-domain one has. */
const SPLIT = /^(train(ing)?|test|ood)(_|\d|$)/i;
const GRIDS_TRIED = 20;

const framesOf = (all: readonly Candidate[]): Map<string, Candidate[]> =>
  bucketsOf(all, ({ frame }) => frame);
const namesIn = (frame: readonly Candidate[]): string[] => [...new Set(frame.map(({ cut }) => cut.middle))];

/** One name can only be a set's, as `val` can, so those beside it are sets too. */
const byAnchor: Sign = (all) => {
  const sure = all.map((own) => own.filter(({ needsVote }) => !needsVote));
  const files = sure.map((own) => [...bucketsOf(own, ({ segment }) => segment).values()]);
  // The longest, so that `id_val` is one name and not the `val` of a run "id".
  const longest = files.flat().flatMap((cuts) => cuts.findLast(({ isAnchor }) => isAnchor) ?? []);
  const anchors = new Map(longest.map(({ frame, outline }) => [frame, outline.metrics]));
  const isAlike = ({ outline, cut, frame }: Candidate): boolean =>
    (anchors.get(frame) ?? []).some((metric) => outline.metrics.includes(metric) || SPLIT.test(cut.middle));
  const members = files.map((segments) => segments.map((cuts) => cuts.filter(isAlike)));
  const counted = framesOf(members.flat().flatMap((cuts) => cuts.slice(0, 1)));
  const varying = new Set([...counted].flatMap(([frame, alike]) => (namesIn(alike).length > 1 ? frame : [])));
  return members.flatMap((segments) => segments.flat().find(({ frame }) => varying.has(frame)) ?? []);
};

/** In a checkpoint's own folder, a name can't be another model's. */
const byCheckpoint: Sign = (files) =>
  files.flatMap((all) => {
    const whole = all.find(({ cut }) => cut.named.length === 0);
    if (!whole?.outline.mayBeCheckpoint) return [];
    const folder = whole.outline.file.search(OF_ONE_MODEL);
    const isName = !words.WAY_OF_SCORING.test(whole.cut.middle) && !/^[\d_-]+$/.test(whole.cut.middle);
    return isName && folder >= 0 && whole.segment.start > folder + 1 ? whole : [];
  });

function isTrainedOn(name: string): boolean {
  const benchmark = BENCHMARKS.find(name);
  return (
    DOMAIN_NAME.test(squashed(name)) ||
    (benchmark?.task === 'image classification' && !isMadeAsShift(benchmark))
  );
}

/**
 * Most of the names are known as sets, as `gsm8k` and `mmlu` are, or are what the files say their sets are. A training's
 * folder may be named for its data, so only evaluations and agents' tasks count.
 */
const byKnownNames: Sign = (files) => {
  const tasks = namesIn(files.flat()).filter(isTask);
  const hasTasks = new Set(tasks.map((name) => plainWordsOf(name).find((word) => word !== 'dmc'))).size > 1;
  const evaluations = files
    .map((own) =>
      own[0].outline.mayTrain && !/eval|test/i.test(own[0].segment.text)
        ? own.filter(({ cut }) => hasTasks && isTask(cut.middle))
        : own,
    )
    .filter(({ length }) => length > 0);
  const isKnown = ({ cut, outline }: Candidate, isSet = isSetName): boolean =>
    isSet(cut.middle) || squashed(outline.ownSet ?? '\0') === squashed(cut.middle);
  const frames = [...framesOf(evaluations.flat())].flatMap(([frame, alike]) => {
    const names = namesIn(alike);
    const isSet = knowsSetsAmong(names);
    const known = new Set(names.length > 1 ? namesIn(alike.filter((each) => isKnown(each, isSet))) : []);
    // `hopper_seed0` and `Hopper-v4_1` are runs on a task.
    const isRun = (name: string): boolean =>
      isModelName(name) || /seed/i.test(name) || (isTask(name) && /_[a-z]*[\d.]+$/i.test(name));
    const areSets = areMostly(names, (name) => known.has(name)) && !names.some(isRun);
    return areSets ? { frame, names, known: [...known] } : [];
  });
  // A lone `mnist/` beside `svhn/` is two trainings. Several models on each make a table.
  const isTable = frames.length > 1 && 2 * frames.flatMap(({ names }) => names).length > evaluations.length;
  const sure = frames.filter(({ known }) => isTable || !known.every(isTrainedOn));
  const votes = new Map(sure.map(({ frame, names, known }) => [frame, known.length - 1 / names.length]));
  // Models may be named for the data or the noise that they were trained on.
  const isAssumed = sure.some(({ known }) =>
    known.every((name) => isTrainedOn(name) || !(words.isKnownSet(name) || isTask(name))),
  );
  const elected = new Set(sure.flatMap(({ names }) => names));
  return evaluations.flatMap((own) => {
    const most = Math.max(...own.map(({ frame }) => votes.get(frame) ?? 0));
    // A model that has one of the sets only has no frame to vote in.
    const chosen =
      own.find(({ frame }) => votes.get(frame) === most) ??
      own.findLast((each) => elected.has(each.cut.middle) && isKnown(each));
    return chosen ? { ...joined(chosen), isAssumed } : [];
  });
};

/** No list knows the names, but the same come again under several known models, or each has a table of the same models. */
const byLayout: Sign = (files) => {
  const evaluations = files.filter(([first]) => first.outline.isOneEvaluation);
  // The largest first, and of equal ones the nearest and shortest cut.
  const frames = [...framesOf(evaluations.flat()).values()]
    .map((frame) => ofTheSameRows(frame, ({ outline }) => outline))
    .filter((frame) => frame.length > 1 && mayBeSets(frame.map(({ cut }) => cut.middle)))
    .sort((a, b) => b.length - a.length);
  const chosen = new Map<Outline, Candidate>();
  for (const first of frames.slice(0, GRIDS_TRIED)) {
    const [{ outline, cut }] = first;
    const names = new Set(namesIn(first));
    const isNew = (each: Candidate): boolean => names.has(each.cut.middle) && !chosen.has(each.outline);
    const grid = frames.filter((frame) => 3 * frame.filter(isNew).length > 2 * frame.length);
    if (!grid.includes(first)) continue;
    const members = grid.flat();
    const place = commonFolder(members.map((each) => each.outline.file));
    const alike = evaluations.filter(
      ([each]) => each.outline.kind === outline.kind && each.outline.file.startsWith(place),
    );
    // Tables such as `harbor-0.csv` and `harbor-42.csv` are more likely seeds of one set.
    const stems = new Set([...names].map((name) => name.replace(/[-_]\d+$/, '')));
    const isGrid = outline.isTable
      ? cut.named.length === 0 && stems.size === names.size
      : differAsModels(grid.map(([{ frame }]) => frame));
    if (!isGrid || 2 * members.length <= alike.length) continue;
    for (const each of members)
      if (!chosen.has(each.outline)) chosen.set(each.outline, { ...joined(each), isAssumed: true });
  }
  return [...chosen.values()];
};

/** Words that follow one another keep their punctuation, as in `ResNet-50`. */
function joined(candidate: Candidate): Candidate {
  const spans = candidate.cut.named;
  const starts = spans.filter(([start], at) => spans[at - 1]?.[1] !== start - 1);
  const ends = spans.filter(([, end], at) => spans[at + 1]?.[0] !== end + 1);
  const named = starts.map(([start], at): [number, number] => [start, ends[at][1]]);
  return { ...candidate, cut: { ...candidate.cut, named } };
}

/** The surest first. */
const SIGNS = [byAnchor, byCheckpoint, byKnownNames, byLayout];

/** Of the files that have their set in their path, where it stands. */
export function findSets(outlines: readonly Outline[]): Map<Outline, Candidate> {
  const files = outlines
    .map((outline) => (outline.metrics.length > 0 ? candidatesOf(outline) : []))
    .map((own) => own.filter(({ cut, outline }) => (outline.setInKeys ?? cut.middle) === cut.middle))
    .filter(({ length }) => length > 0);
  // Trainings are as often named for their augmentation or their pre-training, so only data sets count for them.
  const frames = framesOf(files.flat());
  const isData = ({ cut: { middle }, segment }: Candidate): boolean =>
    middle === segment.text && isSetName(middle) && !hasCorruptionWord(plainWordsOf(middle));
  const found = bucketsOf(
    SIGNS.flatMap((sign) => sign(files)),
    ({ outline }) => outline,
  );
  return new Map(
    [...found].flatMap(([outline, [surest]]) => {
      if (!outline.hasSplits) return [[outline, surest]];
      return frames.get(surest.frame)?.every(isData) ? [[outline, { ...surest, isAssumed: true }]] : [];
    }),
  );
}

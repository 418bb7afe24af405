/** Where in their paths like files name their sets. */

import { isMadeAsShift, BENCHMARKS, squashed } from '../../benchmarks/catalogue';
import { bucketsOf } from '../../buckets';
import { commonFolder } from '../../logs/paths';
import { plainWordsOf } from '../../text/words';
import { hasCorruptionWord } from '../keys/setNames';
import * as words from '../lexicon/columns';
import { namesBenchmark } from '../lexicon/sets';
import { DOMAIN_NAME } from '../lexicon/siblings';
import type { Outline, Segment } from './outline';
import {
  areMostly,
  differAsModels,
  isModelName,
  isSetName,
  isTask,
  knowsSetsAmong,
  mayBeSets,
} from './siblings';

/** Trainers give this name to a folder that holds one model's weights. */
const OF_ONE_MODEL = /\/(checkpoint|ckpt|global_?step)[-_]?\d+\/([^/]+\/)?[^/]+$/i;
const IN_DOMAIN = /^(((id|iid)_)?(val|valid|validation|holdout)(_id)?|id_test|test_id|iid|in_?domain)$/;
/** As in `hans/bert/seed1/results.json`. */
const FOLDERS_SEARCHED = 4;
const MOST_WORDS = 12;
const GRIDS_TRIED = 20;

/** A name cut in three, as `eval_` + `sketch` + ``. The files of one run differ only in the middle. */
export interface Cut {
  start: number;
  end: number;
  middle: string;
  /** Where the other words lie that may name a run. */
  named: [number, number][];
  /** Why the middle is surely a set: a known shift needs another benchmark beside it. */
  anchor?: 'in-domain' | 'on' | 'shift';
}

/** Every way to cut a name between words, the shortest middle first. A checkpoint's count is given as `#`. */
function cutsOf(name: string): Cut[] {
  const spans = [...name.matchAll(/[^-_.]+/g)].map(({ 0: text, index }) => ({
    text,
    start: index,
    end: index + text.length,
  }));
  const cuts: Cut[] = [];
  for (let length = 1; length <= spans.length && spans.length <= MOST_WORDS; length++) {
    for (let first = 0; first + length <= spans.length; first++) {
      const [start, end] = [spans[first].start, spans[first + length - 1].end];
      const middle = name.slice(start, end);
      const named = spans
        .toSpliced(first, length)
        .filter(({ text }) => !words.GENERIC_WORD.test(text) && text[0] !== '#');
      const followsOn = spans[first - 1]?.text === 'on' && end === name.length;
      // In `imagenet_val` the benchmark belongs to the set.
      if (
        middle.includes('#') ||
        words.GENERIC_WORD.test(middle) ||
        (!followsOn && named.some(({ text }) => namesBenchmark(text)))
      )
        continue;
      const split = words
        .plainName(middle)
        .split('_')
        .filter((word) => !namesBenchmark(word))
        .join('_');
      // Runs go by "id" and "dev" too, so these count only with nothing but generic words beside them.
      const isInDomain = IN_DOMAIN.test(split) || (/^(id|dev)$/.test(split) && named.length === 0);
      const isShift = words.isKnownSet(middle) && isMadeAsShift(BENCHMARKS.find(middle));
      const anchor = isInDomain
        ? 'in-domain'
        : followsOn && named.length > 0
          ? 'on'
          : isShift
            ? 'shift'
            : undefined;
      cuts.push({ start, end, middle, named: named.map((span) => [span.start, span.end]), anchor });
    }
  }
  return cuts;
}

/** A place in a file's path where its set may stand. Files with one frame differ in nothing else. */
export interface Candidate {
  outline: Outline;
  segment: Segment;
  cut: Cut;
  frame: string;
  /** Folders are too often runs to be cut, unless what differs among them is known to be sets. */
  needsVote: boolean;
  /** Only the layout speaks for it. */
  isAssumed?: boolean;
}

/** Like files differ in their checkpoints and in when they were written. */
function masked({ text, count }: Segment): string {
  const hidden = (part: string): string => part.replace(/(?!^[-_.])./g, '#');
  return (count ? text.replace(count[0], hidden) : text).replace(words.TIME_STAMP, hidden);
}

/** The nearest first. Only one evaluation may have its set further up, as in `imagenet_r/vit/results.json`. */
function candidatesOf(outline: Outline, segments: readonly Segment[]): Candidate[] {
  const { folderEnd, isNamed, isOneEvaluation, mayTrain, kind } = outline;
  const own = segments.filter(({ isFolder, start, count }) =>
    isFolder ? start < folderEnd : isNamed || count,
  );
  const names = own.map(masked);
  const isTelling = (name: string): boolean =>
    name.split(/[-_.]/).some((word) => !words.GENERIC_WORD.test(word) && /^[^#]/.test(word));
  const nearest = outline.mayBeCheckpoint
    ? names.findLastIndex(isTelling)
    : names.findLastIndex((name) => /[^#]/.test(name));
  return own
    .slice(Math.max(0, nearest - FOLDERS_SEARCHED), nearest + 1)
    .reverse()
    .flatMap((segment, up) => {
      const at = nearest - up;
      if (up > 0 && !isOneEvaluation) return [];
      // Any name may stand beside known sets, but only these show that the folders are sets.
      const mayAnchor = up === 0 || words.isPlainlySet(segment.text);
      const isTraining = mayTrain && !/eval|test/i.test(segment.text);
      return cutsOf(names[at]).flatMap((cut) => {
        const isOn = isOneEvaluation && names[at].slice(0, cut.start).match(/[-_]on[-_]$/);
        const needsVote =
          up > 0
            ? cut.middle !== segment.text
            : segment.isFolder && !segment.count && !isOn && cut.named.length > 0;
        if (needsVote && !(isOneEvaluation && up === 0)) return [];
        const around = names.with(at, `${names[at].slice(0, cut.start)}\0${names[at].slice(cut.end)}`);
        const isDoubtful =
          cut.anchor === 'in-domain'
            ? segment.isFolder && cut.middle === 'dev'
            : cut.anchor === 'on'
              ? !isOn
              : isTraining;
        const frame = `${kind}${+segment.isFolder}${around.join('/').replace(/#+/g, '#')}`;
        return {
          outline,
          segment,
          cut: isDoubtful || !mayAnchor ? { ...cut, anchor: undefined } : cut,
          frame,
          needsVote,
        };
      });
    });
}

/**
 * Where the files' sets stand. It takes one that is named as the in-domain set or as a known shift: without it,
 * `photo` and `sketch` may as well be runs with these training domains.
 */
function setsAmong(files: readonly Candidate[][]): Map<Outline, Candidate> {
  const known = new Map<string, Set<string>>();
  for (const { frame, cut } of files.flat())
    if (words.isKnownSet(cut.middle))
      known.set(frame, (known.get(frame) ?? new Set<string>()).add(cut.middle));
  // The longest, so that `id_val` is one name and not the `val` of a run "id".
  const anchorsOf = (own: readonly Candidate[]): Candidate[] =>
    [...new Set(own.map(({ segment }) => segment))].flatMap(
      (segment) =>
        own.findLast((each) => each.segment === segment && each.cut.anchor && each.cut.anchor !== 'shift') ??
        own.find(
          (each) => each.segment === segment && each.cut.anchor && (known.get(each.frame)?.size ?? 0) > 1,
        ) ??
        [],
    );
  const anchors = new Map(files.flatMap(anchorsOf).map((anchor) => [anchor.frame, anchor]));
  const isAlike = ({ outline, cut, frame }: Candidate): boolean =>
    outline.metrics.some((metric) => anchors.get(frame)?.outline.metrics.includes(metric)) ||
    (anchors.has(frame) && /^(train(ing)?|test|ood)(_|\d|$)/i.test(cut.middle));
  const members = files.map((own) => {
    const mine = anchorsOf(own);
    return own.filter((each) =>
      mine.some(({ segment }) => segment === each.segment) ? mine.includes(each) : isAlike(each),
    );
  });
  const values = new Map<string, Set<string>>();
  for (const own of members)
    for (const { frame, cut } of own.filter((each, at) => each.segment !== own[at - 1]?.segment))
      values.set(frame, (values.get(frame) ?? new Set<string>()).add(cut.middle));
  // In a checkpoint's own folder, a name can't be another model's.
  const ofOneModel = (own: readonly Candidate[]): Candidate | undefined => {
    const { outline, segment } = own[0] ?? {};
    if (
      !outline?.mayBeCheckpoint ||
      segment.start <= outline.file.search(OF_ONE_MODEL) + 1 ||
      !OF_ONE_MODEL.test(outline.file)
    )
      return undefined;
    const whole = own.find((each) => each.segment === segment && each.cut.named.length === 0);
    return whole && !words.WAY_OF_SCORING.test(whole.cut.middle) && !/^[\d_-]+$/.test(whole.cut.middle)
      ? whole
      : undefined;
  };
  const chosen = members.flatMap(
    (own, at) => own.find(({ frame }) => (values.get(frame)?.size ?? 0) > 1) ?? ofOneModel(files[at]) ?? [],
  );
  return new Map(chosen.map((candidate) => [candidate.outline, candidate]));
}

function isTrainedOn(name: string): boolean {
  const benchmark = BENCHMARKS.find(name);
  return (
    DOMAIN_NAME.test(squashed(name)) ||
    (benchmark?.task === 'image classification' && !isMadeAsShift(benchmark))
  );
}

/**
 * The same where most of the names that differ are known as sets, as `gsm8k` and `mmlu` are, or are what the files
 * say their sets are. A training's folder may be named for its data, so only evaluations count.
 */
function setsByVote(files: readonly Candidate[][]): Map<Outline, Candidate> {
  const evaluations = files.filter(([first]) => first && !first.outline.mayTrain);
  const isKnown = ({ cut, outline }: Candidate, isSet = isSetName): boolean =>
    isSet(cut.middle) || squashed(outline.ownSet ?? '\0') === squashed(cut.middle);
  const frames = [...bucketsOf(evaluations.flat(), ({ frame }) => frame)].flatMap(([frame, alike]) => {
    const names = [...new Set(alike.map(({ cut }) => cut.middle))];
    const isSet = knowsSetsAmong(names);
    const known = new Set(
      names.length > 1 ? alike.filter((each) => isKnown(each, isSet)).map(({ cut }) => cut.middle) : [],
    );
    const areSets =
      areMostly(names, (name) => known.has(name)) &&
      !names.some((name) => isModelName(name) || /seed/i.test(name));
    return areSets ? { frame, names, known: [...known] } : [];
  });
  // A lone `mnist/` beside `svhn/` is two trainings. Several models on each make a table.
  const isTable = frames.length > 1 && 2 * frames.flatMap(({ names }) => names).length > evaluations.length;
  const sure = frames.filter(({ known }) => isTable || !known.every(isTrainedOn));
  const votes = new Map(sure.map(({ frame, names, known }) => [frame, known.length - 1 / names.length]));
  // Models may be named for the data or the noise that they were trained on.
  const mayBeTrainings = sure.some(({ known }) =>
    known.every((name) => isTrainedOn(name) || !(words.isKnownSet(name) || isTask(name))),
  );
  const elected = new Set(sure.flatMap(({ names }) => names));
  const chosen = evaluations.flatMap((own) => {
    const most = Math.max(...own.map(({ frame }) => votes.get(frame) ?? 0));
    // A model that has one of the sets only has no frame to vote in.
    return most > 0
      ? (own.find(({ frame }) => votes.get(frame) === most) ?? [])
      : (own.findLast((each) => elected.has(each.cut.middle) && isKnown(each)) ?? []);
  });
  return new Map(chosen.map((each) => [each.outline, { ...joined(each), isAssumed: mayBeTrainings }]));
}

/**
 * Where no list knows the names: the same ones come again under each of several known models, or each has a table of
 * the same models.
 */
function setsByLayout(files: readonly Candidate[][]): Map<Outline, Candidate> {
  const evaluations = files.filter(([first]) => first?.outline.isOneEvaluation);
  // The largest first, and of equal ones the nearest and shortest cut.
  const frames = [
    ...bucketsOf(evaluations.flat(), ({ frame, outline }) => `${frame}\0${outline.rows}`).values(),
  ]
    .filter((frame) => frame.length > 1 && mayBeSets(frame.map(({ cut }) => cut.middle)))
    .sort((a, b) => b.length - a.length);
  const chosen = new Map<Outline, Candidate>();
  for (const first of frames.slice(0, GRIDS_TRIED)) {
    const [{ outline, cut }] = first;
    const names = new Set(first.map((each) => each.cut.middle));
    const isLike = (frame: Candidate[]): boolean =>
      3 * frame.filter((each) => names.has(each.cut.middle) && !chosen.has(each.outline)).length >
      2 * frame.length;
    const grid = frames.filter(isLike);
    if (!grid.includes(first)) continue;
    const members = grid.flat();
    const place = commonFolder(members.map((each) => each.outline.file));
    const alike = evaluations.filter(
      ([each]) => each.outline.kind === outline.kind && each.outline.file.startsWith(place),
    );
    const isGrid = outline.isTable
      ? cut.named.length === 0
      : differAsModels(grid.map(([{ frame }]) => frame));
    if (!isGrid || 2 * members.length <= alike.length) continue;
    for (const each of members)
      if (!chosen.has(each.outline)) chosen.set(each.outline, { ...joined(each), isAssumed: true });
  }
  return chosen;
}

/** Words that follow one another keep their punctuation, as in `ResNet-50`. */
function joined(candidate: Candidate): Candidate {
  const spans = candidate.cut.named;
  const starts = spans.filter(([start], at) => spans[at - 1]?.[1] !== start - 1);
  const ends = spans.filter(([, end], at) => spans[at + 1]?.[0] !== end + 1);
  const named = starts.map(([start], at): [number, number] => [start, ends[at][1]]);
  return { ...candidate, cut: { ...candidate.cut, named } };
}

/** Of the files that have their set in their path, where it stands. */
export function findSets(
  outlines: readonly Outline[],
  segments: readonly Segment[][],
): Map<Outline, Candidate> {
  const all = outlines.map((outline, at) =>
    outline.metrics.length > 0 ? candidatesOf(outline, segments[at]) : [],
  );
  const candidates = all.filter(([first]) => first?.outline.setInKeys === undefined);
  const repeated = all.flatMap(
    (own) => own.find(({ cut, outline }) => cut.middle === outline.setInKeys) ?? [],
  );
  const found = new Map([
    ...(repeated.length > 1 ? repeated : []).map((each) => [each.outline, joined(each)] as const),
    ...setsByLayout(candidates),
    ...setsByVote(candidates),
    ...setsAmong(candidates.map((own) => own.filter(({ needsVote }) => !needsVote))),
  ]);
  // Trainings are as often named for their augmentation or their pre-training, so only data sets count for them.
  const frames = bucketsOf(all.flat(), ({ frame }) => frame);
  const isData = ({ cut: { middle }, segment }: Candidate): boolean =>
    middle === segment.text && isSetName(middle) && !hasCorruptionWord(plainWordsOf(middle));
  for (const [outline, each] of [...found].filter(([{ hasSplits }]) => hasSplits))
    if (frames.get(each.frame)?.every(isData)) found.set(outline, { ...each, isAssumed: true });
    else found.delete(outline);
  return found;
}

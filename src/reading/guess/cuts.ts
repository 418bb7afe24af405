/** The places in a file's path where its set may stand. */

import { isMadeAsShift, BENCHMARKS } from '../../benchmarks/catalogue';
import * as words from '../lexicon/columns';
import { namesBenchmark } from '../lexicon/sets';
import { segmentsOf, type Outline, type Segment } from './outline';

const IN_DOMAIN = /^(((id|iid)_)?(val|valid|validation|holdout)(_id)?|id_test|test_id|iid|in_?domain)$/;
/** As in `hans/bert/seed1/results.json`. */
const FOLDERS_SEARCHED = 4;
const MOST_WORDS = 12;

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
  /** It may as well name a model. */
  isAssumed?: boolean;
}

/** Like files differ in their checkpoints and in when they were written. */
function masked({ text, count }: Segment): string {
  const hidden = (part: string): string => part.replace(/(?!^[-_.])./g, '#');
  return (count ? text.replace(count[0], hidden) : text).replace(words.TIME_STAMP, hidden);
}

/** The nearest first. Only one evaluation may have its set further up, as in `imagenet_r/vit/results.json`. */
export function candidatesOf(outline: Outline): Candidate[] {
  const { folderEnd, isNamed, isOneEvaluation, mayTrain, kind } = outline;
  const own = segmentsOf(outline.file, outline.mayBeCheckpoint).filter(({ isFolder, start, count }) =>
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

/** The places in a file's path where its set may stand. */

import * as words from '../lexicon/columns';
import { namesBenchmark } from '../lexicon/sets';
import { segmentsOf, type Outline, type Segment } from './outline';
import { isTask } from './siblings';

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
  /** As in `bert-on-squad`. */
  followsOn: boolean;
}

const isTelling = (word: string): boolean => /^[^#]/.test(word) && !words.GENERIC_WORD.test(word);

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
      const named = spans.toSpliced(first, length).filter(({ text }) => isTelling(text));
      const followsOn = spans[first - 1]?.text === 'on' && end === name.length;
      // In `imagenet_val` the benchmark belongs to the set.
      if (
        middle.includes('#') ||
        words.GENERIC_WORD.test(middle) ||
        (!followsOn && named.some(({ text }) => namesBenchmark(text)))
      )
        continue;
      cuts.push({ start, end, middle, named: named.map((span) => [span.start, span.end]), followsOn });
    }
  }
  return cuts;
}

function namesInDomain({ middle, named }: Cut, { isFolder }: Segment): boolean {
  const split = words
    .plainName(middle)
    .split('_')
    .filter((word) => !namesBenchmark(word))
    .join('_');
  // Runs go by "id" and "dev" too, so these count only with nothing but generic words beside them.
  return IN_DOMAIN.test(split) || (named.length === 0 && (split === 'id' || (split === 'dev' && !isFolder)));
}

/** A place in a file's path where its set may stand. Files with one frame differ in nothing else. */
export interface Candidate {
  outline: Outline;
  segment: Segment;
  cut: Cut;
  frame: string;
  /** Its middle can only be a set. */
  isAnchor: boolean;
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

/** The nearest first. Only one evaluation or an agent may have its set further up, as in `imagenet_r/vit/results.json`. */
export function candidatesOf(outline: Outline): Candidate[] {
  const { folderEnd, isNamed, isOneEvaluation, kind } = outline;
  const own = segmentsOf(outline.file, outline.mayBeCheckpoint).filter(({ isFolder, start }) =>
    isFolder ? start < folderEnd : isNamed,
  );
  const names = own.map(masked);
  const nearest = names.findLastIndex((name) => name.split(/[-_.]/).some(isTelling));
  return own
    .slice(Math.max(0, nearest - FOLDERS_SEARCHED), nearest + 1)
    .reverse()
    .flatMap((segment, up) => {
      if (up > 0 && !isOneEvaluation && !isTask(segment.text)) return [];
      const at = nearest - up;
      const cuts = cutsOf(names[at]).filter(({ middle }) => up === 0 || middle === segment.text);
      return cuts.flatMap((cut) => {
        const isOn = isOneEvaluation && cut.followsOn && cut.named.length > 0;
        const needsVote = segment.isFolder && !segment.count && !isOn && cut.named.length > 0;
        if (needsVote && !isOneEvaluation) return [];
        const around = names.with(at, `${names[at].slice(0, cut.start)}\0${names[at].slice(cut.end)}`);
        const frame = `${kind}${+segment.isFolder}${around.join('/').replace(/#+/g, '#')}`;
        return { outline, segment, cut, frame, isAnchor: isOn || namesInDomain(cut, segment), needsVote };
      });
    });
}

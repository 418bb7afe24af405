import { pairedDifference, type Variance } from '../../stats/meanDifference';
import { subtract, sum } from '../../stats/vectors';
import {
  atStep,
  idsOf,
  isOfKey,
  meanScore,
  need,
  scoresOfKey,
  unplacedIn,
  type Examples,
  type ExampleSet,
} from '../../study/examples';
import { type ScoreColumn, signOf } from '../../study/scores/columns';
import type { KeyInfo, StudyRun } from '../../study/study';
import { count } from '../../text/phrases';
import type { Sample } from './samples';

/** One run's examples of one set, with their scores on the column's scale. */
export interface ScoredSet {
  source: ExampleSet;
  examples: Examples;
  scores: Float64Array;
  /** Its share of the cell's score. */
  weight: number;
}

/** The questions of one set that every run of two models was scored on. */
export interface Matched {
  /** The set of each side's first run, and where each question lies in it. */
  sides: { set: ScoredSet; positions: Int32Array; scores: Float64Array }[];
  /** How many questions some run lacks, and how many differ from run to run under one id. */
  missing: number;
  changed: number;
}

export interface Pairing extends Variance {
  /** Over the questions that match, on the column's scale. */
  difference: number;
  examples: number;
  unmatched: number;
}

/** Labels agree by chance, so a few that differ show a shuffled set. A question's own hash shows more. */
const MOST_CHANGED = { labels: 0.02, questions: 0.5 };

/** The files behind a run's score: the set's own, or one for each member of its family. */
export function sourcesOf(run: StudyRun, info: KeyInfo, step: number): ExampleSet[] {
  const all =
    run.log.examples?.filter(
      ({ isUnread, examples, holdsClasses }) =>
        (isUnread ?? examples) && (!holdsClasses || info.kind === 'acc'),
    ) ?? [];
  const ofKey = (key: KeyInfo): ExampleSet | [] =>
    atStep(
      all.filter((each) => isOfKey(each, key)),
      step,
    ) ?? [];
  const own = [info].flatMap(ofKey);
  if (own.length > 0 || all.length === 0) return own;
  const members = run.keys.filter(
    ({ families, metric }) => metric === info.metric && families?.includes(info.set),
  );
  return [...new Set(members.flatMap(ofKey))];
}

/** Has the files read that comparing these samples with one another takes. */
export function needExamples(columns: readonly (readonly Sample[])[]): void {
  const mayPair = ({ runs, sources }: Sample): boolean =>
    runs.every((run, at) => sources?.[at].length || unplacedIn(run).length);
  const samples = columns
    .map((each) => each.filter(mayPair))
    .flatMap((each) => (each.length > 1 ? each : []));
  need(samples.flatMap(({ runs, sources = [] }) => [...sources.flat(), ...runs.flatMap(unplacedIn)]));
}

function scoresIn(
  { examples, holdsClasses, key }: ExampleSet,
  { info, fullScale }: ScoreColumn,
): Float64Array | undefined {
  const scores = examples?.scores;
  if (key !== undefined) return scores?.get('');
  if (!holdsClasses) return examples && scoresOfKey(examples, info);
  const right = fullScale ? scores?.get('accuracy') : undefined;
  return right?.map((share) => (signOf(info) > 0 ? share : 1 - share));
}

/** Examples count only if they give the logged score, which shows that they are of its checkpoint and metric. */
function scoredSets(
  sources: readonly ExampleSet[],
  column: ScoreColumn,
  logged: number,
): ScoredSet[] | string {
  const sets = sources.flatMap((source) => {
    const scores = scoresIn(source, column);
    return scores && source.examples ? { source, examples: source.examples, scores } : [];
  });
  if (sets.length === 0) return '';
  const means = sets.map(({ scores }) => meanScore(scores));
  const unit = column.fullScale ?? Math.abs(logged);
  // Logs round their scores, some to whole percentages.
  const isLogged = (score: number): boolean =>
    Math.abs(score - logged) <= unit / 1000 ||
    (column.fullScale !== null && Math.abs(Math.round((100 * score) / unit) - (100 * logged) / unit) < 1e-4);
  // A family's score weighs its members by their sizes, or alike.
  for (const sizes of [sets.map(({ scores }) => scores.length), sets.map(() => 1)])
    for (const factor of [1, 100, 0.01]) {
      const weights = sizes.map((size) => size / sum(sizes));
      if (isLogged(factor * sum(means.map((each, at) => each * weights[at]))))
        return sets.map((set, at) => ({
          ...set,
          scores: factor === 1 ? set.scores : set.scores.map((score) => factor * score),
          weight: weights[at],
        }));
    }
  return "they don't give the logged scores, so they are incomplete or of other checkpoints";
}

/** For each run, its sets; or why there are none, which is empty if there is nothing to say. */
function setsByRun({ sources, column, values }: Sample): (ScoredSet[] | string)[] {
  return values.map((logged, at) => (sources && column ? scoredSets(sources[at], column, logged) : ''));
}

function positionsIn(examples: Examples, ids: () => string[], of: Examples): Int32Array {
  if (examples.ids === of.ids) return new Int32Array(of.lines.length).map((_, at) => at);
  const known = new Map(idsOf(examples).map((id, at) => [id, at]));
  return Int32Array.from(ids(), (id) => known.get(id) ?? -1);
}

/** Pairs by id, and checks by hash. A side's score is the mean over its runs. */
function match(sides: readonly ScoredSet[][]): Matched {
  const all = sides.flat();
  const first = all[0].examples;
  const places = all.map(({ examples }) => positionsIn(examples, () => idsOf(first), first));
  const [SCORED, MISSING, CHANGED] = [0, 1, 2];
  const states = new Uint8Array(first.lines.length);
  all.forEach(({ examples: { hashes }, scores }, run) =>
    places[run].forEach((place, at) => {
      if (place < 0 || Number.isNaN(scores[place])) states[at] ||= MISSING;
      else if (hashes[place] && first.hashes[at] && hashes[place] !== first.hashes[at]) states[at] = CHANGED;
    }),
  );
  const kept = new Int32Array(states.length).map((_, at) => at).filter((at) => states[at] === SCORED);
  const changed = states.filter((state) => state === CHANGED).length;
  const areAlike = all.every(({ examples }) => examples.ids === first.ids);
  const total = areAlike ? states.length : new Set(all.flatMap(({ examples }) => idsOf(examples))).size;
  let run = 0;
  return {
    sides: sides.map((sets) => {
      const own = sets.map(() => places[run++]);
      const scores = new Float64Array(kept.length);
      sets.forEach((set, seed) => kept.forEach((at, row) => (scores[row] += set.scores[own[seed][at]])));
      return {
        set: sets[0],
        positions: kept.map((at) => own[0][at]),
        scores: scores.map((each) => each / sets.length),
      };
    }),
    missing: total - kept.length - changed,
    changed,
  };
}

/** The questions that two cells share, set by set, or why their examples can't be paired. Undefined with none. */
export function matchedSets(a: Sample, b: Sample): Matched[] | string | undefined {
  if (!a.column || a.column.info.key !== b.column?.info.key) return undefined;
  needExamples([[a, b]]);
  const runs = a.runs.length + b.runs.length;
  const having = [a, b].flatMap(({ sources = [] }) => sources).filter(({ length }) => length > 0).length;
  if (having < runs)
    return having > 0 ? `only ${having} of the ${runs} runs ${having > 1 ? 'have' : 'has'} them` : undefined;
  const found = [a, b].map((sample) => setsByRun(sample));
  const cause = found.flat().find((each) => typeof each === 'string');
  if (cause !== undefined) return cause || undefined;
  const sides = found as ScoredSet[][][];
  const [first] = sides[0];
  const nameOf = ({ source }: ScoredSet): string => source.key ?? source.set;
  const like = (sets: ScoredSet[], set: ScoredSet): ScoredSet | undefined =>
    sets.length === 1 ? sets[0] : sets.find((each) => nameOf(each) === nameOf(set));
  const bySet = first.map((set) => sides.map((side) => side.flatMap((sets) => like(sets, set) ?? [])));
  if (
    sides.flat().some(({ length }) => length !== first.length) ||
    bySet.flat(2).length < runs * first.length
  )
    return 'the runs have different subtasks';
  const matched = bySet.map(match);
  const shared = sum(matched.map(({ sides: [{ scores }] }) => scores.length));
  const changed = sum(matched.map((each) => each.changed));
  const kind = first[0].source.holdsClasses ? 'labels' : 'questions';
  if (changed > MOST_CHANGED[kind] * (shared + changed))
    return `the ${kind} differ for ${changed.toLocaleString('en-US')} of ${count(shared + changed, 'id')}, as when a set is shuffled or changed`;
  const fewest = Math.min(
    ...sides.flat().map((sets) => sum(sets.map(({ scores }) => scores.filter(Number.isFinite).length))),
  );
  return shared < fewest / 2 || matched.some(({ sides: [{ scores }] }) => scores.length === 0)
    ? `only ${count(shared, 'id is', 'ids are')} the same`
    : matched;
}

/** Two cells compared example by example, or why they can't be. Undefined where there are no examples. */
export function pairOn(a: Sample, b: Sample): Pairing | string | undefined {
  if (!(a.parts?.[0] ?? a).sources && !(b.parts?.[0] ?? b).sources) return undefined;
  const [ours, theirs] = [a.parts ?? [a], b.parts ?? [b]];
  const found = ours.map((each, at) => matchedSets(each, theirs[at]));
  if (!found.every(Array.isArray)) return a.parts ? undefined : (found[0] as string | undefined);
  const matched = found.flat() as Matched[];
  const sets = matched.map(({ sides: [own, other] }) => {
    const { examples, weight } = own.set;
    // Shifted copies of one set keep its ids, and err together.
    const labels = examples.clusters ?? (ours.length > 1 ? idsOf(examples) : undefined);
    const clusters = labels && Array.from(own.positions, (at) => labels[at]);
    return { gaps: subtract(own.scores, other.scores), weight: weight / ours.length, clusters };
  });
  const paired = pairedDifference(sets, ours[0].column?.fullScale ?? 0);
  const unmatched = sum(matched.map(({ missing, changed }) => missing + changed));
  const examples = sum(sets.map(({ gaps }) => gaps.length));
  // With every question matched, the difference is that of the cells, to the last digit.
  return paired
    ? { ...paired, examples, unmatched, ...(unmatched === 0 && { difference: a.mean - b.mean }) }
    : undefined;
}

/** What a reader must know of a comparison's examples. */
export function pairingNote(set: string, pairing: Pairing | string | undefined): string | undefined {
  if (typeof pairing === 'string') return `The examples of ${set} can't be paired: ${pairing}.`;
  if (!pairing?.unmatched) return undefined;
  return `On ${set}, ${count(pairing.unmatched, 'example')} did not match, so the difference is over the other ${pairing.examples.toLocaleString('en-US')}.`;
}

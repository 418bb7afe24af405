/** Makes runs of the drafts with one folder and name: usually one run. */

import { bucketsOf } from '../../buckets';
import { nameRuns } from '../../reading/apply/runNames';
import * as names from '../../reading/guess/sameRun';
import { followedBy, nameWithin } from '../names';
import { fileStem } from '../paths';
import { firstStep, lastStep, packSeries, unpackSeries, type Series } from '../seriesTable';
import { traitsOf } from '../traits';
import { mergeAttempts } from './attempts';
import { combine, copyLikeness, likenessOf } from './copies';
import { compareText, hasSteps, hasValues, joined, type Draft } from './draft';
import { describeRestarts, splitAtRestarts } from './restarts';

/** Files written within this time of each other were copied or checked out together: their times mean nothing. */
const SAME_BURST_MS = 10_000;
/** Two logs of one folder that differ in more than this share of their common values are two runs. */
const TOLERATED_SHARE = 0.1;

export function inWritingOrder<Each extends Draft>(drafts: readonly Each[]): Each[] {
  let burst = 0;
  return drafts
    .toSorted((a, b) => a.modifiedAt - b.modifiedAt)
    .map((draft, at, all) => {
      if (at > 0 && draft.modifiedAt - all[at - 1].modifiedAt > SAME_BURST_MS) burst++;
      const { startedAt = 0, restart = 0, series } = draft;
      const [file] = draft.files;
      const order = [startedAt, restart, -names.isAlias(file), burst, lastStep(series), -file.length];
      return { draft, file, order };
    })
    .sort((a, b) => a.order.map((own, at) => own - b.order[at]).find(Boolean) ?? compareText(a.file, b.file))
    .map(({ draft }) => draft);
}

/** Moves each stage that counts its steps afresh to after the last step known of the stage before. */
function inStages(drafts: readonly Draft[]): Draft[] {
  let end = -Infinity;
  const stages = [...bucketsOf(drafts, ({ stage = 0 }) => stage)].sort(([a], [b]) => a - b);
  return stages.flatMap(([, own]) => {
    const offset = own.some(({ series }) => firstStep(series) <= end) ? end : 0;
    end = own.reduce((last, { series }) => Math.max(last, offset + lastStep(series)), end);
    if (offset === 0) return own;
    return own.map(({ series, ...draft }) => ({
      ...draft,
      series: { ...series, stepLists: series.stepLists.map((step) => step + offset) },
    }));
  });
}

export type Variant = Pick<Draft, 'name' | 'nameParts' | 'hparams' | 'settings' | 'series'>;

/** Sets scored under different settings, as a leaderboard's shots are, still describe one model. */
function conflict(some: readonly Variant[], others: readonly Variant[]): boolean {
  const [ours, theirs] = [some, others].map(
    (drafts) => new Map(drafts.flatMap(({ settings = [] }) => [...settings])),
  );
  const differing = [...theirs].filter(([name, value]) => (ours.get(name) ?? value) !== value);
  if (differing.length === 0 || differing.some(([name]) => names.OF_TRAINING.test(name)))
    return differing.length > 0;
  const keys = new Set(some.flatMap(({ series }) => series.keys));
  const isRepeated = (key: string): boolean => keys.has(key) && !names.isBookkeeping(key) && !theirs.has(key);
  return others.some(({ series }) => series.keys.some(isRepeated));
}

/** Keeps apart drafts that hold the same scores under different settings, and names them for what differs. */
export function bySettings<Each extends Variant>(drafts: readonly Each[]): Each[][] {
  const alike = bucketsOf(drafts, ({ settings = [] }) => JSON.stringify([...settings]));
  const variants: Each[][] = [];
  for (const [, next] of [...alike].sort(([a], [b]) => compareText(a, b))) {
    const shared = ([{ hparams }]: Each[]): number =>
      [...next[0].hparams].filter(([name, value]) => hparams.get(name) === value).length;
    const [home] = variants
      .filter((variant) => !conflict(variant, next))
      .sort((a, b) => shared(b) - shared(a));
    if (home) home.push(...next);
    else variants.push(next);
  }
  if (variants.length === 1) return variants;
  const traits = variants.map(
    (own) => new Map([...own[0].hparams, ...own.flatMap(({ settings = [] }) => [...settings])]),
  );
  const telling = new Set<string>();
  const suffixes = nameRuns(
    variants.length,
    [...new Set(traits.flatMap((map) => [...map.keys()]))],
    0,
    (run, trait) => {
      if (traits[run].get(trait) !== traits[0].get(trait)) telling.add(trait);
      return traits[run].get(trait);
    },
  );
  return variants.map((own, at) =>
    own.map((draft) => ({
      ...draft,
      ...followedBy(draft, suffixes[at]),
      hparams: new Map([...draft.hparams, ...[...traits[at]].filter(([trait]) => telling.has(trait))]),
    })),
  );
}

/**
 * Pairs up the runs that were appended to several files, such as one a set. A file with fewer of them missed
 * the first or the last: it goes where its runs end at the same steps, or else to the latest.
 */
function byRestart(drafts: readonly Draft[]): Draft[][] {
  const [fullest, ...others] = [...bucketsOf(drafts, ({ files }) => files[0]).values()].sort(
    (a, b) => b.length - a.length,
  );
  const runs = fullest.map((draft) => [draft]);
  const ends = fullest.map(({ series }) => lastStep(series));
  for (const file of others) {
    const fits = Array.from(
      { length: runs.length - file.length + 1 },
      (_, offset) => file.filter(({ series }, at) => lastStep(series) === ends[at + offset]).length,
    );
    const offset = fits.lastIndexOf(Math.max(...fits));
    file.forEach((draft, at) => runs[at + offset].push(draft));
  }
  return runs;
}

const hasOneStep = (draft: Draft): boolean =>
  hasSteps(draft) && draft.series.stepLists.every((step, _, [first]) => step === first);

/** Event files, `checkpoint-N` copies and a file a checkpoint follow one another, so a later one may overrule. */
function isAttempt(draft: Draft): boolean {
  const { files, folder, startedAt, settings } = draft;
  // A row of a table of several runs has settings, and stands by itself.
  return (
    startedAt !== undefined || names.isInNumberedFolder(files[0], folder) || (hasOneStep(draft) && !settings)
  );
}

/** The drafts of each time that the run was started from its first step. */
function startsOf(drafts: readonly Draft[]): readonly (readonly Draft[])[] {
  const areTimed = drafts.every(({ startedAt }) => startedAt !== undefined);
  if (!areTimed && drafts.some(({ restart }) => restart)) return byRestart(drafts);
  return drafts.every(isAttempt) && !drafts.every(hasOneStep)
    ? splitAtRestarts(inWritingOrder(drafts))
    : [drafts];
}

function namedByFile(draft: Draft): Draft {
  const stem = traitsOf(draft.format).hasUnreadableNames ? draft.format : fileStem(draft.files[0]);
  return { ...draft, ...nameWithin(stem, draft) };
}

/** The drafts make one run, unless they are logs in their own right that contradict each other. */
function mergeOneStart(drafts: readonly Draft[]): readonly Draft[] {
  if (drafts.length === 1) return drafts;
  const ordered = inWritingOrder(drafts);
  const { series, notes } = mergeAttempts(ordered.map(({ series, purgesFrom }) => ({ series, purgesFrom })));
  const standalone = notes.length > 0 ? drafts.filter((draft) => !isAttempt(draft)) : [];
  const contradicts = (draft: Draft): boolean => {
    const { compared, differing } = likenessOf(series, draft.series);
    return differing.length > (hasSteps(draft) ? 0 : compared / 2);
  };
  if (standalone.length > 1 && standalone.some(contradicts)) return drafts.map(namedByFile);
  const problems = notes.map((note) => ({ ...note, file: ordered[note.attempt].files[0] }));
  const run = joined(ordered, series, problems);
  const latestIsWhole = notes.length === 0 && ordered.at(-1)?.series.values.length === series.values.length;
  const hints = traitsOf(run.format).settleHints?.(run.hints) ?? run.hints;
  return [{ ...run, hints, copies: latestIsWhole ? run.files.slice(1) : [] }];
}

function mergeOneFormat(drafts: readonly Draft[]): readonly Draft[] {
  if (drafts.length === 1) return drafts;
  return bySettings(inStages(drafts)).flatMap((variant) => {
    const starts = startsOf(variant);
    const isTold = variant.some(({ restart }) => restart);
    return starts.flatMap((start, at) => {
      const note =
        at === 1 && !isTold ? [{ file: start[0].files[0], ...describeRestarts(starts.length) }] : [];
      const restart = at > 0 ? at + 1 : undefined;
      return mergeOneStart(start).map((run) => ({ ...run, restart, problems: [...note, ...run.problems] }));
    });
  });
}

/** Logs of different formats are one run if their values show it, or if nothing speaks against it. */
function mergeFormats(main: Draft, other: Draft): Draft | undefined {
  if (main.format === other.format || hasSteps(main) !== hasSteps(other)) return undefined;
  const { scoresAnew } = traitsOf(other.format);
  // The probe calls whatever it is given a step, and a plain loop often gives it the epoch.
  const isGivenEpochs =
    scoresAnew && names.countsEpochs(main) && lastStep(other.series) <= lastStep(main.series) + 1;
  const onOneScale = isGivenEpochs || names.countsEpochs(main) === names.countsEpochs(other);
  const withOwnKeys = (): Draft =>
    combine(main, other, likenessOf(main.series, other.series, { isOtherFormat: true, byExactName: true }));
  if (scoresAnew && onOneScale) return withOwnKeys();
  const proven = copyLikeness(main, other);
  if (proven) return combine(main, other, proven);
  const likeness = likenessOf(main.series, other.series, { isOtherFormat: true });
  if (likeness.differing.length > likeness.compared * TOLERATED_SHARE)
    return traitsOf(main.format).scoresAnew && onOneScale ? withOwnKeys() : undefined;
  return likeness.compared > 0 || onOneScale ? combine(main, other, likeness) : undefined;
}

/** Adds the scores that only a run's closing files hold, such as those on the test set. */
function withFinalScores(run: Draft, finals: readonly Draft[]): Draft {
  const loggedNames = new Map(run.series.keys.map((key) => [names.closingKey(key), key]));
  const scores = new Map<string, Series>();
  for (const [key, score] of finals.flatMap(({ series }) => [...unpackSeries(series)]))
    if (!names.NOT_A_SCORE.test(key)) scores.set(loggedNames.get(names.closingKey(key)) ?? key, score);
  if (scores.size === 0) return run;
  const { series, notes } = mergeAttempts([
    { series: run.series },
    { series: packSeries(scores), isFinal: true },
  ]);
  const problems = [...run.problems, ...notes.map((note) => ({ ...note, file: finals[0].files[0] }))];
  if (series.values.length === run.series.values.length) return { ...run, problems };
  return { ...run, series, problems, files: [...new Set([run, ...finals].flatMap(({ files }) => files))] };
}

export function mergeDrafts(drafts: readonly Draft[]): readonly Draft[] {
  if (drafts.some(({ deleted }) => deleted)) return [];
  if (drafts.length === 1) return drafts.filter(hasValues);
  const sorted = drafts.toSorted((a, b) => compareText(a.files[0], b.files[0]));
  const scored = sorted.filter(hasValues);
  // Beside the run's history, final scores would count as a second model.
  const finals = scored.some(hasSteps) ? scored.filter(({ isFinal }) => isFinal) : [];
  const byFormat = bucketsOf(
    scored.filter((draft) => !finals.includes(draft)),
    (draft) => `${+!hasSteps(draft)}${traitsOf(draft.format).copyRank}${draft.format}`,
  );
  let runs: Draft[] = [];
  for (const [, alike] of [...byFormat].sort(([a], [b]) => compareText(a, b))) {
    const earlier = runs.length;
    for (const draft of mergeOneFormat(alike)) {
      const merged = earlier === 1 ? mergeFormats(runs[0], draft) : undefined;
      if (merged) runs[0] = merged;
      else runs.push(earlier > 0 && draft.name === drafts[0].name ? namedByFile(draft) : draft);
    }
  }
  const settings = sorted.filter((draft) => !hasValues(draft));
  if (settings.length > 0) runs = runs.map((run) => joined([...settings, run], run.series));
  if (finals.length === 0) return runs;
  // Among runs of several names, nothing says whose they are.
  if (runs.some(({ name }) => name !== runs[0].name)) return [...runs, ...mergeOneFormat(finals)];
  return runs.map((run, at) => (at === runs.length - 1 ? withFinalScores(run, finals) : run));
}

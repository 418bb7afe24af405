import { bucketsOf } from '../buckets';
import { isWithin, parentOf } from '../logs/paths';
import type { Problem } from '../logs/run';
import { lastStep, seriesOf } from '../logs/seriesTable';
import { readStudyFile } from '../study/file/readStudyFile';
import { partition } from '../study/partition';
import { bestRow, signOf } from '../study/scores/columns';
import { scoredSeries } from '../study/scores/scoredSeries';
import { isTested, testedIn, type KeyInfo, type Study, type StudyFile, type StudyRun } from '../study/study';
import { isStudyFile } from '../text/configMarkers';
import { significant } from '../text/numbers';
import { count } from '../text/phrases';
import type { LoggedKey, LoggedRuns, RunLink } from './evidence';
import { comparable, linkedRuns, runsAround } from './linkedRuns';

const MOST_KEYS = 1000;
const MOST_FILES = 4;
const LINKS = {
  'output folder': "in this config's output folder",
  'run name': "with this config's run name",
  parameters: "with this sweep's parameters",
  settings: "with this config's settings",
  place: 'beside this file',
};

export function loggedRuns(study: Study, link: RunLink): LoggedRuns {
  const config = comparable(link.config);
  const { runs, by } = linkedRuns(study, link);
  const groups = partition(study, ['group'], runs);
  const groupOf = (run: StudyRun): string => groups.find((group) => group.runs.includes(run))?.name ?? '';
  const newestFirst = runs.toSorted((a, b) => b.log.modifiedAt - a.log.modifiedAt);
  const sources = new Map<string, { info: KeyInfo; run: StudyRun }>();
  for (const [keys, [run]] of bucketsOf(newestFirst, ({ keys }) => keys))
    for (const info of keys) if (!sources.has(info.key)) sources.set(info.key, { info, run });
  const [governing] = study.studyFiles
    .filter(({ path }) => isWithin(config, parentOf(comparable(path))))
    .sort((a, b) => b.path.length - a.path.length);
  // Only the Trainer's own log is sure to count optimizer steps.
  const finished = newestFirst.find(({ log }) => log.hints.finished && log.format === 'hf-trainer');
  const listed = (names: string[]): string[] =>
    isStudyFile(config) ? [...new Set(names)].slice(0, MOST_KEYS) : [];
  return {
    runs: runs.length,
    linkedBy: by,
    description: `the ${runs.length === 1 ? 'run' : count(runs.length, 'run')} ${LINKS[by ?? 'place']}`,
    growing: runs.some(({ growing }) => growing),
    keys: [...sources.values()]
      .sort((a, b) => Number(a.info.role === 'ignored') - Number(b.info.role === 'ignored'))
      .slice(0, MOST_KEYS)
      .map(({ info, run }) => describe(info, run, groupOf(run))),
    hasAllKeys:
      sources.size <= MOST_KEYS &&
      [...sources.values()].some(({ info, run }) => isTested(info) && !isProbed(info, run)),
    steps: finished && lastStep(finished.series),
    seconds: newestFirst.slice(0, MOST_FILES).map(secondsOf).find(Boolean),
    names: {
      around: runs.length > 0 ? [] : scoresOf(runsAround(study.runs, config)),
      runs: listed(runs.map(({ id }) => id)),
      groups: listed(groups.map(({ name }) => name)),
      hparams: listed(runs.slice(0, MOST_KEYS).flatMap(({ hparams }) => [...hparams.keys()])),
    },
    severities: governing?.content.diagnostics,
    unmatched: governing && comparable(governing.path) === config ? unmatchedIn(study, governing) : [],
  };
}

function scoresOf(runs: readonly StudyRun[]): string[] {
  const infos = [...new Set(runs.map(({ keys }) => keys))].flat().filter(isTested);
  return [...new Set(infos.map(({ key }) => key))].slice(0, MOST_KEYS);
}

/** The probe and the scorer declare each set, and name its scores `<set>/<metric>`. */
function isProbed({ key }: KeyInfo, { log }: StudyRun): boolean {
  return log.hints.sets?.has(key.split('/')[0]) === true;
}

/** The editor finds the faults of the text by itself, without waiting for the worker. */
function unmatchedIn({ problems }: Study, { path, text }: StudyFile): Problem[] {
  const faults = new Set(readStudyFile(path, text).problems.map(({ message }) => message));
  return problems.filter(({ file, message }) => file === path && !faults.has(message));
}

function secondsOf({ series }: StudyRun): LoggedRuns['seconds'] {
  const last = (key: string): number => seriesOf(series, key).values.findLast(Number.isFinite) ?? 0;
  const evaluation = series.keys
    .filter((key) => /^eval[_/].*runtime$/.test(key))
    .reduce((sum, key) => sum + last(key), 0);
  const whole = series.keys.find((key) => key.endsWith('train_runtime'));
  return evaluation > 0 ? { evaluation, run: whole ? last(whole) : undefined } : undefined;
}

function describe(info: KeyInfo, studyRun: StudyRun, group: string): LoggedKey {
  const { id, log, comparison } = studyRun;
  const { key, set, marker, metric, role, direction, reason, source } = info;
  const { steps, values } = scoredSeries(studyRun, key);
  const best = bestRow([...values.keys()], (at) => signOf(info) * values[at]);
  const hasPeak = best !== undefined && values.length > 1 && role !== 'measure' && role !== 'ignored';
  const peak = hasPeak ? `, best ${significant(values[best])} at step ${steps[best]}` : '';
  const isOpen = role === 'ood' && source === 'guess' && marker !== 'ood' && comparison.inDomain.length === 0;
  return {
    key,
    set,
    metric,
    direction,
    reason,
    role: isOpen ? 'undecided' : role,
    compared: testedIn(comparison).some((each) => each.key === key),
    isProbed: isProbed(info, studyRun),
    run: id,
    group,
    files: log.files.slice(0, MOST_FILES),
    points: values.length,
    values: `Last ${significant(values[values.length - 1])}${peak} (${count(values.length, 'value')} in ${id}).`,
  };
}

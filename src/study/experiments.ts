import { basename, dirname, relative, sep } from 'node:path';
import { squashed } from '../benchmarks/catalogue';
import { bucketsOf } from '../buckets';
import { runNameOfFile } from '../logs/paths';
import { memo } from '../memo';
import { Refusal } from '../refusal';
import { namesTheData } from '../reading/guess/places';
import { isStated } from '../reading/reading';
import { namesOf } from '../text/phrases';
import { uniqueNames } from '../text/uniqueNames';
import { factsOf } from './facts/runFacts';
import { isRow } from './facts/steps';
import { compileGlob } from './glob';
import { guessBaseline } from './groups';
import { fieldInQuestion } from './question';
import { rank } from './ranking';
import { onlyRuns } from './scores/filters';
import { A_SWEEP, byShape, testedKeys } from './shapes';
import type { Group, Study, StudyRun } from './study';

/** Runs that can be set side by side: one table, or files of one shape. Every answer is about one of them. */
export interface Experiment extends Group {
  /** Nothing shows which of the experiments is the main one. */
  isContested?: boolean;
}

/**
 * By the data that the runs were trained on, where that makes `test` or `env0` another set for each. Known benchmarks
 * are the same for all.
 */
function byData(runs: readonly StudyRun[]): Map<string, StudyRun[]> {
  const [{ comparison, hparams, sets: facts }] = runs;
  if (comparison.ood.some(({ set }) => facts.get(set)?.benchmark)) return new Map([['', [...runs]]]);
  const words = (name: unknown): string => squashed(String(name));
  const sets = testedKeys(comparison).map(({ set }) => words(set));
  const names = [...hparams.keys()].filter(namesTheData).filter((name) => {
    const values = new Set(runs.flatMap((run) => run.hparams.get(name) ?? []));
    return values.size > 1 && ![...values].some((value) => sets.some((set) => set.startsWith(words(value))));
  });
  const isInIds =
    names.length === 0 &&
    comparison.ood.length === 0 &&
    !comparison.inDomain.some(({ set }) => facts.get(set)?.benchmark) &&
    runs.slice(1).every(({ log }) => log.files[0] !== runs[0].log.files[0]) &&
    2 * runs.filter((run) => factsOf(run).dataInName !== '').length > runs.length;
  const parts = bucketsOf(runs, (run) =>
    isInIds ? factsOf(run).dataInName : names.flatMap((name) => run.hparams.get(name) ?? []).join(', '),
  );
  return parts.size > 1 ? parts : new Map([['', [...runs]]]);
}

/** The deepest folder or file that holds all of these runs. */
export function placeOf(runs: readonly StudyRun[]): string {
  const files = new Set(runs.map(({ log }) => log.files[0]));
  let [place] = files;
  for (const file of files)
    while (file !== place && !file.startsWith(place + sep) && dirname(place) !== place)
      place = dirname(place);
  return place;
}

/**
 * Like files in several places are several experiments where each place has a baseline or a sweep of its own, or where
 * they were made unalike. Folders that are named for methods are one.
 */
function byPlace(runs: StudyRun[], groupsOf: (runs: readonly StudyRun[]) => Group[]): StudyRun[][] {
  const place = placeOf(runs);
  // Rows that were joined from a file a set are one table, whichever of the files they begin in.
  const isJoined = runs.some(({ log }) =>
    log.files.some((file) => dirname(file) === place && file !== log.files[0]),
  );
  if (isJoined) return [runs];
  const folders = bucketsOf(runs, ({ log }) => relative(place, log.files[0]).split(sep)[0]);
  if (folders.size < 2 || folders.size === runs.length || guessBaseline([...folders.keys()]) >= 0)
    return [runs];
  // What passes for each folder's sweep may be its model's test sets.
  if (fieldInQuestion(runs)) return [runs];
  const parts = [...folders.values()].map((some) => ({ runs: some, groups: groupsOf(some) }));
  if (parts.reduce((total, { groups }) => total + groups.length, 0) > groupsOf(runs).length) return [runs];

  const whole = parts.filter(
    ({ groups }) => groups.length >= A_SWEEP || guessBaseline(groups.map(({ name }) => name)) >= 0,
  );
  if (whole.length > 1) {
    const rest = parts.filter((part) => !whole.includes(part)).flatMap((part) => part.runs);
    const places = [...whole.map((part) => part.runs), ...(rest.length > 0 ? [rest] : [])];
    return places.flatMap((some) => byPlace(some, groupsOf));
  }
  if (parts.some(({ groups }) => groups.length < 2)) return [runs];
  const layouts = bucketsOf(parts, ({ runs: [{ series, hparams }] }) =>
    [...series.keys, ...hparams.keys()].sort().join(),
  );
  return [...layouts.values()].map((alike) => alike.flatMap((part) => part.runs));
}

function nameOf(runs: readonly StudyRun[]): string {
  const place = placeOf(runs);
  if (runs.length === 1 && !isRow(runs[0])) return runs[0].id;
  return (
    basename(/\.\w+$/.test(place) && runNameOfFile(basename(place)) === undefined ? dirname(place) : place) ||
    place
  );
}

/** Files whose sets the user has placed by one template are one experiment, whatever else they hold. */
const statedPathOf = ({ log }: StudyRun): string | undefined =>
  log.reading?.find((field) => field.place === 'path' && field.meaning === 'set' && isStated(field))?.text;

/** The likeliest main one first, and vendored code and fixtures last. */
export const experimentsOf = memo((study: Study): readonly Experiment[] => {
  if (study.experiment !== undefined) return [{ name: study.experiment, runs: study.runs }];
  let groupOf: Map<StudyRun, Group> | undefined;
  const groupsOf = (runs: readonly StudyRun[]): Group[] => {
    groupOf ??= new Map(study.groups.flatMap((group) => group.runs.map((run) => [run, group])));
    return [...new Set(runs.flatMap((run) => groupOf?.get(run) ?? []))];
  };
  const guessed = (runs: readonly StudyRun[]): Experiment[] =>
    byShape(runs)
      .flatMap((alike) => [...byData(alike)])
      .flatMap(([data, some]) => {
        const parts = byPlace(some, groupsOf);
        return parts.map((part) => ({ name: data && parts.length === 1 ? data : nameOf(part), runs: part }));
      });
  const found = [...bucketsOf(study.runs, ({ settings }) => settings.experiment)].flatMap(
    ([name, runs]): Experiment[] =>
      name !== undefined
        ? [{ name, runs }]
        : [...bucketsOf(runs, statedPathOf)].flatMap(([template, placed]) =>
            template === undefined ? guessed(placed) : { name: nameOf(placed), runs: placed },
          ),
  );
  if (found.length < 2) return found.map(({ name }) => ({ name, runs: study.runs }));
  const position = new Map(study.runs.map((run, at) => [run, at]));
  const namesakes = bucketsOf(found, ({ name }) => name);
  const unique = uniqueNames();
  const longerName = (name: string, runs: readonly StudyRun[]): string => {
    const place = placeOf(runs);
    const files = new Set(runs.map(({ log }) => log.files[0]));
    const others = (namesakes.get(name) ?? []).flatMap((other) =>
      other.runs === runs ? [] : placeOf(other.runs),
    );
    if (files.size > 1 && others.includes(place))
      return `${basename(runs[0].log.files[0])}+${files.size - 1}`;
    // `results.csv` is named for its folder, like the runs beside it.
    if (files.size > 1 && others.every((other) => dirname(other) === place)) return name;
    const folder = basename(dirname(place));
    return `${folder}/${folder === name ? basename(place) : name}`;
  };
  const { ranked, isContested } = rank(found, groupsOf);
  return ranked.map(({ name, runs }) => ({
    isContested,
    name: unique(namesakes.get(name)?.length === 1 ? name : longerName(name, runs)),
    runs: runs.toSorted((a, b) => (position.get(a) ?? 0) - (position.get(b) ?? 0)),
  }));
});

/** One experiment as a study of its own. */
export const studyOf = memo((experiment: Experiment, study: Study): Study => {
  if (study.experiment !== undefined) return study;
  const part = onlyRuns(study, experiment.runs);
  return Object.assign(part, { experiment: experiment.name, whole: study, filteredOut: study.filteredOut });
});

const unchosen = memo((study: Study): Study => ({ ...study, isUnchosen: true }));

/** The same where nobody chose the experiment. */
export const studyByDefault = (experiment: Experiment, study: Study): Study =>
  experiment.isContested ? unchosen(studyOf(experiment, study)) : studyOf(experiment, study);

/** The runs of the experiments that a name or a glob stands for. With none, all. */
export function experimentNamed(study: Study, name?: string): Study {
  if (name === undefined) return study;
  const all = experimentsOf(study);
  const exact = all.find((experiment) => experiment.name === name);
  const found = exact ? [exact] : all.filter((experiment) => compileGlob(name).matches(experiment.name));
  if (found.length === 0)
    throw new Refusal(
      `No experiment is named "${name}". There ${all.length > 1 ? 'are' : 'is'} ${namesOf(all, 10)}.`,
    );
  if (found.length === 1) return studyOf(found[0], study);
  const runs = found.flatMap((experiment) => experiment.runs);
  return found.length === all.length ? study : onlyRuns(study, runs);
}

export function mainExperiment(study: Study): Study {
  const main = experimentsOf(study).at(0);
  return main ? studyByDefault(main, study) : study;
}

/** The experiment that holds a run, a group or a log. */
export function experimentWith(
  study: Study,
  { run, group, file }: { run?: string; group?: string; file?: string },
): Experiment | undefined {
  const all = experimentsOf(study);
  if (all.length < 2) return undefined;
  const member = group === undefined ? undefined : study.groups.find(({ name }) => name === group)?.runs[0];
  return all.find(({ runs }) =>
    runs.some((each) => each === member || each.id === run || each.log.files[0] === file),
  );
}

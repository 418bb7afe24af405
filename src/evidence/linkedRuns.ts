import { foldersAbove, isWithin, parentOf, resolveFolder, fileName } from '../logs/paths';
import { sidecarPlace } from '../logs/sidecars/sidecarNames';
import { factsOf } from '../study/facts/runFacts';
import { compileGlob, escapeGlob, type Glob } from '../study/glob';
import type { Study, StudyRun } from '../study/study';
import { isStudyFile } from '../text/configMarkers';
import { anyOf } from '../text/words';
import type { LoggedRuns, RunLink } from './evidence';
import { likenessTo, withFewestAdded } from './sameSettings';

/** A relative output folder starts wherever training was launched, which is at most this far above the config. */
const MOST_LEVELS_UP = 5;
const CONFIGS_FOLDER = /^(.*)\/(conf|configs?|configurations?|cfgs?|recipes|sweeps|scripts)(\/|$)/;
const ABSOLUTE = /^(\/|~|[a-z]:\/|\w+:\/\/)/i;
const UNKNOWN_PART = /\{[^}]*\}/g;
/** The unknown part of a folder's name that is a number, and only repeats a run. */
const REPEAT = /\{([^}]*(seed|fold(?!er)|trial)[^}]*|[isk])\}/gi;
/** Any experiment's folder may be named with these. */
const STOCK_WORD = anyOf(
  'out outputs? logs? runs? multiruns? results? checkpoints? ckpts? models? experiments? exps? train(ing)? lightning csv tb tensorboard version seed fold trial s',
);

interface Linked {
  runs: StudyRun[];
  by: LoggedRuns['linkedBy'];
}

/** Editors and Node spell a Windows drive in different cases. */
export function comparable(path: string): string {
  return path.replaceAll('\\', '/').replace(/^[a-z](?=:)/, (drive) => drive.toUpperCase());
}

/** The runs that a config made, by the surest sign that finds any. */
export function linkedRuns(study: Study, link: RunLink): Linked {
  const config = comparable(link.config);
  if (isStudyFile(config)) {
    const runs = study.runs.filter(({ studyFile }) => studyFile && comparable(studyFile.path) === config);
    return { runs, by: runs.length > 0 ? 'place' : null };
  }
  const home = sidecarPlace(config)?.folder ?? parentOf(config);
  const likenessOf = likenessTo(link);
  const likeness = new Map(study.runs.map((each) => [each, likenessOf(each)]));
  const agrees = (run: StudyRun): boolean => likeness.get(run) === 'agrees';
  const isAlike = (run: StudyRun): boolean => agrees(run) || likeness.get(run) === 'unknown';
  // Where a name or a folder holds one run, other settings were given on the command line.
  const possible = study.runs.filter((run) => likeness.get(run) !== 'other model');
  const beside = (runs: readonly StudyRun[]): StudyRun[] =>
    runs.filter((each) => factsOf(each).hasSteps && comparable(each.log.folder) === home);
  const inFolders = (): StudyRun[] => {
    const found = link.folders.flatMap((folder) => inOutputFolder(possible, config, home, folder));
    const named = found.filter(({ run }) => isNamed(link, run));
    // Experiments often share an output folder.
    const own = found.filter(({ run, folder, below }) => {
      const isFixed = !folder.replace(REPEAT, '').includes('{');
      if (agrees(run) || (isFixed && below === '')) return true;
      // A config that names its run has no other.
      if (!isAlike(run) || (link.names.length > 0 && (isTelling(below) || !isTelling(folder)))) return false;
      return isTelling(folder) || (isFixed && !isTelling(below));
    });
    return (named.length > 0 ? named : own).map(({ run }) => run);
  };
  const nearest = (runs: StudyRun[]): StudyRun[] =>
    basesOf(home)
      .map((base) => runs.filter(({ log }) => isWithin(comparable(log.folder), base)))
      .find(({ length }) => length > 0) ?? [];
  const hasParameters = ({ hparams }: StudyRun): boolean =>
    link.parameters.length > 0 && link.parameters.every((name) => hparams.has(name));
  const namesItsRuns = link.folders.length + link.names.length + link.parameters.length > 0;
  const searches: [Linked['by'], () => StudyRun[]][] = [
    // The copy that a run keeps of its config names a folder that other runs share.
    ['place', () => (sidecarPlace(config) ? beside(study.runs) : [])],
    ['output folder', inFolders],
    ['run name', () => nearest(possible.filter((run) => isNamed(link, run)))],
    ['parameters', () => nearest(possible.filter(hasParameters).filter(isAlike))],
    ['place', () => beside(possible).filter(isAlike)],
    ['settings', () => (namesItsRuns ? [] : runsAround(study.runs, config).filter(agrees))],
  ];
  for (const [by, search] of searches) {
    const runs = withFewestAdded(link, [...new Set(search())]);
    if (runs.length > 0) return { runs, by };
  }
  return { runs: [], by: null };
}

/** The trainings of a config's project, whichever config made them. */
export function runsAround(runs: readonly StudyRun[], config: string): StudyRun[] {
  const project = CONFIGS_FOLDER.exec(parentOf(config))?.[1] ?? parentOf(config);
  return runs.filter((each) => factsOf(each).hasSteps && isWithin(comparable(each.log.folder), project));
}

function isTelling(folder: string): boolean {
  const known = folder.replace(UNKNOWN_PART, ' ').toLowerCase();
  return (known.match(/\p{L}+/gu) ?? []).some((word) => !STOCK_WORD.test(word));
}

const basesOf = (home: string): string[] => [home, ...foldersAbove(home).slice(0, MOST_LEVELS_UP)];

/** A run in an output folder, as that is written, and the rest of the run's path. */
interface Placed {
  run: StudyRun;
  folder: string;
  below: string;
}

function globOf(name: string): Glob {
  const wildcard = (part: string): string => (part.replace(REPEAT, '') ? '*' : '[0-9]*');
  return compileGlob(
    name.replace(/(\{[^}]*\})|[^{]+/g, (part, isUnknown) => (isUnknown ? wildcard : escapeGlob)(part)),
  );
}

function inOutputFolder(runs: readonly StudyRun[], config: string, home: string, written: string): Placed[] {
  const folder = comparable(written).replace(/\/$/, '');
  const names = folder.split('/').filter((name) => !/^\.*$/.test(name));
  /** `path` starts at the top of the file system, or anywhere. */
  const within = (path: string[], isAnchored: boolean, among = runs): Placed[] => {
    const globs = path.map(globOf);
    return among.flatMap((run) => {
      const parts = comparable(run.log.folder).split('/');
      const startsAt = (from: number): boolean =>
        globs.every((glob, at) => from + at < parts.length && glob.matches(parts[from + at]));
      const start = (isAnchored ? [0] : [...parts.keys()]).find(startsAt);
      return start === undefined ? [] : { run, folder, below: parts.slice(start + globs.length).join('/') };
    });
  };
  if (names.length === 0) return [];
  // The folder that it starts in is given at run time.
  if (/^\{[^}]*\}(\/|$)/.test(folder)) return within(names.slice(1), false, runsAround(runs, config));
  if (ABSOLUTE.test(folder)) {
    const exact = within(folder.split('/'), true);
    // Logs that were copied from a cluster keep the end of their path.
    return exact.length > 0 || names.length < 3 ? exact : within(names.slice(-2), false);
  }
  const found = basesOf(home).map((base) => within(resolveFolder(base, folder).split('/'), true));
  return found.find(({ length }) => length > 0) ?? [];
}

function isNamed({ names }: RunLink, { id, log, hparams }: StudyRun): boolean {
  return names.some((name) => [hparams.get('run_name'), fileName(id), fileName(log.folder)].includes(name));
}

import type { Problem } from '../logs/run';
import { metricTraits, unfilteredKind } from '../reading/keys/metrics';
import { parseKey } from '../reading/keys/parseKey';
import { asList, type StudyChoices, type Names } from './file/content';
import type { Path } from './file/parseYaml';
import type { CheckedFile } from './file/readStudyFile';
import { compileGlob, selectKeys } from './glob';
import { hparamNamed } from './hparams';
import { meantName, nearestSentence } from './nearestNames';
import { isMatched } from './rules';
import { isTested, type KeyInfo, type StudyRun } from './study';

/** `fault` ends a sentence that starts with the name. `others` are the names that it could have been. */
type Miss = { fault: string; others: string[] };
/** Null when the name matches something. */
type Check = (name: string) => Miss | null;

function miss(name: string, what: string, others: string[]): Miss {
  return { fault: `${what}.${nearestSentence(name, others)}`, others };
}

export function checksFor(runs: readonly StudyRun[]): Record<'key' | 'set' | 'metric' | 'hparam', Check> {
  const layouts = [...new Set(runs.map(({ keys }) => keys))];
  const isKey = (name: string): boolean => layouts.some((keys) => selectKeys(name, keys).items.length > 0);
  const noKey = (name: string, others: (info: KeyInfo) => string[]): Miss | null =>
    isKey(name) ? null : miss(name, 'matches no key', layouts.flat().flatMap(others));
  // The training loss, taken for the in-domain score, would spoil every result.
  const namesOfScore = ({ key, set, role }: KeyInfo): string[] =>
    role === 'train' || role === 'measure' || parseKey(key).nonScore ? [] : [set || key, key];
  return {
    key: (name) => noKey(name, ({ key }) => [key]),
    set: (name) => noKey(name, namesOfScore),
    metric(name) {
      const metrics = layouts.flat().flatMap((info) => (isTested(info) ? info.metric : []));
      const kinds = metrics.flatMap((metric) => [metricTraits(metric).kind, unfilteredKind(metric)]);
      if (kinds.includes(metricTraits(name).kind)) return null;
      return miss(name, 'is not a metric of any test set', metrics);
    },
    hparam(name) {
      if (isKey(name) || runs.some((run) => hparamNamed(run, name) !== undefined)) return null;
      const names = runs.flatMap(({ hparams }) => [...hparams.keys()]);
      return miss(name, 'matches no hyperparameter', names);
    },
  };
}

/** Names in a study file that match nothing in the runs that they govern. They are most often misspelt. */
export function unmatchedChoices({ file, problemAt }: CheckedFile, all: readonly StudyRun[]): Problem[] {
  const governed = all.filter(({ studyFile }) => studyFile === file);
  if (governed.length === 0) return [];
  const problems: Problem[] = [];
  const report = (path: Path, name: string, { fault, others }: Miss, isOfKey = false): void => {
    const meant = compileGlob(name).literal === null ? undefined : meantName(name, others);
    problems.push({ ...problemAt(path, `"${name}" ${fault}`), misnomer: { path, name, meant, isOfKey } });
  };
  const checkNames = (choices: StudyChoices, runs: readonly StudyRun[], place: Path): void => {
    const { key, set, metric, hparam } = checksFor(runs);
    const check = (path: Path, name: string, by: Check): void => {
      const missed = by(name);
      if (missed) report([...place, ...path], name, missed, by !== hparam);
    };
    const lists = { 'in-domain': set, ood: set, ignore: key, open: set, metric, hparams: hparam };
    for (const list of Object.keys(lists) as (keyof typeof lists)[])
      asList(choices[list]).forEach((name, at) => check([list, at], name, lists[list]));
    asList(choices.analysis?.['group-by']).forEach((name, at) =>
      check(['analysis', 'group-by', at], name, hparam),
    );
    for (const section of ['keys', 'sets'] as const)
      for (const name of Object.keys(choices[section] ?? {})) check([section, name], name, key);
  };
  const checkBlock = (block: StudyChoices & { match: Names }, place: Path): void => {
    const runs = governed.filter((run) => isMatched(run, block.match, file));
    if (runs.length > 0) return checkNames(block, runs, place);
    const [[first = ''], ids] = [asList(block.match), governed.map(({ id }) => id)];
    report([...place, 'match', 0], first, miss(first, 'matches no run that was read', ids));
  };
  checkNames(file.content, governed, []);
  file.content.runs?.forEach((block, at) => checkBlock(block, ['runs', at]));
  file.content.domains?.runs?.forEach(({ match }, at) => checkBlock({ match }, ['domains', 'runs', at]));
  return problems;
}

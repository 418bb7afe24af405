import {
  experimentNamed,
  experimentsOf,
  experimentWith,
  mainExperiment,
  studyByDefault,
  studyOf,
} from '../study/experiments';
import { compileGlob, escapeGlob } from '../study/glob';
import { asFolder } from '../study/rules';
import { filterStudy } from '../study/scores/filters';
import type { Scope, Study, StudyRun } from '../study/study';
import type { AnyAnalysis, Task } from './analysis';

/** A name that is no glob, run or folder stands for the runs that have it in their ids, in any case: "410m". */
function asGlobs(name: string, { runs }: Study): string[] {
  const ids = runs.map(({ id }) => id);
  if (compileGlob(name).literal === null || ids.some((id) => `${id}/`.startsWith(asFolder(name))))
    return [name];
  const spellings = ids.flatMap((id) => {
    const at = id.toLowerCase().indexOf(name.toLowerCase());
    return at < 0 ? [] : `*${escapeGlob(id.slice(at, at + name.length))}*`;
  });
  return spellings.length > 0 ? [...new Set(spellings)] : [name];
}

/** With no choice, or one that has gone: the experiment in which OOD sets were last scored in training, else the main one. */
export function studyIn(whole: Study, { experiment, run, group, ...filters }: Scope = {}): Study {
  const all = experimentsOf(whole);
  const isFollowed = ({ id, comparison, checkpoints }: StudyRun): boolean =>
    id === whole.lastTrained && comparison.ood.length > 0 && checkpoints > 1;
  const chosen =
    experimentWith(whole, { run, group }) ??
    all.find(({ name }) => name === experiment) ??
    all.find(({ runs }) => runs.some(isFollowed));
  const study = chosen ? studyOf(chosen, whole) : mainExperiment(whole);
  return filterStudy(study, { ...filters, runs: filters.runs?.flatMap((name) => asGlobs(name, study)) });
}

export function canAnswer(analysis: AnyAnalysis, study: Study, task: Task, params: object = {}): boolean {
  if (analysis.hasPage) return analysis.hasPage(study);
  const request = { study, task, params };
  const card = analysis.card?.(analysis.compute(request), request);
  return card ? !('needs' in card) : study.runs.some(({ comparison }) => comparison.ood.length > 1);
}

/** The experiment that a command is about: the named one, or else the likeliest that can answer its question. */
export function studyFor(
  analysis: AnyAnalysis,
  whole: Study,
  task: Task,
  params: { experiment?: string },
): Study {
  if (params.experiment !== undefined) return experimentNamed(whole, params.experiment);
  const all = experimentsOf(whole).map((experiment) => studyByDefault(experiment, whole));
  if (all.length < 2) return all.at(0) ?? whole;
  const accepts = (study: Study): boolean => {
    const request = { study, task, params };
    return !analysis.refusal?.(analysis.compute(request), request);
  };
  // Names that lie in different experiments are looked up among them all.
  return (
    all.find(
      (study) => accepts(study) && (analysis.suits?.(study) || canAnswer(analysis, study, task, params)),
    ) ??
    all.find(accepts) ??
    whole
  );
}

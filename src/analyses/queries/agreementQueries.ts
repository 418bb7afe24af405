import type { AnalysisSettings, Study } from '../../study/study';
import { analyseAgreement, analyseRun } from '../agreement/agreement';
import type { GroupResult } from '../agreement/result';
import type { QueryContext } from './context';

/** A group by name, or one run on its own. */
export interface Subject {
  group?: string;
  run?: string;
}

export interface AgreementAnswer {
  result: GroupResult;
  settings: AnalysisSettings;
}

function hasVerdict(group: GroupResult): boolean {
  return group.pairs.some((pair) => pair.verdict !== 'undefined');
}

/** With nothing chosen, show what is training now, else the first group that has something to say. */
export function leadingGroup(groups: readonly GroupResult[]): GroupResult | undefined {
  return (
    groups.find((group) => group.provisional && hasVerdict(group)) ??
    groups.find((group) => group.across === 'checkpoints' && hasVerdict(group)) ??
    groups.find(hasVerdict) ??
    groups[0]
  );
}

function resultFor({ study, task }: QueryContext, subject: Subject): GroupResult | undefined {
  const { groups } = analyseAgreement(study, task);
  const run = study.runs.find((candidate) => candidate.run.id === subject.run);
  if (!run) return groups.find((group) => group.name === subject.group) ?? leadingGroup(groups);
  const home = groups.find((group) => group.runs.includes(run.run.id));
  return home && (home.across === 'models' || home.runs.length === 1) ? home : analyseRun(run);
}

export function agreement(context: QueryContext, subject: Subject): AgreementAnswer | null {
  const result = resultFor(context, subject);
  const run = context.study.runs.find((candidate) => candidate.run.id === result?.runs[0]);
  return result && run ? { result, settings: run.settings } : null;
}

export function groupNames({ study, task }: QueryContext): string[] {
  return analyseAgreement(study, task).groups.map((group) => group.name);
}

/** Hyperparameters that take a few values, and so can split the runs into groups. */
export function groupingChoices({ study }: { study: Study }): string[] {
  const MOST_VALUES = 30;
  const values = new Map<string, Set<unknown>>();
  for (const run of study.runs) {
    for (const [name, value] of run.hparams) {
      const seen = values.get(name) ?? new Set();
      if (seen.size <= MOST_VALUES) values.set(name, seen.add(value));
    }
  }
  return [...values]
    .filter(([, seen]) => seen.size > 1 && seen.size <= MOST_VALUES)
    .map(([name]) => name)
    .sort();
}

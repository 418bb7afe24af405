import type { Study } from '../../study/study';
import type { Task } from '../task';
import { selectionFindings } from './findings';
import { selectInGroup } from './groupSelection';
import type { SelectionResult } from './result';
import { selectInSweeps } from './sweeps';
import { asSweepRun } from './sweepTrials';

/** Which checkpoint each rule keeps, and what that costs. A DomainBed run has its sweep's table instead, unless runs are analysed alone. */
export function analyseSelection(study: Study, task: Task): SelectionResult {
  const sweeps = selectInSweeps(study);
  const groups = study.groups.flatMap((group, index) => {
    task.progress('Comparing selection rules', index, study.groups.length);
    const [first] = group.runs;
    const inSweep = sweeps.length > 0 && asSweepRun(first) !== null && !first.settings.perRun;
    return (inSweep ? null : selectInGroup(group)) ?? [];
  });
  return { sweeps, groups, findings: selectionFindings(study).findings };
}

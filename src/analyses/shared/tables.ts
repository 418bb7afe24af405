import { bucketsOf } from '../../buckets';
import { experimentsOf, studyOf, testedKeys } from '../../study/experiments';
import { factsOf } from '../../study/facts/runFacts';
import type { Group, Study } from '../../study/study';
import { groupOf } from '../../study/groups';
import { inDomainKeys, inDomainLabelOf } from '../../study/setLabels';
import { algorithmsOf } from './domainBed';

/** Models that belong in one results table. */
export interface TableModels {
  name: string;
  groups: readonly Group[];
  /** A group is then an algorithm, whose runs are a search with each domain held out in turn. */
  isDomainBed: boolean;
}

/** The main one first. Models that were trained on different domains have different OOD sets, and so a table each. */
export const tablesOf = (study: Study): TableModels[] =>
  experimentsOf(study).flatMap((experiment): TableModels[] => {
    const { name, runs } = experiment;
    if (runs.every((run) => !run.settings.perRun && factsOf(run).search)) {
      const swept = runs.flatMap((run) => factsOf(run).search ?? []);
      const groups = [...algorithmsOf(swept, ['algorithm'])].map(([row, own]) =>
        groupOf(
          own.map(({ source }) => source),
          row,
        ),
      );
      return [{ name, groups, isDomainBed: true }];
    }
    const groups = studyOf(experiment, study).groups.filter(
      ({ runs: [first] }) => testedKeys(first.comparison).length > 0,
    );
    const domains = bucketsOf(groups, ({ runs: [first] }) => inDomainKeys(first));
    // A model with no in-domain score, such as a zero-shot one, stands in every table.
    const homeless = domains.size > 1 ? (domains.get('') ?? []) : [];
    if (homeless.length > 0) domains.delete('');
    return [...domains.values()]
      .sort((a, b) => b.length - a.length)
      .map((some) => ({
        name: domains.size > 1 ? `${name}, in-domain ${inDomainLabelOf(some[0].runs)}` : name,
        groups: [...some, ...homeless],
        isDomainBed: false,
      }));
  });

import { experimentsOf, studyOf } from '../../study/experiments';
import { factsOf } from '../../study/facts/runFacts';
import { partitionGroups } from '../../study/partition';
import { algorithmsOf } from '../../study/searches';
import { testedKeys } from '../../study/shapes';
import type { Group, Study } from '../../study/study';
import { inDomainLabelOf } from '../../study/setLabels';

/** Models that belong in one results table. */
export interface TableModels {
  name: string;
  /** What sets it apart from the other tables, for a reader. */
  title: string;
  groups: readonly Group[];
  /** A group is then an algorithm, whose runs are a search with each domain held out in turn. */
  isDomainBed: boolean;
}

/** The main one first. Models that were trained on different domains have different OOD sets, and so a table each. */
export const tablesOf = (study: Study): TableModels[] =>
  experimentsOf(study).flatMap((experiment): TableModels[] => {
    const { name, runs } = experiment;
    if (runs.every((run) => !run.settings.perRun && factsOf(run).search))
      return [{ name, title: name, groups: algorithmsOf(runs, ['algorithm']), isDomainBed: true }];
    const groups = studyOf(experiment, study).groups.filter(
      ({ runs: [first] }) => testedKeys(first.comparison).length > 0,
    );
    const parts = partitionGroups(study, ['in-domain'], groups);
    // A model with no in-domain score, such as a zero-shot one, stands in every table.
    const homeless = parts.find(([{ runs }]) => parts.length > 1 && runs[0].comparison.inDomain.length === 0);
    const domains = parts.filter((part) => part !== homeless);
    return domains
      .sort((a, b) => b.length - a.length)
      .map((some) => ({
        name: domains.length > 1 ? `${name}, in-domain ${inDomainLabelOf(some[0].runs)}` : name,
        title:
          domains.length > 1
            ? `Models${experimentsOf(study).length > 1 ? ` of ${name}` : ''} whose in-domain set is ${inDomainLabelOf(some[0].runs)}`
            : name,
        groups: some.concat(homeless ?? []),
        isDomainBed: false,
      }));
  });

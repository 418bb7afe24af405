import { LONGEST_LIST, type QueryContext } from '../queries/context';
import type { Finding } from '../finding';
import { candidatesOf } from './candidates';
import { selectionFindings } from './findings';
import { selectInGroup } from './groupSelection';
import type { GroupSelection, SweepSelection } from './result';
import { selectInSweeps } from './sweeps';

/** A table has a row and a column for each set, so it grows with the square of this. */
const MOST_SETS = 40;
const MOST_PICKS = 20;

export interface SelectionOverview {
  /** The groups that have checkpoints to choose from. */
  names: string[];
  sweeps: SweepSelection[];
  findings: Finding[];
}

function selectionOverview({ study }: QueryContext): SelectionOverview {
  const groups = study.groups.filter(({ runs }) => runs.some((run) => candidatesOf(run) !== null));
  const withOodFirst = groups.sort(
    (a, b) => Number(b.runs[0].comparison.ood.length > 0) - Number(a.runs[0].comparison.ood.length > 0),
  );
  return {
    names: withOodFirst.slice(0, LONGEST_LIST * 10).map(({ name }) => name),
    sweeps: selectInSweeps(study).slice(0, LONGEST_LIST),
    findings: selectionFindings(study).findings,
  };
}

function selectionOfGroup({ study }: QueryContext, { name }: { name: string }): GroupSelection | null {
  const group = study.groups.find((candidate) => candidate.name === name);
  const result = group && selectInGroup(group);
  if (!result) return null;
  const hidden = new Set(result.sets.slice(MOST_SETS).map(({ key }) => `best-on:${key}`));
  const cut = `Only the first ${MOST_SETS} of ${result.sets.length} sets are shown; the select command gives all.`;
  return {
    ...result,
    notes: hidden.size > 0 ? [...result.notes, cut] : result.notes,
    sets: result.sets.slice(0, MOST_SETS),
    rules: result.rules
      .filter((rule) => !hidden.has(rule.name))
      .map((rule) => ({
        ...rule,
        cells: rule.cells.slice(0, MOST_SETS),
        picks: rule.picks.slice(0, MOST_PICKS),
      })),
  };
}

export const SELECTION_QUERIES = { selectionOverview, selectionOfGroup };

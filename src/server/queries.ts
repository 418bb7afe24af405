import type { Queries } from '../analyses/analysis';
import { trainingCurves, type CurveRequest } from '../analyses/curves/curves';
import { READING_QUERIES } from '../analyses/queries/readingQueries';
import { planEdit } from '../analyses/queries/planEdit';
import { SET_QUERIES } from '../analyses/queries/setQueries';
import { STATUS_QUERIES } from '../analyses/queries/statusQueries';
import { allFindings } from '../analyses/registry';
import { linesFor, type LinesRequest } from '../evidence/addedSets/lines';
import { proposeSets } from '../evidence/addedSets/proposals';
import { conclusionsFor } from '../evidence/conclusions';
import type { RunLink } from '../evidence/evidence';
import { loggedRuns } from '../evidence/loggedRuns';
import { PAGE_QUERIES } from '../analyses/pageQueries';
import { REPORT_QUERIES } from '../report/queries';

/** Every question that a view can ask. Parameters and results are plain JSON, and typed from here. */
export const QUERIES = {
  hasRuns: ({ study }) => study.runs.length > 0,
  findings: ({ study, task }) => allFindings(study, task),
  curves: ({ study }, request: CurveRequest) => trainingCurves(study, request),
  planEdit,
  proposedSets: ({ study }, open: { names?: string[]; script?: string }) =>
    proposeSets(study, open.names, open.script),
  addedSetLines: (_, request: LinesRequest) => linesFor(request),
  // These two are apart, so that what needs no analysis never waits for one.
  configLogs: ({ study }, link: RunLink) => loggedRuns(study, link),
  configConclusions: ({ study, task }, link: RunLink) => conclusionsFor(study, link, task),
  ...STATUS_QUERIES,
  ...SET_QUERIES,
  ...PAGE_QUERIES,
  ...READING_QUERIES,
  ...REPORT_QUERIES,
} satisfies Queries;

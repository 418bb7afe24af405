import type { SavedClaim } from '../../study/study';
import { pairDetail } from '../agreement/pairDetail';
import { allFindings } from '../allFindings';
import { checkClaim, checkSavedClaims } from '../claims/checkClaim';
import { compareModels } from '../comparison/compareModels';
import { trainingCurves, type CurveRequest } from '../curves/curves';
import { agreement, groupingChoices, groupNames } from './agreementQueries';
import { claimChoices } from './claimQueries';
import type { QueryContext } from './context';
import { files, problems, runHome, runs } from './runQueries';
import { inDomainQuestion, sets } from './setQueries';
import { status } from './statusQueries';

type Query = (context: QueryContext, params: never) => unknown;

/** Every question that a view can ask. Parameters and results are plain JSON, and typed from here. */
export const QUERIES = {
  status,
  runs,
  runHome,
  problems,
  files,
  sets,
  inDomainQuestion,
  groupNames,
  groupingChoices,
  agreement,
  claimChoices,
  hasRuns: ({ study }) => study.runs.length > 0,
  findings: ({ study, task }) => allFindings(study, task),
  pair: ({ study }, { group, a, b }: { group: string; a: string; b: string }) =>
    pairDetail(study, group, a, b),
  comparison: ({ study, task }, { by }: { by?: string }) => compareModels(study, by ?? null, task),
  claim: ({ study, task }, claim: SavedClaim) => checkClaim(study, claim, task),
  savedClaims: ({ study, task }) => checkSavedClaims(study, task).claims,
  curves: ({ study }, request: CurveRequest) => trainingCurves(study, request),
} satisfies Record<string, Query>;

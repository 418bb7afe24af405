import type { KeyInfo, Study, StudyRun } from '../../study/study';
import { count, listOf } from '../../text/phrases';
import { analyseCohorts } from '../agreement/analyseCohort';
import { cohortsOf } from '../agreement/cohorts';
import { agreementFindings } from '../agreement/findings';
import { pairSummary } from '../agreement/summary';
import { pairFigures } from '../agreement/wording';
import { mainLogsOf } from '../evidence';
import { costOfPicking } from '../selection/costOfPicking';
import type { Task } from '../task';
import type { Conclusions } from './evidence';

const MOST_DETAILS = 5;

/** The plainest conflict of the set that picks checkpoints with another, and what picking by it costs. */
export function pickConflict(
  study: Study,
  runs: readonly StudyRun[],
  picked: KeyInfo,
  task: Task,
): Conclusions['picks'] {
  const linked = new Set(runs);
  const cohorts = cohortsOf(study).filter((cohort) => cohort.runs.some((run) => linked.has(run)));
  const analyses = analyseCohorts(cohorts, task);
  // The agreement analysis may compare the set on another metric than the one that picks.
  const ownKeys = new Set(
    runs.flatMap(({ comparison }) =>
      comparison.ood.filter(({ set }) => set === picked.set).map(({ key }) => key),
    ),
  );
  const conflicts = analyses
    .flatMap((analysis) => analysis.result.pairs.map((pair) => ({ analysis, pair })))
    .filter(({ pair }) => pair.verdict === 'conflict' && ownKeys.has(pair.a) !== ownKeys.has(pair.b))
    .sort((a, b) => (a.pair.ci?.[1] ?? 0) - (b.pair.ci?.[1] ?? 0));
  if (conflicts.length === 0) return [];

  const [{ analysis, pair }] = conflicts;
  const { terms, result, cohort } = analysis;
  const [own, other] = ownKeys.has(pair.a) ? [pair.a, pair.b] : [pair.b, pair.a];
  const ownRuns = cohort.runs.filter((run) => linked.has(run));
  const cost = costOfPicking(ownRuns, picked.key);
  const losses = (cost?.costs ?? [])
    .filter(({ regret, key }) => regret > 0 && key !== own)
    .sort((a, b) => Number(b.key === other) - Number(a.key === other))
    .map(({ text, label }) => `${text} on ${label}`);
  const average = cost && cost.runs > 1 ? `, on average over ${count(cost.runs, 'run')}` : '';
  const costSentence =
    losses.length > 0
      ? ` Against each set's best checkpoint, picking by it costs ${listOf(losses, 2)}${average}.`
      : '';
  const where = analyses.length > 1 ? ` in ${result.name}` : '';
  const overall = agreementFindings(analyses).find(({ code }) => code === 'ood-conflict');
  return [
    {
      key: picked.key,
      details: conflicts.slice(0, MOST_DETAILS).map((each) => pairSummary(each.pair, each.analysis.terms)),
      finding: {
        code: 'ood-conflict',
        severity: overall?.severity ?? 'warning',
        message: `${terms.labelOf(own)} conflicts with ${terms.labelOf(other)}${where} once ${terms.inDomain} is controlled for (${pairFigures(pair)}).${costSentence}`,
        nextStep: 'Pick by an in-domain validation score, and report both sets.',
        provisional: result.provisional,
        evidence: {
          groups: [result.name],
          keys: [own, other],
          files: mainLogsOf(ownRuns),
          destination: { view: 'agreement', selection: { group: result.name, a: pair.a, b: pair.b } },
        },
      },
    },
  ];
}

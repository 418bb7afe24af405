import { pointCount } from '../../logs/seriesTable';
import { bucketsOf } from '../../study/buckets';
import type { KeyInfo, Study, StudyRun } from '../../study/study';
import { analyseAgreement } from '../agreement/agreement';
import { leadingGroup } from './agreementQueries';
import { scopeOf } from './choiceScope';
import { LONGEST_LIST, matchesFilter, type QueryContext } from './context';

export interface KeyRow extends KeyInfo {
  points: number;
  /** Whether the analyses use it: of a set's several metrics, only one is. */
  used: boolean;
}

/** The roles of one run's keys, which stand for all runs that resolve alike. */
export interface SetsAnswer {
  run: string;
  alike: number;
  /** One run for each distinct set of roles in the study. */
  examples: { run: string; alike: number }[];
  /** The runs that a choice must be limited to, because others give the same keys other roles. */
  scope?: string[];
  metric: string | null;
  otherMetrics: readonly string[];
  total: number;
  keys: KeyRow[];
}

export interface InDomainQuestion {
  run: string;
  alike: number;
  scope?: string[];
  candidates: readonly KeyInfo[];
}

const ROLE_ORDER = ['in-domain', 'ood', 'train', 'baseline', 'measure', 'ignored'];

function runsByRoles(study: Study): StudyRun[][] {
  return [...bucketsOf(study.runs, ({ comparison }) => comparison).values()];
}

export function sets(
  { study, task }: QueryContext,
  params: { run?: string; filter?: string },
): SetsAnswer | null {
  const all = runsByRoles(study);
  const wanted = params.run ?? leadingGroup(analyseAgreement(study, task).groups)?.runs[0];
  const runs = all.find((alike) => alike.some(({ run }) => run.id === wanted)) ?? all.at(0);
  if (!runs) return null;
  const [{ run, keys, comparison }] = runs;
  const used = new Set(
    [...comparison.inDomain, ...comparison.ood, ...comparison.train].map(({ key }) => key),
  );
  const rank = ({ key, role }: KeyInfo): number =>
    ROLE_ORDER.indexOf(role) + (used.has(key) ? 0 : ROLE_ORDER.length);
  const matching = keys
    .filter(({ key, role }) => matchesFilter(`${key} ${role}`, params.filter))
    .sort((first, second) => rank(first) - rank(second));
  return {
    run: run.id,
    alike: runs.length,
    examples: [...new Set([runs, ...all])]
      .slice(0, LONGEST_LIST)
      .map((alike) => ({ run: alike[0].run.id, alike: alike.length })),
    scope: scopeOf(runs, all),
    metric: comparison.metric,
    otherMetrics: comparison.otherMetrics,
    total: matching.length,
    keys: matching
      .slice(0, LONGEST_LIST)
      .map((info) => ({ ...info, points: pointCount(run.series, info.key), used: used.has(info.key) })),
  };
}

/** The open question about these runs' in-domain set, or with no run given, the first open one. */
export function inDomainQuestion(
  { study }: QueryContext,
  { run }: { run?: string },
): InDomainQuestion | null {
  const all = runsByRoles(study);
  const runs = all.find(
    (alike) =>
      alike[0].comparison.inDomainCandidates.length > 0 &&
      (run === undefined || alike.some((member) => member.run.id === run)),
  );
  if (!runs) return null;
  const candidates = runs[0].comparison.inDomainCandidates.slice(0, LONGEST_LIST);
  return { run: runs[0].run.id, alike: runs.length, scope: scopeOf(runs, all), candidates };
}

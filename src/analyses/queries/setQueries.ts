import { isMatched } from '../../study/rules';
import { bucketsOf } from '../../buckets';
import { pointCount } from '../../logs/seriesTable';
import { compileGlob } from '../../study/glob';
import type { KeyInfo, StudyRun } from '../../study/study';
import { hasWords } from '../../text/search';
import type { Queries } from '../analysis';
import { resolveSubject, type Subject } from '../shared/subject';

const ROLE_ORDER = ['in-domain', 'ood', 'train', 'baseline', 'measure', 'ignored'];

/** Of a set's several metrics, only one is used. */
export function usedFirst(keys: readonly KeyInfo[], used: ReadonlySet<string>): KeyInfo[] {
  const rank = ({ key, role }: KeyInfo): number =>
    ROLE_ORDER.indexOf(role) + (used.has(key) ? 0 : ROLE_ORDER.length);
  return keys.toSorted((a, b) => rank(a) - rank(b));
}

/** The keys to which the study file gives a direction. */
function turnedKeys(run: StudyRun): (string | null)[] {
  const { studyFile } = run;
  if (!studyFile) return [];
  const blocks = (studyFile.content.runs ?? []).filter(({ match }) => isMatched(run, match, studyFile));
  return [studyFile.content, ...blocks].flatMap(({ keys = {} }) =>
    Object.entries(keys).flatMap(([name, { direction }]) => (direction ? compileGlob(name).literal : [])),
  );
}

export const SET_QUERIES = {
  /** The roles of one run's keys, which stand for all runs that resolve alike. `most` limits the keys. */
  sets({ study }, asked: Subject & { filter?: string; most?: number }) {
    const chosen = resolveSubject(study, asked);
    if (!chosen) return null;
    const { series, id, keys, comparison } = chosen.lead;
    const { inDomain, ood, train, metric, otherMetrics } = comparison;
    const byRoles = bucketsOf(study.runs, (each) => each.comparison);
    const kinds = [...byRoles.values()].map((alike) => ({ run: alike[0].id, alike: alike.length }));
    const kindAt = [...byRoles.keys()].indexOf(comparison);
    const used = new Set([...inDomain, ...ood, ...train].map(({ key }) => key));
    const turned = turnedKeys(chosen.lead);
    const matching = keys.filter(({ key, role }) => hasWords(`${key} ${role}`, asked.filter));
    const rows = usedFirst(matching, used)
      .slice(0, asked.most)
      .map((info) => {
        const points = pointCount(series, info.key);
        return { ...info, points, used: used.has(info.key), isTurned: turned.includes(info.key) };
      });
    const group = { name: chosen.group.name, size: chosen.group.runs.length };
    const [{ alike }, total] = [kinds[kindAt], matching.length];
    return { run: id, alike, group, kinds, kindAt, metric, otherMetrics, total, keys: rows };
  },
} satisfies Queries;

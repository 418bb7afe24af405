import { UNWATCHED } from '../../src/analyses/analysis';
import { CORRELATE } from '../../src/analyses/correlate';

/** What `correlate --json` would print. */
export function correlate(
  study,
  task = UNWATCHED,
  params = {},
): { groups: any[]; pooled: any[]; findings: any[]; comparison: any } {
  const request = { study, task, params };
  return CORRELATE.json!(CORRELATE.compute(request), request) as any;
}

/** What the parts that drive the server share. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { queryKey, type QueryKey } from '../../../src/protocol';
import { Server } from '../server';
import { percentile, type Bench } from './timing';

const PATIENCE_MS = 180_000;

export const AGREEMENT = queryKey('agreement', {});

/** What the status bar, the side panel and the Agreement view watch between them. */
export function panelQueries(run: string, group: string): QueryKey[] {
  return [
    AGREEMENT,
    queryKey('status', {}),
    queryKey('hasRuns', {}),
    queryKey('runs', {}),
    queryKey('findings', {}),
    queryKey('problems', {}),
    queryKey('groupNames', {}),
    queryKey('groupingChoices', {}),
    queryKey('inDomainQuestion', { run }),
    queryKey('sets', { run, filter: 'in-domain' }),
    queryKey('pair', { group, a: 'ood_set0_acc', b: 'ood_set2_acc' }),
  ];
}

export async function withServer<Result>({ dist }: Bench, use: (server: Server) => Promise<Result>) {
  const server = new Server(join(dist, 'server.js'));
  try {
    return await use(server);
  } finally {
    server.kill();
  }
}

/** The next notification of this kind that passes the test. */
export function notified(server: Server, method: string, passes: (params: any) => unknown) {
  return new Promise<any>((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`The server sent no ${method}.`)), PATIENCE_MS).unref();
    server.on(method, function listen(params) {
      if (!passes(params)) return;
      server.off(method, listen);
      clearTimeout(timer);
      resolve(params);
    });
  });
}

/** Of all threads, from the scheduler's own count, which is finer than the clock ticks in `stat`. */
export function cpuMilliseconds({ child }: Server) {
  const threads = `/proc/${child.pid}/task`;
  return readdirSync(threads)
    .map((thread) => parseInt(readFileSync(join(threads, thread, 'schedstat'), 'utf8')) / 1e6)
    .reduce((sum, spent) => sum + spent);
}

export function describeWaits(waits: number[]) {
  const [median, high, most] = [0.5, 0.95, 1].map((share) => percentile(waits, share).toFixed(0));
  return `median ${median} ms, 95th percentile ${high} ms, longest ${most} ms, of ${waits.length}`;
}

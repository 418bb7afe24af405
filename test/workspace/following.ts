import { onTestFinished, vi } from 'vitest';
import { LogFollower, type LogFollowerOptions } from '../../src/workspace/logFollower';
import type { LogSnapshot } from '../../src/workspace/logIndex';
import { pointsOf } from '../logs/binary/feed';
import { runsIn, withRuns } from '../support/readLogs';

export function range(first: number, last: number, by = 1) {
  return Array.from({ length: Math.floor((last - first) / by) + 1 }, (_, index) => first + index * by);
}

/** A simulated log. Its values, `base` plus a thousandth a step, tell where each came from. */
export function csv(steps: number[], base = 0.5) {
  return `step,val_acc\n${steps.map((step) => `${step},${scoreAt(step, base)}\n`).join('')}`;
}

export function scoreAt(step: number, base = 0.5) {
  return Number((base + step / 1000).toFixed(6));
}

export function scores(steps: number[], base = 0.5) {
  return Object.fromEntries(steps.map((step) => [step, scoreAt(step, base)]));
}

/** Each run's values, by id, key and step. */
export function valuesIn({ logs }: Pick<LogSnapshot, 'logs'>) {
  return Object.fromEntries(runsIn(logs).map((run) => [run.id, pointsOf(run.series)]));
}

export function idsIn({ logs }: LogSnapshot) {
  return runsIn(logs).map((run) => run.id);
}

/** Follows a folder until the test ends. Unless told otherwise it has no watches, and polls rarely. */
export async function following(root: string, options: Partial<LogFollowerOptions> = {}) {
  const snapshots: ReturnType<typeof withRuns>[] = [];
  const onSnapshot = (snapshot: LogSnapshot) => void snapshots.push(withRuns(snapshot));
  const follower = new LogFollower({
    roots: [root],
    watch: false,
    pollMs: 3_600_000,
    onSnapshot,
    ...options,
  });
  onTestFinished(() => follower.dispose());
  await follower.start();
  const latest = () => snapshots.at(-1)!;
  return {
    follower,
    snapshots,
    latest,
    rescanned: () => follower.rescan().then(latest),
    until: (check: (snapshot: ReturnType<typeof withRuns>) => void) =>
      vi.waitFor(() => check(latest()), { timeout: 60_000, interval: 5 }),
  };
}

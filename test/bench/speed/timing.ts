import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Workloads } from './workloads';

export interface Bench {
  workloads: Workloads;
  dist: string;
  python: string;
  repeats: number;
  /** Folders whose pages are timed in place of the simulated ones. */
  logs?: string[];
}

export interface Cost {
  seconds: number;
  cpuSeconds: number;
  megabytes: number;
}

export type Timed = Cost & { output: string };

const ENVIRONMENT = {
  ...process.env,
  // NumPy at its best: free to pick its kernel, and on one thread, as more slow pyGAM's small matrices down.
  OPENBLAS_CORETYPE: undefined,
  OPENBLAS_L2_SIZE: undefined,
  OMP_NUM_THREADS: '1',
  // Node parses these certificates at each start, and nothing here makes a secure connection.
  NODE_EXTRA_CA_CERTS: undefined,
};

export function ours({ dist }: Bench, ...args: string[]) {
  return [process.execPath, join(dist, 'cli.js'), ...args];
}

export function peer({ python }: Bench, script: string, ...args: string[]) {
  return [python, fileURLToPath(new URL(`peers/${script}.py`, import.meta.url)), ...args];
}

/** One whole process, from its start to its exit, by GNU time. */
export function timed(command: string[]): Timed {
  const started = performance.now();
  const { error, status, stdout, stderr } = spawnSync('time', ['-f', '%U %S %M', ...command], {
    env: ENVIRONMENT,
    maxBuffer: 2 ** 30,
  });
  const seconds = (performance.now() - started) / 1000;
  if (error) throw new Error(`The benchmark needs GNU time on the PATH: ${error.message}`);
  if (status !== 0) throw new Error(`${command.join(' ')} failed:\n${stderr}`);
  const [user, system, kibibytes] = String(stderr).trim().split('\n').at(-1)!.split(' ').map(Number);
  return { seconds, cpuSeconds: user + system, megabytes: (kibibytes * 1024) / 1e6, output: String(stdout) };
}

export function percentile(values: number[], share: number) {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
}

/** The median cost of each contender. They take turns, so that a busy spell falls on all alike. */
export function race({ repeats }: Bench, ...contenders: (string[] | (() => Timed))[]): Timed[] {
  const rounds = Array.from({ length: repeats }, () =>
    contenders.map((contender) => (Array.isArray(contender) ? timed(contender) : contender())),
  );
  return contenders.map((_, at) => {
    const median = (field: keyof Cost) =>
      percentile(
        rounds.map((round) => round[at][field]),
        0.5,
      );
    return {
      seconds: median('seconds'),
      cpuSeconds: median('cpuSeconds'),
      megabytes: median('megabytes'),
      output: rounds[0][at].output,
    };
  });
}

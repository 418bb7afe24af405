import { makeModel, makeRun, makeStudy } from '../support/runs';
import { seededRandom } from '../bench/calibration/simulate';

interface Simulation {
  checkpoints?: number;
  /** Added to a set's accuracy. */
  gains?: Record<string, number>;
}

/**
 * Simulated accuracies: `val_acc` rises, and each OOD set follows it. Beyond that, a set's loading is its
 * correlation with one shared noise, so the true partial correlation of two sets is the product of their loadings.
 */
export function simulate(
  seed: string,
  loadings: Record<string, number>,
  { checkpoints = 80, gains = {} }: Simulation = {},
): Record<string, number[]> {
  const { normal } = seededRandom(seed);
  const inDomain = Array.from(
    { length: checkpoints },
    (_, i) => 0.5 + (0.4 * i) / checkpoints + 0.001 * normal(),
  );
  const shared = inDomain.map(() => normal());
  const sets = Object.entries(loadings).map(([set, loading]) => [
    `${set}_acc`,
    inDomain.map((score, i) => {
      const noise = loading * shared[i] + Math.sqrt(1 - loading ** 2) * normal();
      return 0.8 * score - 0.1 + (gains[set] ?? 0) + 0.01 * noise;
    }),
  ]);
  return { val_acc: inDomain, ...Object.fromEntries(sets) };
}

export function simulatedRun(
  id: string,
  loadings: Record<string, number>,
  options: Simulation & Parameters<typeof makeRun>[2] = {},
) {
  const { checkpoints, gains, ...rest } = options;
  return makeRun(id, simulate(id, loadings, { checkpoints, gains }), { hparams: { name: id }, ...rest });
}

/** The same scores, each checkpoint as a model of its own. */
export function simulatedTable(
  name: string,
  loadings: Record<string, number>,
  rows: number,
  options: Parameters<typeof makeModel>[2] = {},
) {
  const columns = Object.entries(simulate(name, loadings, { checkpoints: rows }));
  return Array.from({ length: rows }, (_, row) =>
    makeModel(
      `${name}${row}`,
      Object.fromEntries(columns.map(([key, values]) => [key, values[row]])),
      options,
    ),
  );
}

/** Keys that start with `val` are in-domain and the rest are OOD, whatever their names suggest. */
export function studyOf(
  runs: Parameters<typeof makeStudy>[0],
  options: Parameters<typeof makeStudy>[1] = {},
) {
  const keys = [...new Set(runs.flatMap((run) => run.series.keys))];
  const inDomain = keys.filter((key) => key.startsWith('val'));
  return makeStudy(runs, { inDomain, ood: keys.filter((key) => !inDomain.includes(key)), ...options });
}

export function csvOf(columns: Record<string, number[]>) {
  const [first] = Object.values(columns);
  const rows = first.map((_, row) => [row + 1, ...Object.values(columns).map((values) => values[row])]);
  return [['step', ...Object.keys(columns)], ...rows].map((row) => `${row.join(',')}\n`).join('');
}

import { seededRandom } from '../../bench/calibration/simulate';

export const HEADER = 'step,val_acc,ood_sketch_acc,ood_noise_acc\n';

/** Simulated checkpoints. The two OOD sets share a noise term, with this sign. */
export function simulatedRows(from, to, sign) {
  const random = seededRandom(`rows from ${from}`);
  return Array.from({ length: to - from }, (_, at) => {
    const inDomain = 0.5 + 0.002 * (from + at) + 0.01 * random.normal();
    const shared = 0.02 * random.normal();
    const ood = (noise) => inDomain - 0.2 + noise + 0.008 * random.normal();
    return [from + at, inDomain, ood(shared), ood(sign * shared)];
  });
}

export function csv(rows) {
  return rows.map((row) => `${row.join()}\n`).join('');
}

/** The textbook first-order partial correlation, from three Pearson correlations, as the panel prints it. */
export function textbookPartial(rows) {
  const centred = (column) => {
    const mean = rows.reduce((sum, row) => sum + row[column], 0) / rows.length;
    return rows.map((row) => row[column] - mean);
  };
  const dot = (u, v) => u.reduce((sum, value, at) => sum + value * v[at], 0);
  const r = (u, v) => dot(u, v) / Math.sqrt(dot(u, u) * dot(v, v));
  const [x, a, b] = [1, 2, 3].map(centred);
  const partial = (r(a, b) - r(a, x) * r(b, x)) / Math.sqrt((1 - r(a, x) ** 2) * (1 - r(b, x) ** 2));
  return `${partial < 0 ? '−' : '+'}${Math.abs(partial).toFixed(2)}`;
}

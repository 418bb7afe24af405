import { expect, test } from 'vitest';
import { pairVerdict } from '../../src/stats/verdict';

test.each([
  [0.5, [0.2, 0.7], 0.01, 'agree'],
  [-0.5, [-0.7, -0.2], 0.01, 'conflict'],
  [0.5, [0.02, 0.7], 0.08, 'inconclusive'],
  [0, [-0.25, 0.25], 0.9, 'unrelated'],
  [0.1, [-0.15, 0.35], 0.4, 'inconclusive'],
] as const)('%d in %j with q = %d is %s', (partial, [low, high], q, verdict) => {
  expect(pairVerdict({ partial, ci: [low, high] }, q)).toBe(verdict);
});

import { expect, test } from 'vitest';
import { placeholderIn } from '../../../src/study/scores/scoredSeries';
import { cliJson, folderWith } from '../../support/cli';

test.each([
  ['zeros before learning starts', [0, 0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6]],
  ['a hard set that often scores 0', [0, 0.01, 0, 0, 0.02, 0.01, 0, 0.01, 0, 0, 0.03, 0, 0.01]],
  ['a return of -1 among other negative ones', [-3, -1, -0.5, 2]],
])('real scores stay: %s', (_, logged) => {
  expect(placeholderIn(Float64Array.from(logged))).toBeNull();
});

/** Two made-up sets that pull against each other, scored at every third step. */
async function correlated(filler: string) {
  const rows = Array.from({ length: 90 }, (_, step) => {
    const [inDomain, swing] = [0.6 + step / 400, 0.03 * Math.sin(step * step)];
    const sets = [inDomain - 0.2 + swing, inDomain - 0.3 - swing + 0.004 * Math.cos(step ** 3)];
    return [step, inDomain, ...(step % 3 === 2 ? sets : [filler, filler])].join(',');
  });
  const folder = folderWith({ 'log.csv': ['step,id_acc,a_acc,b_acc', ...rows, ''].join('\n') });
  return (await cliJson('correlate', folder)).groups[0];
}

test.each(['0', '-1'])(
  '%s in the rows that were not scored gives the result of blank cells',
  async (filler) => {
    const { pairs, notes } = await correlated(filler);
    expect(pairs).toEqual((await correlated('')).pairs);
    expect(pairs[0].verdict).toBe('conflict');
    expect(notes).toContain('A 0 or −1 under a_acc and b_acc was taken to mean "not scored", and left out.');
  },
);

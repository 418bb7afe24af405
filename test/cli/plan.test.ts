import { expect, it } from 'vitest';
import { median } from '../../src/stats/vectors';
import { csvOf, simulate } from '../analyses/simulated';
import { cli, cliJson, folderWith } from '../support/cli';

const SETS = { ood_a: 0.85, ood_b: 0.8, ood_c: 0.75, ood_d: 0.7 };
const seeds = (amount, checkpoints) =>
  folderWith(
    Object.fromEntries(
      Array.from({ length: amount }, (_, seed) => [
        `net-seed${seed}/metrics.csv`,
        csvOf(simulate(`plan ${seed}`, SETS, { checkpoints })),
      ]),
    ),
  );

it('foretells from one short run the width that more seeds and checkpoints give', async () => {
  const { groups } = await cliJson('plan', seeds(1, 20), '--seeds', '4', '--checkpoints', '60');
  const [{ pairs }] = (await cliJson('correlate', seeds(4, 60))).groups;
  const ratio = groups[0].forecast.width / median(pairs.map(({ carryOver: { ci } }) => ci[1] - ci[0]));
  expect(groups).toMatchObject([
    { name: expect.any(String), forecast: { seeds: 4, checkpoints: 60 }, advice: expect.any(String) },
  ]);
  const answered = pairs.filter(({ carryOver }) => carryOver.answer !== 'unknown').length / pairs.length;
  const [fewest, most] = groups[0].forecast.answeredRange;
  expect(fewest <= answered && answered <= most && fewest < most).toBe(true);
  expect(Math.abs(Math.log(ratio))).toBeLessThan(Math.log(1.5));
});

it('recommends the cheapest design, which answers more than the runs so far', async () => {
  const [{ forecast, now, options, advice }] = (await cliJson('plan', seeds(1, 20))).groups;
  expect(options[0]).toMatchObject({ ...forecast, cost: Math.min(...options.map(({ cost }) => cost)) });
  expect(forecast.answered).toBeGreaterThan(now.answered);
  expect(advice).toMatch(
    /unknown: for example, .* of the time\. The cheapest way to settle most of them is \d+ /,
  );
});

it('works from stated assumptions with no path, no logs or too short a run', async () => {
  for (const paths of [[], [folderWith({})], [seeds(1, 4)]]) {
    const { groups } = await cliJson('plan', ...paths, '--seeds', '5');
    expect(groups).toMatchObject([
      { forecast: { seeds: 5, checkpoints: 20 }, advice: expect.stringContaining('assumes') },
    ]);
  }
});

it.each([
  ['plan', '--seeds', '0'],
  ['plan', 'no-such-folder'],
  ['correlate', '.', '--bar', '0.4'],
])('refuses %s %s', async (...argv) => {
  expect((await cli(...argv)).code).toBe(2);
});

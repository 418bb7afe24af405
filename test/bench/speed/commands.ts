/** The command line against its peers. */
import { join } from 'node:path';
import { against, againstPeer, checkSame, describeCost, note } from './report';
import { shapes } from './shapes';
import { ours, peer, race, timed, type Bench, type Timed } from './timing';

const MOST_GROWTH = { atMost: 12 };
const ONE_CORE = ['taskset', '--cpu-list', '0'];

function correlating(bench: Bench, runs: number, length: number) {
  return ours(bench, 'correlate', bench.workloads.checkpoints(runs, length), '--per-run', '--json');
}

function ranking(bench: Bench, models: number, scores: string) {
  const columns = ['--measure', 'measure.*', '--hparam', 'hp.*', '--target', 'gap.*'];
  const table = bench.workloads.sweep(models);
  return ours(bench, 'measures', table, ...columns, '--test-size', '10000', '--score', scores, '--json');
}

function reading(bench: Bench, scalars: number) {
  return ours(bench, 'runs', bench.workloads.scalars(scalars), '--json');
}

export function correlate(bench: Bench) {
  const table = bench.workloads.checkpoints(50, 200);
  const [us, them] = race(bench, correlating(bench, 50, 200), peer(bench, 'correlate', table));
  const partials = JSON.parse(us.output).groups.flatMap(({ runs, pairs }) =>
    pairs.map(({ a, b, partial }) => [[runs[0].match(/model\d+/)[0], ...[a, b].sort()].join(' '), partial]),
  );
  if (!us.output.includes('"carryOver":{')) throw new Error('The pairs have no carry-over chance.');
  checkSame(Object.fromEntries(partials), JSON.parse(them.output), 1e-5);
  againstPeer('pandas and pyGAM, point estimates only', us, them, 10);
}

/** Each side runs once, as the peer takes minutes. */
export function blanks(bench: Bench) {
  for (const { name, at } of shapes(bench).filter(({ hasBlanks }) => hasBlanks)) {
    const table = join(at(10), 'results.csv');
    const sides = [ours(bench, 'correlate', table, '--json'), peer(bench, 'blanks', table)];
    const [us, them] = race({ ...bench, repeats: 1 }, ...sides);
    const [{ pairs }] = JSON.parse(us.output).groups;
    const partials = pairs.map(({ a, b, partial }) => [[a, b].sort().join(' '), partial]);
    note(`${name}:`);
    checkSame(Object.fromEntries(partials), JSON.parse(them.output), 1e-5);
    againstPeer('pandas and pyGAM, point estimates only', us, them, 2);
  }
}

export function measures(bench: Bench) {
  const [us, them, costlier] = race(
    bench,
    ranking(bench, 10_000, 'tau,psi'),
    peer(bench, 'kendall', bench.workloads.sweep(10_000)),
    ranking(bench, 10_000, 'tau,psi,cmi,sign-error'),
  );
  const taus = JSON.parse(us.output).targets.flatMap(({ name, measures }) =>
    measures.map(({ key, tau }) => [`${key} ${name}`, tau]),
  );
  checkSame(Object.fromEntries(taus), JSON.parse(them.output), 1e-9);
  againstPeer('pandas and SciPy, τ only', us, them, 4);
  note(`With CMI and sign error: ${describeCost(costlier)}`);
  against('that time over that of τ and Ψ', costlier.seconds / us.seconds, '×', { atMost: 20 });
}

/** The count and the sum of each series. The timed command prints no values, so they are exported apart. */
function seriesTotals(bench: Bench, folder: string) {
  const totals: Record<string, number> = {};
  const { output } = timed(ours(bench, 'export', folder));
  for (const [, run, key, value] of output.matchAll(/^(run\d+),\d+,(.*),(.*)$/gm)) {
    totals[`${run} ${key} count`] = (totals[`${run} ${key} count`] ?? 0) + 1;
    totals[`${run} ${key} sum`] = (totals[`${run} ${key} sum`] ?? 0) + Number(value);
  }
  return totals;
}

export function events(bench: Bench) {
  const folder = bench.workloads.scalars(500_000);
  const [us, them] = race(bench, reading(bench, 500_000), peer(bench, 'python_loader', folder));
  checkSame(seriesTotals(bench, folder), JSON.parse(them.output), 1e-4);
  againstPeer("TensorBoard's Python loader", us, them, 30);
}

export function rust(bench: Bench) {
  const folder = bench.workloads.scalars(2_000_000);
  // That loader is a server and never exits, so its driver reports the cost up to the end of the load.
  const load =
    (...flags: string[]) =>
    (): Timed => {
      const { output } = timed([...ONE_CORE, ...peer(bench, 'rust_loader', folder, ...flags)]);
      return { ...JSON.parse(output).cost, output };
    };
  const [us, them, checking] = race(
    bench,
    [...ONE_CORE, ...reading(bench, 2_000_000)],
    load(),
    load('--checksum'),
  );
  checkSame(seriesTotals(bench, folder), JSON.parse(them.output).totals, 1e-4);
  againstPeer("TensorBoard's Rust loader", us, them, 1);
  note(`The same, verifying checksums as we do: ${describeCost(checking)}`);
}

export function growth(bench: Bench) {
  const cases: [string, string[], string[]][] = [
    ['reading, 500,000 to 5 million scalars', reading(bench, 500_000), reading(bench, 5_000_000)],
    ['correlation, 50 to 500 runs', correlating(bench, 50, 200), correlating(bench, 500, 200)],
    ['correlation, 200 to 2,000 checkpoints', correlating(bench, 50, 200), correlating(bench, 50, 2000)],
    ['one run, 2,000 to 20,000 checkpoints', correlating(bench, 1, 2000), correlating(bench, 1, 20_000)],
    [
      'τ and Ψ, 10,000 to 100,000 models',
      ranking(bench, 10_000, 'tau,psi'),
      ranking(bench, 100_000, 'tau,psi'),
    ],
  ];
  for (const [name, ...commands] of cases) {
    const [small, large] = race(bench, ...commands);
    note(`${name}: ${describeCost(small)}, then ${describeCost(large)}`);
    against('growth in time', large.seconds / small.seconds, '×', MOST_GROWTH);
    against('growth in memory', large.megabytes / small.megabytes, '×', MOST_GROWTH);
  }
}

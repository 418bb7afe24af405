import { summarise, sumOfVariances } from '../../stats/meanDifference';
import { extent, mean, median, sum } from '../../stats/vectors';
import { factsOf } from '../../study/facts/runFacts';
import { signOf } from '../../study/scores/columns';
import { copiedSets } from '../../study/scores/copies';
import { keysOf, labelsOf } from '../../study/setLabels';
import type { KeyInfo } from '../../study/study';
import { pointsIn } from '../shared/axes';
import { searchWinners, seedsOf, type RuleTable } from '../shared/checkpointRule';
import { contrasterOf, type Sample, sampleOf } from '../shared/samples';
import { type Column, type Row, signOfColumn, withRole } from './result';

function keysFor({ runs }: RuleTable, isDomainBed: boolean): [inDomain: KeyInfo[], others: KeyInfo[]] {
  if (isDomainBed) {
    const alone = runs.filter((run) => factsOf(run).search?.heldOut.length === 1);
    return [[], keysOf(alone, 'ood').sort((a, b) => a.set.localeCompare(b.set, 'en', { numeric: true }))];
  }
  const inDomain = keysOf(runs, 'inDomain');
  const ood = keysOf(runs, 'ood').filter(({ key }) => !inDomain.some((info) => info.key === key));
  return [inDomain, [...ood, ...keysOf(runs, 'unread')]];
}

/** A row for each of the table's models, and the columns with their samples, before any is compared with another. */
export function scoresOf(table: RuleTable, isDomainBed: boolean): { rows: Row[]; columns: Column[] } {
  const [inDomain, others] = keysFor(table, isDomainBed);
  const logged = [...inDomain, ...others].map((info) => table.column(info));
  const samples = logged.map((): Column['samples'] => []);
  const rows = seedsOf(table).map((seeds, model): Row => {
    const all = table.modelRows[model];
    const picks = logged.map((column) =>
      isDomainBed ? searchWinners(table, model, column.info) : seeds.rows,
    );
    const used = all.filter(
      (row) =>
        all.length === 1 ||
        logged.some(({ values }, at) => Number.isFinite(values[row]) && picks[at].includes(row)),
    );
    const runs = used.map((row) => table.runs[row]);
    // A search picks among all of its runs, sound or not.
    const marks = isDomainBed
      ? seeds.marks.flatMap((mark) =>
          runs.some(({ id }) => id === mark.run) ? { ...mark, isLeftOut: false } : [],
        )
      : seeds.marks;
    logged.forEach((column, at) => samples[at].push(sampleOf(table, picks[at], column) ?? undefined));
    return {
      index: model,
      name: table.models[model].name,
      rows: used,
      runs,
      marks,
      isUnfinished: marks.some(({ kind, isLeftOut }) => kind === 'unfinished' && !isLeftOut),
      isYardstick: runs.some((run) => factsOf(run).origin.baseline === 'partial-input'),
    };
  });

  const labels = labelsOf([...inDomain, ...others]);
  const copies = copiedSets(table);
  const sets = logged.map(({ info, fullScale }, at) => {
    const isUnknown = info.role === 'ignored';
    return columnOf(samples[at], {
      name: labels[at],
      key: info.key,
      role: at < inDomain.length ? 'in-domain' : isUnknown ? 'unknown' : 'ood',
      copyOf: copies.get(info.key),
      metric: info.metric,
      higherIsBetter: info.isUndirected || isUnknown ? null : signOf(info) > 0,
      toPoints: isUnknown ? null : pointsIn({ fullScale }),
    });
  });
  const kinds = new Set(logged.flatMap(({ info }, at) => (sets[at].role === 'ood' ? info.kind : [])));
  const columns = [...sets, ...(kinds.size === 1 ? summariesOf(withRole(sets, 'ood')) : [])];
  // Rates stand side by side, so they share their decimals.
  const rates = columns.filter(({ toPoints }) => toPoints);
  const digits = Math.round(median(rates.map((column) => column.digits)));
  for (const column of rates) column.digits = digits;
  return { rows, columns };
}

type Heading = Pick<Column, 'name' | 'key' | 'role' | 'copyOf' | 'metric' | 'higherIsBetter' | 'toPoints'>;

function columnOf(samples: Column['samples'], heading: Heading): Column {
  const all = samples.filter((sample) => sample !== undefined);
  const digits = digitsFor(all, heading.toPoints);
  const differences = samples.map(() => undefined);
  return { ...heading, samples, digits, contrast: contrasterOf(all), differences };
}

/** A tenth of a point or three figures, and one more where the models are closer than that. */
function digitsFor(samples: readonly Sample[], toPoints: number | null): number {
  const means = samples.map((sample) => sample.mean);
  const usual = toPoints ? 1 : Math.max(0, 2 - Math.floor(Math.log10(Math.abs(median(means)) || 1)));
  const sds = samples.map(({ sd }) => sd ?? 0).filter(Boolean);
  const [low, high] = extent(means);
  const grain = (sds.length > 0 ? median(sds) : high - low) * (toPoints ?? 1);
  return Math.min(8, usual + Number(grain > 0 && grain < 10 ** -usual));
}

/** Past this ratio between the sets' typical scores, a mean would speak for the largest set alone. */
const MOST_SCALE_RATIO = 10;

/** The mean and the worst case over OOD sets of one metric, where they share a direction and a scale. */
function summariesOf(ood: readonly Column[]): Column[] {
  const [like] = ood;
  const areAlike = ood.every(
    (set) => set.higherIsBetter === like.higherIsBetter && set.toPoints === like.toPoints,
  );
  if (ood.length < 2 || !areAlike || like.higherIsBetter === null) return [];
  const sizeOf = ({ samples }: Column): number =>
    median(samples.flatMap((each) => (each ? Math.abs(each.mean) : [])));
  const [least, most] = like.toPoints ? [1, 1] : extent(ood.map(sizeOf));
  if (most > MOST_SCALE_RATIO * least) return [];

  const sign = signOfColumn(like);
  const whole = like.samples.map((_, index) => {
    const own = ood.map(({ samples }) => samples[index]);
    return own.every((sample) => sample !== undefined) ? own : undefined;
  });
  const means = whole.map((own) => own && meanOver(own));
  const worsts = whole.map((own) => {
    const worst = own?.reduce((a, b) => (sign * b.mean < sign * a.mean ? b : a));
    return worst && { ...worst, column: null, parts: [worst] };
  });
  return [
    columnOf(means, { ...like, name: 'OOD mean', key: '', role: 'ood-mean' }),
    columnOf(worsts, { ...like, name: 'OOD worst', key: '', role: 'ood-worst' }),
  ];
}

function meanOver(parts: readonly Sample[]): Sample {
  const [{ runs: all }] = parts;
  const centre = mean(parts.map((part) => part.mean));
  // A seed that lacks a set counts in that mean, as in the cells, but only whole seeds show the scatter.
  const isEven = parts.every(({ values }) => values.length === all.length);
  const runs = isEven ? all : all.filter((run) => parts.every((part) => part.runs.includes(run)));
  const whole = runs.map((run, seed) =>
    mean(parts.map((part) => part.values[isEven ? seed : part.runs.indexOf(run)])),
  );
  const [values, seeds] = whole.length > 0 ? [whole, runs] : [[centre], all];
  const { n, sd } = summarise(values);
  const sample: Sample = { n, mean: centre, sd, values, runs: seeds, column: null, parts };
  const noises = parts.map(({ noise }) => noise);
  if (!noises.every((noise) => noise !== undefined)) return sample;
  // Sets that were made from the same examples, and spreads over the same seeds, may all err the same way.
  const areTied = parts.some(
    ({ column, noise }) =>
      noise?.source === 'spread' ||
      (column && (column.info.copyOf ?? all[0].sets.get(column.info.set)?.madeFrom)),
  );
  const variance = areTied
    ? sum(noises.map((noise) => Math.sqrt(noise.variance))) ** 2
    : sumOfVariances(noises).variance;
  return { ...sample, noise: { ...noises[0], variance: variance / parts.length ** 2 } };
}

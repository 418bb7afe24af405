import { bucketsOf } from '../../buckets';
import { ALPHA } from '../../stats/distributions';
import { summarise } from '../../stats/meanDifference';
import {
  allowingForTrend,
  compareModels,
  distinctModels,
  type ModelPoint,
  type NoDifference,
  type Scale,
  steepestTrend,
} from '../../stats/modelDifference';
import { extent, mean } from '../../stats/vectors';
import { factsOf } from '../../study/facts/runFacts';
import { type ScoreColumn, signOf } from '../../study/scores/columns';
import { toPercent } from '../shared/axes';
import type { RuleTable } from '../shared/checkpointRule';
import { type Contrast, contrasterOf, type Sample, sampleOf } from '../shared/samples';
import type { ClaimPoint, Lead, SetComparison, Unit } from './result';

/** The rows of a table that hold each side's finished models, and those of each other model. */
export interface SideRows {
  table: RuleTable;
  better: number[];
  than: number[];
  others: number[][];
}

/** With fewer base models than this, a side is about those, and their variants are its replicates. */
const FEWEST_FAMILIES = 4;

const REASONS: Partial<Record<NoDifference['reason'], string>> = {
  'too-few-points': 'A side has no in-domain score beside its score on this set.',
  'no-overlap': 'The in-domain scores are too far apart to be matched.',
  'poor-fit': 'The difference depends on how the curve through the models is drawn.',
  constant: 'The score on this set is constant.',
};

/** Between a logged score and the higher-is-better form that is fitted: a fraction, if it is a rate. */
interface Axis {
  scale: Scale;
  /** From the fitted form to the unit that is shown. */
  factor: number;
  toFitted(value: number): number;
  toLogged(value: number): number;
}

function axisOf({ info, fullScale }: ScoreColumn): Axis {
  const sign = signOf(info);
  const offset = fullScale !== null && sign < 0 ? 1 : 0;
  return {
    scale: fullScale === null ? 'linear' : 'probit',
    factor: fullScale === null ? 1 : 100,
    toFitted: (value) => offset + (sign * value) / (fullScale ?? 1),
    toLogged: (value) => sign * (value - offset) * (fullScale ?? 1),
  };
}

/** A side of several models is replicated by those models, and not by their seeds or variants. */
function byModels(sample: Sample): Sample {
  const [models, bases] = [0, 1].map((level) =>
    bucketsOf(sample.runs.keys(), (at) => factsOf(sample.runs[at]).family[level]),
  );
  if (models.size === 1) return sample;
  const units = [...(bases.size >= FEWEST_FAMILIES ? bases : models).values()];
  const { n, sd } = summarise(units.map((places) => mean(places.map((at) => sample.values[at]))));
  return { ...sample, n, sd };
}

function scaled({ difference, ci, p }: Lead, factor: number): Lead {
  return { difference: factor * difference, ci: ci && extent(ci.map((end) => factor * end)), p };
}

export const unitOf = ({ fullScale }: ScoreColumn): Unit => (fullScale ? 'points' : 'logged');

/** The results table's test of the two means, and the lead that it gives in the column's unit. */
export function plainOn(
  { table, better, than, others }: SideRows,
  column: ScoreColumn,
): (Contrast & { lead: Lead }) | null {
  const [a, b] = [better, than].map((rows) => sampleOf(table, rows, column));
  if (!a || !b) return null;
  const [ours, theirs] = [byModels(a), byModels(b)];
  const lenders = (): Sample[] =>
    others.flatMap((rows) => (rows.length > 1 && sampleOf(table, rows, column)) || []);
  const test = contrasterOf(ours === a && theirs === b ? [a, b, ...lenders()] : [])(ours, theirs);
  return { ...test, lead: scaled(test, signOf(column.info) * toPercent(column)) };
}

/** `inDomain` is null where the sides share no such set. */
export function compareSet(
  sides: SideRows,
  column: ScoreColumn,
  inDomain: ScoreColumn | null,
): SetComparison {
  const { table } = sides;
  const plain = plainOn(sides, column);
  const { lead = null, source = 'none', pairing } = plain ?? {};
  const untested = { difference: lead?.difference ?? null, ci: null, p: null };
  const unfitted = { matched: false, slope: null, range: null, points: () => [] };
  const common = { ...unfitted, plain: lead, source, pairing, unit: unitOf(column) };
  if (!lead) return { ...common, ...untested, reason: 'A side has no score on this set.' };
  if (!inDomain) return { ...common, ...lead };

  const [x, y] = [axisOf(inDomain), axisOf(column)];
  const scored = [sides.better, sides.than, sides.others.flat()].map((rows) =>
    rows.filter((row) => Number.isFinite(inDomain.values[row] + column.values[row])),
  );
  // A claim about one architecture is replicated by its base models; one about several, by those architectures.
  const isMixed = scored
    .slice(0, 2)
    .every((rows) => new Set(rows.map((row) => factsOf(table.runs[row]).family[2])).size > 1);
  const [a, b, rest] = scored.map((rows) =>
    rows.map((row): ModelPoint => ({
      id: row,
      x: x.toFitted(inDomain.values[row]),
      y: y.toFitted(column.values[row]),
      family: factsOf(table.runs[row]).family.slice(0, isMixed ? 3 : 2),
    })),
  );
  const scales = { x: x.scale, y: y.scale };
  // Seeds against seeds answer to their own scatter: other methods lie off a curve by their own merits.
  const areSeeds = [a, b].every((side) => side.length > 1 && distinctModels(side) === 1);
  const fit = areSeeds ? ({ reason: 'too-few-models' } as const) : compareModels(a, b, rest, scales);
  const points = (): ClaimPoint[] =>
    (['better', 'than', 'others'] as const).flatMap((side, at) =>
      scored[at].map((row) => {
        const ood = column.values[row];
        const point = { run: table.rowName(row), side, inDomain: inDomain.values[row], ood };
        const above = 'reason' in fit ? undefined : fit.distances.get(row);
        if (above === undefined) return point;
        return { ...point, expected: y.toLogged(y.toFitted(ood) - above), distance: y.factor * above };
      }),
    );
  if (!('reason' in fit)) {
    const curve = fit.baseline.map((point) => ({ x: x.toLogged(point.x), y: y.toLogged(point.y) }));
    const range = extent(fit.range.map(x.toLogged));
    return { ...common, ...scaled(fit, y.factor), matched: true, range, curve, points };
  }

  const apart = mean(a.map((point) => point.x)) - mean(b.map((point) => point.x));
  const slope = apart * lead.difference > 0 ? lead.difference / (x.factor * apart) : null;
  // Where other models show the trend and it could not be followed, no usual steepness may stand in for it.
  if (fit.reason !== 'too-few-models' || !plain?.error || Number.isNaN(apart))
    return { ...common, ...untested, slope, points, reason: REASONS[fit.reason] };
  const steepest = steepestTrend([...a, ...b], scales);
  const variance = plain.error.variance * (y.factor / (column.fullScale ?? 1)) ** 2;
  const test = allowingForTrend(lead.difference, { ...plain.error, variance }, y.factor * steepest * apart);
  const widened = { ...common, ...lead, ...test, points };
  const isLevel = (plainOn(sides, inDomain)?.p ?? 0) >= ALPHA;
  return isLevel
    ? { ...widened, matched: true, range: extent([...a, ...b].map((point) => x.toLogged(point.x))) }
    : { ...widened, slope, steepest: (steepest * y.factor) / x.factor };
}

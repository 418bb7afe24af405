import { bucketsOf } from '../../buckets';
import { ALPHA } from '../../stats/distributions';
import { median } from '../../stats/vectors';
import { fixed, interval, percent, signed, sizeLabel } from '../../text/numbers';
import { count, listOf, sentences } from '../../text/phrases';
import type { Drops } from './drops';
import type { Asymmetry, MatrixCell, Matrix } from './matrix';
import type { Trend } from './trends';

export function labelOf({ row, name }: MatrixCell, { crossDomain }: Drops): string {
  return crossDomain ? `${row.trainedOn} → ${name}` : name;
}

/** Each shift with its cells and their median drop, the costliest first. A model that diverged counts only where all did. */
export function shiftsIn(models: readonly Matrix[], drops: Drops): { drop: number; cells: MatrixCell[] }[] {
  const all = models.flatMap(({ cells }) => cells.filter(({ isShift, drop }) => isShift && drop));
  const sound = all.filter(({ row }) => !row.isBroken);
  return [...bucketsOf(sound.length > 0 ? sound : all, (cell) => labelOf(cell, drops)).values()]
    .map((cells) => ({ drop: median(cells.map(({ drop }) => drop?.mean ?? NaN)), cells }))
    .sort((a, b) => b.drop - a.drop);
}

function amount(value: number, { unit, metric, digits }: Drops): string {
  return `${fixed(value, digits)} ${unit === 'points' ? 'points' : `in ${metric}`}`;
}

export function cellText(value: number | null, { unit, digits }: Drops): string {
  return `${fixed(value, digits)}${unit === 'points' ? '%' : ''}`;
}

export function shareText({ partialShare }: MatrixCell): string {
  return `${Number(partialShare) >= 1 ? 'all' : percent(partialShare)} of the gain`;
}

function within(ci: readonly [number, number] | null | undefined, { digits }: Drops): string {
  return ci ? ` (95% interval ${fixed(ci[0], digits)} to ${fixed(ci[1], digits)})` : '';
}

function shiftName([{ row, name }]: MatrixCell[], { crossDomain }: Drops): string {
  return crossDomain ? `from ${row.trainedOn} to ${name}` : name;
}

export function costliestText(models: readonly Matrix[], drops: Drops): string {
  const shifts = shiftsIn(models, drops);
  if (shifts.length === 0)
    return 'No shift has a drop: that takes a score on the domain that a model was trained on, one on a shift of it, and a known direction.';
  const [{ drop, cells }] = shifts;
  const [{ model, row, score, drop: own }] = cells;
  const subject = models.length > 1 ? 'The typical model' : model;
  if (drop <= 0) return `${subject} scores no worse on any shifted set than on ${row.trainedOn}.`;
  const start = `The ${shifts.length > 1 ? 'costliest' : 'one'} shift is ${shiftName(cells, drops)}`;
  const some = cells.length < models.length ? `${cells.length.toLocaleString('en')} of the ` : '';
  const trained = drops.crossDomain && !some ? ` trained on ${row.trainedOn}` : '';
  return cells.length > 1
    ? `${start}: a median drop of ${amount(drop, drops)} over ${some}${count(models.length, 'model')}${trained}.`
    : `${start}: ${model} goes from ${cellText(row.inDomain, drops)} to ${cellText(score.mean, drops)}, a drop of ${amount(drop, drops)}${within(own?.ci, drops)}.`;
}

function asymmetryText({ from, to, difference, ci, clear }: Asymmetry, drops: Drops): string {
  const figures = `From ${from} to ${to} it drops ${amount(difference, drops)} more than the other way${within(ci, drops)}`;
  if (clear) return `${figures}.`;
  return `${figures}, ${ci ? 'which seeds alone could explain' : 'but it takes several seeds to test that'}.`;
}

/** The costliest and the mildest shift of these models, and what their baselines say of the scores. */
export function summaryOf(models: readonly Matrix[], drops: Drops): string {
  const mildest = shiftsIn(models, drops).slice(1).at(-1);
  const solved = models
    .flatMap(({ cells }) => cells)
    .flatMap(({ name, row, inDomain, partialShare }) =>
      partialShare && inDomain && !row.isBroken ? name : [],
    );
  const asymmetry = models.length === 1 && models[0].asymmetries.at(0);
  return sentences(
    costliestText(models, drops),
    mildest &&
      `The mildest is ${shiftName(mildest.cells, drops)}, with a ${mildest.drop < 0 ? 'gain' : 'drop'} of ${amount(Math.abs(mildest.drop), drops)}.`,
    asymmetry && asymmetryText(asymmetry, drops),
    solved.length > 0 &&
      `On ${listOf([...new Set(solved)])}, a baseline that sees only part of each input gets most of the gain over guessing.`,
  );
}

export function trendText(trend: Trend, drops: Drops): string {
  const { points, fit, improves, verdict, against, alongside, series, testedOn } = trend;
  const [noun, unit] = against === 'size' ? ['size', 'parameters'] : ['pre-training', 'steps'];
  const [first, last] = [points[0], points[points.length - 1]];
  const sets = testedOn.length > 1 ? `mean drop over ${testedOn.length} sets` : `drop on ${testedOn[0]}`;
  const subject = `${drops.crossDomain ? 'Trained on' : 'From'} ${trend.trainedOn}${series && ` (${series})`}`;
  const start = `${subject}, the ${sets} is ${amount(first.drop, drops)} at ${sizeLabel(first.x, 3)} ${unit} and ${fixed(last.drop, drops.digits)} at ${sizeLabel(last.x, 3)}.`;
  const figures = `${signed(fit?.slope, drops.digits)} for each tenfold, 95% interval ${interval(fit?.ci, drops.digits)}`;
  const reading = {
    untested: `A test of whether ${noun} helps needs three models`,
    narrows: `It narrows with ${noun} (${figures})${improves ? '' : ', but only as the in-domain score worsens'}`,
    widens: `It widens with ${noun} (${figures})${improves ? ', though the score outside the domain improves' : ''}`,
    unclear: `These ${points.length} models don't settle whether ${noun} helps (${figures})${Number(fit?.p) < ALPHA ? ', allowing for the number of trends tested' : ''}`,
  }[verdict];
  const also = alongside.length > 0 ? ` What else changes with ${noun}: ${listOf(alongside)}.` : '';
  return `${start} ${reading}.${also}`;
}

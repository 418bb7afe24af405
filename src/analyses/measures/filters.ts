import type { Scalar } from '../../logs/run';
import { lastValue } from '../../logs/seriesTable';
import { hparamNamed } from '../../study/groups/hparamNames';
import type { StudyRun } from '../../study/study';
import { checksFor } from '../../study/unmatchedChoices';
import { chanceOf, isTopOne, leewayAround } from '../chance';
import { fullScaleOf } from '../scales';
import { finalColumns, finalStep } from './columns';
import { trainingLossKey } from './derived';
import { BadChoice, type MeasuresResult } from './result';
import type { Sweep } from './sweeps';

const CONDITION = /^(.+?)\s*(<=|>=|!=|==|=|<|>)\s*(.*)$/s;
/** A growing run is left out until it is this far along, beside the median run that is not growing. */
const FAR_ENOUGH = 0.9;

/** `reason` follows a count, as in "3 models diverged". */
interface Filter {
  reason: string;
  drops: (row: number) => boolean;
}

/** Applies the user's conditions, and then leaves out runs that have not converged. Each is counted once. */
export function keptRuns(
  sweep: Sweep,
  conditions: readonly string[],
  keepUnconverged: boolean,
): { runs: StudyRun[]; leftOut: MeasuresResult['leftOut'] } {
  const filters = [
    ...conditions.map((condition) => userFilter(condition, sweep)),
    ...(keepUnconverged ? [] : [diverged(sweep), unfinished(sweep.runs), ...atChance(sweep.runs)]),
  ];
  const dropped = filters.map(({ reason }) => ({ reason, models: 0 }));
  const runs = sweep.runs.filter((_, row) => {
    const first = filters.findIndex(({ drops }) => drops(row));
    if (first >= 0) dropped[first].models++;
    return first < 0;
  });
  return { runs, leftOut: dropped.filter(({ models }) => models > 0) };
}

function userFilter(condition: string, { runs, keys }: Sweep): Filter {
  const [, name, operator, wanted] = CONDITION.exec(condition.trim()) ?? [];
  if (name === undefined) {
    throw new BadChoice(`"${condition}" is not a condition. Write KEY=VALUE, or use !=, <, <=, > or >=.`);
  }
  const isHparam = runs.some((run) => hparamNamed(run, name) !== undefined);
  if (!isHparam && !keys.some(({ key }) => key === name)) {
    const fault = checksFor(runs).hparam(name) ?? 'is not one key or hyperparameter.';
    throw new BadChoice(`In the condition "${condition}", "${name}" ${fault}`);
  }
  const number = wanted === '' ? NaN : Number(wanted);
  if (/[<>]/.test(operator) && Number.isNaN(number)) {
    throw new BadChoice(`In the condition "${condition}", ${operator} needs a number.`);
  }
  const values = isHparam ? runs.map((run) => hparamNamed(run, name)) : finalColumns(runs, [name])[0].values;
  const equals = (value: Scalar | undefined): boolean =>
    value !== undefined &&
    (String(value).toLowerCase() === wanted.toLowerCase() || numeric(value) === number);
  const meets = (value: Scalar | undefined): boolean => {
    if (operator[0] === '<') return numeric(value) < number || (operator === '<=' && equals(value));
    if (operator[0] === '>') return numeric(value) > number || (operator === '>=' && equals(value));
    return equals(value) !== (operator === '!=');
  };
  return { reason: `not meeting ${condition}`, drops: (row) => !meets(values[row]) };
}

function numeric(value: Scalar | undefined): number {
  return value === '' || typeof value === 'boolean' ? NaN : Number(value);
}

function diverged({ runs, keys }: Sweep): Filter {
  const watched = [trainingLossKey(keys) ?? [], runs[0].comparison.inDomain.map(({ key }) => key)].flat();
  return {
    reason: 'diverged',
    drops: (row) => watched.some((key) => !Number.isFinite(lastValue(runs[row].run.series, key) ?? 0)),
  };
}

function unfinished(runs: readonly StudyRun[]): Filter {
  const settled = runs.filter(({ growing }) => !growing);
  const lengths = Float64Array.from(settled.length > 0 ? settled : runs, finalStep).sort();
  const usual = lengths[lengths.length >> 1];
  // Runs that share a file all seem to grow when one does, and some may be meant to be short.
  const isAlone = (row: number): boolean =>
    runs[row].run.hints.finished === false ||
    [row - 1, row + 1].every((other) => runs[other]?.run.files[0] !== runs[row].run.files[0]);
  return {
    reason: 'still training',
    drops: (row) => runs[row].growing && finalStep(runs[row]) < FAR_ENOUGH * usual && isAlone(row),
  };
}

/** An untrained model has the smallest gap of all, and would flatter any measure that can spot it. */
function atChance(runs: readonly StudyRun[]): Filter[] {
  const [info] = runs[0].comparison.inDomain;
  const chance = info ? chanceOf(runs[0], info.set) : null;
  if (chance === null || !isTopOne(info)) return [];
  const [{ values }] = finalColumns(runs, [info.key]);
  const full = fullScaleOf(info, values);
  if (full === null) return [];
  const ceiling = chance + leewayAround(chance, runs[0], info.set);
  const accuracy = (row: number): number =>
    (info.direction === 'higher' ? values[row] : full - values[row]) / full;
  return [{ reason: 'at chance in domain', drops: (row) => accuracy(row) <= ceiling }];
}

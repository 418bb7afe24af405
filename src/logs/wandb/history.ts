import { BoundedSeries } from '../binary/boundedSeries';
import { isObject, parseJson, type JsonObject } from '../json/parseJson';
import type { Item } from './records';

const OWN_STEP = '_step';
/** What the integrations of Hugging Face, Lightning and TensorBoard call the training step. */
const TRAINING_STEPS = ['train/global_step', 'trainer/global_step', 'global_step'];
/** Marks an image, a histogram or a table, whose widths and sizes are no scores. */
const MEDIA_MARK = '_type';
const NON_FINITE = new Set<unknown>(['NaN', 'Infinity', '-Infinity']);

function addNumbers(row: Map<string, number>, key: string, value: unknown): void {
  if (typeof value === 'number' || NON_FINITE.has(value)) row.set(key, Number(value));
  else if (isObject(value) && !Object.hasOwn(value, MEDIA_MARK)) addMembers(row, key, value);
}

function addMembers(row: Map<string, number>, key: string, members: JsonObject): void {
  for (const [name, member] of Object.entries(members)) addNumbers(row, `${key}.${name}`, member);
}

function valueOf(json: string): unknown {
  const number = json ? Number(json) : NaN;
  if (!Number.isNaN(number)) return number;
  const parsed = parseJson(json);
  return parsed.error === undefined ? parsed.value : undefined;
}

/** A row's numbers, with nested keys joined by dots as W&B shows them. */
function numbersOf(items: readonly Item[]): Map<string, number> {
  const marks = items.filter(({ path }) => path.length > 1 && path.at(-1) === MEDIA_MARK);
  const media = new Set(marks.map(({ path }) => path.slice(0, -1).join('.')));
  const row = new Map<string, number>();
  for (const { path, json } of items) {
    let key = path[0];
    let depth = 1;
    while (depth < path.length && !media.has(key)) key += `.${path[depth++]}`;
    if (depth === path.length) addNumbers(row, key, valueOf(json));
  }
  return row;
}

/**
 * W&B's own step counts calls of `log`, so two test sets scored at one checkpoint get different steps. The
 * training step is better where the rows have one, but only the whole file shows that. So both are kept.
 */
export class History {
  private readonly byOwnStep = new BoundedSeries();
  private byTrainingStep: BoundedSeries | undefined = new BoundedSeries();
  private declaredKey: string | undefined;
  private stepKey: string | undefined;
  private trainingStep = 0;
  private rows = 0;
  /** The keys that were given the current training step by a row that had none. */
  private readonly carried = new Map<string, number>();

  declareStep(key: string): void {
    this.declaredKey = key;
  }

  add(items: readonly Item[], recordStep: number | undefined): void {
    const row = numbersOf(items);
    const ownStep = row.get(OWN_STEP) ?? recordStep ?? this.rows;
    this.rows++;
    this.stepKey ??= [this.declaredKey, ...TRAINING_STEPS].find((key) => key !== undefined && row.has(key));
    const logged = this.stepKey === undefined ? undefined : row.get(this.stepKey);
    if (logged !== undefined && logged !== this.trainingStep) this.carried.clear();
    this.trainingStep = logged ?? this.trainingStep;
    for (const [key, value] of row) {
      if (key.startsWith('_')) continue;
      this.byOwnStep.add(key, ownStep, value);
      if (logged === undefined) this.carry(key, value);
      if (key !== this.stepKey) this.byTrainingStep?.add(key, this.trainingStep, value);
    }
  }

  /** A key that moves while the training step stands still would lose values on that scale. */
  private carry(key: string, value: number): void {
    if (!this.byTrainingStep) return;
    if (Object.is(this.carried.get(key) ?? value, value)) this.carried.set(key, value);
    else this.byTrainingStep = undefined;
  }

  build(): ReturnType<BoundedSeries['build']> & { stepName: string } {
    return this.stepKey !== undefined && this.byTrainingStep
      ? { ...this.byTrainingStep.build(), stepName: this.stepKey }
      : { ...this.byOwnStep.build(), stepName: OWN_STEP };
  }
}

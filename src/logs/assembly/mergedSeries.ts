import { valueAt, firstFrom, type Series } from '../seriesTable';

/** One key's points while several sources are merged. */
export class MergedSeries {
  readonly steps: number[] = [];
  readonly values: number[] = [];
  /** The step of the latest resume that this key went through. */
  resumedAt: number | undefined;

  get end(): number {
    return this.steps[this.steps.length - 1];
  }

  /** How far past its last point training may have gone without this key being logged again. */
  get reach(): number {
    return 2 * Math.abs(this.end - (this.steps.at(-2) ?? 0));
  }

  /** How many of its steps a later series has too, and the positions there of those with another value. */
  overlap(later: Series): { repeated: number; differing: number[] } {
    const overlap = { repeated: 0, differing: [] as number[] };
    for (let at = 0; later.steps[at] <= this.end; at++) {
      const earlier = valueAt(this, later.steps[at]);
      if (earlier === undefined) continue;
      overlap.repeated++;
      if (earlier !== later.values[at] && !Object.is(earlier, later.values[at])) overlap.differing.push(at);
    }
    return overlap;
  }

  /** Removes the points from one step to another, both included, and returns them. */
  remove(from: number, to: number): { steps: number[]; values: number[] } {
    const start = firstFrom(this.steps, from);
    let end = start;
    while (this.steps[end] <= to) end++;
    return { steps: this.steps.splice(start, end - start), values: this.values.splice(start, end - start) };
  }

  /** Where both have a step, the later value stays. */
  absorb(later: Series): this {
    if (later.steps.length === 1) return this.put(later.steps[0], later.values[0]);
    const old = this.remove(later.steps[0], Infinity);
    for (let [at, next] = [0, 0]; at < later.steps.length || next < old.steps.length;) {
      const isOld = at === later.steps.length || old.steps[next] < later.steps[at];
      if (old.steps[next] === later.steps[at]) next++;
      this.steps.push(isOld ? old.steps[next] : later.steps[at]);
      this.values.push(isOld ? old.values[next++] : later.values[at++]);
    }
    return this;
  }

  put(step: number, value: number): this {
    const at = firstFrom(this.steps, step);
    const replaced = this.steps[at] === step ? 1 : 0;
    this.steps.splice(at, replaced, step);
    this.values.splice(at, replaced, value);
    return this;
  }
}

/** Trackers keep single precision. */
export const isSameValue = (a: number, b: number): boolean =>
  a === b || Object.is(Math.fround(a), Math.fround(b));

import type { LogProblem } from './format';
import { packSeries, type SeriesTable } from './seriesTable';

/** Collects one writer's points in the order that they were written. */
export class SeriesBuilder {
  private readonly columns = new Map<string, { steps: number[]; values: number[] }>();

  add(key: string, step: number, value: number): void {
    let column = this.columns.get(key);
    if (!column) this.columns.set(key, (column = { steps: [], values: [] }));
    while (column.steps.length > 0 && column.steps[column.steps.length - 1] >= step) {
      column.steps.pop();
      column.values.pop();
    }
    column.steps.push(step);
    column.values.push(value);
  }

  build(): { series: SeriesTable; problems: LogProblem[] } {
    return { series: packSeries(this.columns), problems: [] };
  }
}

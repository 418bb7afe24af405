import type { LogProblem } from '../format';
import type { KeyHint, Scalar } from '../run';
import { SeriesBuilder } from '../seriesBuilder';
import { sharedKeys, type SeriesTable } from '../seriesTable';
import type { Dialect } from './dialect';
import type { RowGroup } from './grouping';
import { columnsUsedAs, isLong, listsModels, type Layout } from './layout';
import { Spelling, type Sheet } from './sheet';

export interface RunContent {
  hparams: Map<string, Scalar>;
  series: SeriesTable;
  keyHints?: ReadonlyMap<string, KeyHint>;
  problems: readonly LogProblem[];
}

function asScalar(cell: number | string): Scalar {
  return typeof cell === 'string' && /^(true|false)$/i.test(cell) ? cell.length === 4 : cell;
}

/** Turns groups of rows into series and hyperparameters. */
export class RunContents {
  private readonly keys: string[];
  private readonly scoreKeys: readonly string[];
  private readonly scores: number[];
  private readonly hints = new Map<string, KeyHint>();
  private readonly hintsByKeys = new WeakMap<readonly string[], ReadonlyMap<string, KeyHint> | undefined>();
  private readonly entryOfColumn: Int32Array;
  /** Shared by every model whose row has no blank. */
  private readonly fullRow: Pick<SeriesTable, 'offsets' | 'steps'>;

  constructor(
    private readonly sheet: Sheet,
    private readonly layout: Layout,
    dialect: Dialect,
  ) {
    this.keys = sheet.columns.map(({ name }, column) => {
      if (layout.uses[column] !== 'score' || !dialect.keyOf) return name;
      const { key, hint } = dialect.keyOf(name);
      if (hint) this.hints.set(key, hint);
      return key;
    });
    this.scores = columnsUsedAs(layout, 'score');
    this.scoreKeys = sharedKeys(this.scores.map((column) => this.keys[column]));
    this.entryOfColumn = new Int32Array(sheet.columns.length).fill(-1);
    const offsets = new Uint32Array(this.scores.length + 1).map((_, position) => position);
    this.fullRow = { offsets, steps: new Float64Array(this.scores.length) };
  }

  of(group: RowGroup): RunContent {
    const { series, problems } = listsModels(this.layout) ? this.model(group.rows[0]) : this.history(group);
    return { hparams: this.constantLabels(group), series, keyHints: this.hintsFor(series.keys), problems };
  }

  private model(row: number): Pick<RunContent, 'series' | 'problems'> {
    const { sheet, scores, entryOfColumn } = this;
    const [start, end] = [sheet.starts[row], sheet.starts[row + 1]];
    for (let entry = start; entry < end; entry++) {
      if (sheet.entrySpellings[entry] !== Spelling.text) entryOfColumn[sheet.entryColumns[entry]] = entry;
    }
    const isFilled = (column: number): boolean =>
      entryOfColumn[column] >= start && entryOfColumn[column] < end;
    let { offsets, steps } = this.fullRow;
    if (!scores.every(isFilled)) {
      offsets = new Uint32Array(offsets.length);
      scores.forEach(
        (column, position) => (offsets[position + 1] = offsets[position] + Number(isFilled(column))),
      );
      steps = new Float64Array(offsets[scores.length]);
    }
    const values = new Float64Array(steps.length);
    for (let position = 0; position < scores.length; position++) {
      if (offsets[position + 1] > offsets[position])
        values[offsets[position]] = sheet.numberAt(entryOfColumn[scores[position]]);
    }
    return { series: { keys: this.scoreKeys, offsets, steps, values }, problems: [] };
  }

  private history({ rows, steps }: RowGroup): Pick<RunContent, 'series' | 'problems'> {
    const { sheet, layout } = this;
    const builder = new SeriesBuilder();
    const long = isLong(layout);
    const handlesByPrefix = new Map<string, number[]>();
    const wideHandles: number[] = [];
    const plainSteps = new Map<number, number>();
    rows.forEach((row, index) => {
      const step = steps[index];
      const set = long ? layout.sets.flatMap((column) => sheet.cell(row, column) ?? []).join('/') : '';
      const metric = layout.metric === undefined ? undefined : sheet.cell(row, layout.metric);
      let handles = long ? handlesByPrefix.get(`${set}\0${metric}`) : wideHandles;
      if (!handles) handlesByPrefix.set(`${set}\0${metric}`, (handles = []));
      for (let entry = sheet.starts[row]; entry < sheet.starts[row + 1]; entry++) {
        if (sheet.entrySpellings[entry] === Spelling.text) continue;
        const column = sheet.entryColumns[entry];
        if (layout.uses[column] === 'score') {
          handles[column] ??= builder.column(this.longKey(set, String(metric ?? this.keys[column])));
          builder.addTo(handles[column], step, sheet.numberAt(entry));
        } else if (layout.uses[column] === 'plain' && step > (plainSteps.get(column) ?? -Infinity)) {
          // Each set's row repeats the epoch, which must not look like a resume.
          plainSteps.set(column, step);
          builder.add(this.keys[column], step, sheet.numberAt(entry));
        }
      }
    });
    return builder.build();
  }

  private longKey(set: string, metric: string): string {
    if (set === '') return metric;
    this.hints.set(`${set}/${metric}`, { set, metric });
    return `${set}/${metric}`;
  }

  private hintsFor(keys: readonly string[]): RunContent['keyHints'] {
    if (!this.hintsByKeys.has(keys)) {
      const hints = new Map<string, KeyHint>();
      for (const key of keys) {
        const hint = this.hints.get(key);
        if (hint) hints.set(key, hint);
      }
      this.hintsByKeys.set(keys, hints.size > 0 ? hints : undefined);
    }
    return this.hintsByKeys.get(keys);
  }

  private constantLabels({ rows }: RowGroup): Map<string, Scalar> {
    const { sheet, layout } = this;
    const labels = new Map<string, Scalar>();
    const varying = new Set<string>();
    for (const row of rows) {
      for (let entry = sheet.starts[row]; entry < sheet.starts[row + 1]; entry++) {
        if (layout.uses[sheet.entryColumns[entry]] !== 'label') continue;
        const name = this.keys[sheet.entryColumns[entry]];
        const value = sheet.cellAt(entry);
        if (!labels.has(name)) labels.set(name, value);
        else if (labels.get(name) !== value) varying.add(name);
      }
    }
    const hparams = new Map<string, Scalar>();
    for (const [name, value] of labels) {
      if (varying.has(name) || name.toLowerCase() === 'run') continue;
      hparams.set(name.replace(/^(config|args|hparams)\//, ''), asScalar(value as number | string));
    }
    return hparams;
  }
}

import type { LogProblem } from '../format';
import type { KeyHint, Scalar } from '../run';
import { SeriesBuilder } from '../seriesBuilder';
import { sharedKeys, type SeriesTable } from '../seriesTable';
import type { Dialect } from './dialect';
import type { RowGroup } from './grouping';
import { columnsUsedAs, isLong, listsModels, type Layout } from './layout';
import { Spelling, type Sheet } from './sheet';
import { NUMBERED_SET_NAMES, plainName } from './vocabulary';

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

  private readonly hints = new Map<string, KeyHint>();
  private readonly hintsByKeys = new WeakMap<readonly string[], ReadonlyMap<string, KeyHint> | undefined>();
  private readonly setPrefix: string;
  private readonly isLabel: Uint8Array;
  private readonly hparamNames: string[];
  /** For each column, its place among `scoreKeys`, or -1. */
  private readonly positions: Int32Array;
  private readonly filled: Uint8Array;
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
    const firstSet = layout.sets.length > 0 ? sheet.columns[layout.sets[0]] : undefined;
    const isNumbered = firstSet?.texts === 0 && NUMBERED_SET_NAMES.includes(plainName(firstSet.name));
    this.setPrefix = isNumbered ? firstSet.name : '';
    const scores = columnsUsedAs(layout, 'score');
    this.scoreKeys = sharedKeys(scores.map((column) => this.keys[column]));
    this.positions = new Int32Array(sheet.columns.length).fill(-1);
    scores.forEach((column, position) => (this.positions[column] = position));
    this.filled = new Uint8Array(scores.length);
    const offsets = new Uint32Array(scores.length + 1).map((_, position) => position);
    this.fullRow = { offsets, steps: new Float64Array(scores.length) };
    this.isLabel = Uint8Array.from(layout.uses, (use, column) =>
      Number(use === 'label' && !/^run$/i.test(this.keys[column])),
    );
    this.hparamNames = this.keys.map((name, column) =>
      this.isLabel[column] ? name.replace(/^(config|args|hparams)\//, '') : name,
    );
  }

  of(group: RowGroup): RunContent {
    const { series, problems } = listsModels(this.layout) ? this.model(group.rows[0]) : this.history(group);
    return { hparams: this.constantLabels(group), series, keyHints: this.hintsFor(series.keys), problems };
  }

  private model(row: number): Pick<RunContent, 'series' | 'problems'> {
    const { sheet, positions, scoreKeys: keys } = this;
    const values = new Float64Array(keys.length);
    const filled = this.filled.fill(0);
    for (let entry = sheet.starts[row]; entry < sheet.starts[row + 1]; entry++) {
      const position = positions[sheet.entryColumns[entry]];
      if (position < 0 || sheet.entrySpellings[entry] === Spelling.text) continue;
      values[position] = sheet.numberAt(entry);
      filled[position] = 1;
    }
    const { offsets: fullOffsets, steps } = this.fullRow;
    if (!filled.includes(0)) return { series: { keys, offsets: fullOffsets, steps, values }, problems: [] };
    const offsets = new Uint32Array(keys.length + 1);
    filled.forEach((points, position) => (offsets[position + 1] = offsets[position] + points));
    const present = values.filter((_, position) => filled[position] === 1);
    return {
      series: { keys, offsets, steps: new Float64Array(present.length), values: present },
      problems: [],
    };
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
      const set = long ? this.setOf(row) : '';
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

  /** A lone number such as 2 would say nothing in a key, so it takes its column's name: `env2`. */
  private setOf(row: number): string {
    const { sheet, layout } = this;
    const names = layout.sets.flatMap((column) => sheet.cell(row, column) ?? []).join('/');
    return names === '' ? '' : this.setPrefix + names;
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
    const { sheet, isLabel, hparamNames } = this;
    const hparams = new Map<string, Scalar>();
    let varying: Set<string> | undefined;
    for (const row of rows) {
      for (let entry = sheet.starts[row]; entry < sheet.starts[row + 1]; entry++) {
        if (!isLabel[sheet.entryColumns[entry]]) continue;
        const name = hparamNames[sheet.entryColumns[entry]];
        const value = asScalar(sheet.cellAt(entry));
        if (!hparams.has(name)) hparams.set(name, value);
        else if (hparams.get(name) !== value) (varying ??= new Set()).add(name);
      }
    }
    varying?.forEach((name) => hparams.delete(name));
    return hparams;
  }
}

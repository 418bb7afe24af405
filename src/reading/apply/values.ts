import { ExampleRows, meanScore, type FoundExamples } from '../../logs/examples';
import type { Found, RunPart } from '../../logs/format';
import type { LabelColumn } from '../../logs/rows';
import type { KeyHint, Scalar } from '../../logs/run';
import { SeriesBuilder, type KeyPoints } from '../../logs/seriesBuilder';
import { packSeries, sharedKeys, type SeriesTable } from '../../logs/seriesTable';
import { Spelling, type Dialect, type Cell, type Sheet } from '../../logs/sheet/sheet';
import { describeRecord } from '../guess/examples';
import { END_OF_TRAINING } from '../guess/sameRun';
import { untangled, type RowGroup } from './grouping';
import type { Layout } from './layout';

/** Takes one number of a run. A key is given by its position. `row` is where the sheet has the rest of its address. */
type Sink = (key: number, step: number, value: number, row: number) => void;

function asScalar(cell: Cell): Scalar | undefined {
  return typeof cell === 'string' && /^(true|false)$/i.test(cell) ? cell.length === 4 : cell;
}

/** Takes the numbers and the labels of groups of rows to their addresses. */
export class Values {
  /** What each group has example by example, where a field names examples. */
  readonly examples = new Map<RowGroup, FoundExamples[]>();
  /** How many numbers only repeated another. */
  repeats = 0;
  private readonly keys: string[] = [];
  private readonly positions = new Map<string, number>();
  private readonly hints = new Map<string, KeyHint>();
  /** By the set and the metric of a row, the key of each column. */
  private readonly keysByLabels = new Map<string, number[]>();
  private readonly holdsValues: boolean[];
  /** The column whose name says nothing, because each row names its metric. */
  private readonly valueColumn?: number;

  /** `keyHints` is what the names of columns were found to hold. */
  constructor(
    private readonly sheet: Sheet,
    private readonly layout: Layout,
    private readonly dialect: Dialect,
    private readonly keyHints: ReadonlyMap<string, KeyHint> = new Map(),
    private readonly shown?: ReadonlySet<string>,
  ) {
    this.holdsValues = sheet.columns.map((_, column) => layout.holdsValues(column));
    const scores = layout.meaning('score');
    const isNamed = scores.length > 1 || [...keyHints.values()].some(({ set }) => set);
    this.valueColumn = layout.metric === undefined || isNamed ? undefined : scores[0];
  }

  hintsFor(parts: readonly { series: SeriesTable }[]): ReadonlyMap<string, KeyHint> | undefined {
    if (this.hints.size === 0) return undefined;
    const hinted = parts.flatMap(({ series }) => series.keys).filter((key) => this.hints.has(key));
    return hinted.length > 0 ? new Map(hinted.map((key) => [key, this.hints.get(key) ?? {}])) : undefined;
  }

  /** One run's series. */
  history(given: RowGroup, run: Omit<RunPart, 'series'>, isOneOfSeveral: boolean): Required<Found> {
    const group = this.layout.examples.length > 0 ? given : untangled(given);
    const series = this.evenSeries(group);
    if (series) return { parts: [{ ...run, series }], problems: [], omitted: [] };
    const builder = new SeriesBuilder(this.dialect.repeatsSteps);
    const handles: (KeyPoints | undefined)[] = [];
    this.visit(group, (key, step, value) =>
      builder.addTo((handles[key] ??= builder.column(this.keys[key])), step, value),
    );
    return builder.build({ ...run, examples: this.examples.get(group) }, isOneOfSeveral);
  }

  /** The scores of models that have no steps, as columns: a model's position stands for the step. */
  table(groups: readonly RowGroup[]): SeriesTable {
    const rows = this.layout.listsModels ? groups.map((group) => group.rows[0]) : [];
    const even = this.evenSeries({ rows, steps: [...rows.keys()] });
    if (even) return even;
    const columns: { steps: number[]; values: number[] }[] = [];
    // A column that is blank so far is still one of the table's.
    if (this.layout.listsModels)
      this.holdsValues.forEach(
        (holds, column) => holds && (columns[this.keyFor(column)] = { steps: [], values: [] }),
      );
    let model = 0;
    const sink: Sink = (key, _, value) => {
      const { steps, values } = (columns[key] ??= { steps: [], values: [] });
      if (steps[steps.length - 1] === model) values[values.length - 1] = value;
      else values[steps.push(model) - 1] = value;
    };
    for (; model < groups.length; model++) this.visit(groups[model], sink);
    return packSeries(new Map(columns.flatMap((column, key) => [[this.keys[key], column] as const])));
  }

  /** What each group's rows agree on, and how many numbers are lost where they don't. */
  labels(groups: readonly RowGroup[]): { labels: LabelColumn[]; settings: LabelColumn[]; unsteady: number } {
    const { sheet, layout } = this;
    const found: ReturnType<Values['labels']> = { labels: [], settings: [], unsteady: 0 };
    const isOneOfSeveral = groups.length > 1 || layout.step === undefined;
    layout.columns.forEach(({ at, as: name = sheet.columns[at].name, isKnownSetting }) => {
      const [isLabel, isSetting] = [layout.isLabel(at), isKnownSetting && isOneOfSeveral];
      if (!isLabel && !isSetting) return;
      const steadyCell = ({ rows }: RowGroup): Scalar | undefined => {
        if (rows.length === 1) return asScalar(sheet.cell(rows[0], at));
        const cells = rows.map((row) => sheet.cell(row, at)).filter((cell) => cell !== undefined);
        if (cells.every((cell) => cell === cells[0])) return asScalar(cells[0]);
        if (isLabel) found.unsteady += cells.filter((cell) => typeof cell === 'number').length;
        return undefined;
      };
      const column = { name, cells: groups.map(steadyCell) };
      if (name && isLabel) found.labels.push(column);
      if (name && isSetting) found.settings.push(column);
    });
    return found;
  }

  /**
   * The short way for the usual wide table, where steps only rise and every row has every score: its cells go straight
   * to their places. Any other needs a SeriesBuilder to find resumes and repeats.
   */
  private evenSeries({ rows, steps }: RowGroup): SeriesTable | undefined {
    const { sheet, layout } = this;
    const { starts, entryColumns } = sheet;
    const columns = sheet.columns.filter(({ at }) => this.holdsValues[at]);
    const isWide = !layout.isLong && layout.examples.length === 0 && sheet.spreads.size === 0;
    const isFull =
      columns.length * rows.length > 0 &&
      columns.every(({ numbers, texts }) => numbers === sheet.rowCount && texts === 0);
    if (!isWide || !isFull || steps.some((step, at) => at > 0 && step <= steps[at - 1])) return undefined;
    const keys = columns.map(({ at }) => this.keys[this.keyFor(at)]);
    if (new Set(keys).size < keys.length || keys.some((key) => END_OF_TRAINING.test(key))) return undefined;
    const offsets = new Uint32Array(keys.length + 1).map((_, key) => key * rows.length);
    const places = new Int32Array(sheet.columns.length).fill(-1);
    columns.forEach(({ at }, key) => (places[at] = offsets[key]));
    const values = new Float64Array(keys.length * rows.length);
    for (let at = 0; at < rows.length; at++) {
      let filled = 0;
      for (let entry = starts[rows[at]]; entry < starts[rows[at] + 1]; entry++) {
        const place = places[entryColumns[entry]];
        if (place >= 0 && ++filled) values[place + at] = sheet.numberAt(entry);
      }
      // A record may spell one key twice, and so make up for a blank in the column's count.
      if (filled !== keys.length) return undefined;
    }
    const [stepLists, stepStarts] = [new Float64Array(steps), new Uint32Array(keys.length)];
    return { keys: sharedKeys(keys), offsets, values, stepLists, stepStarts };
  }

  /** Where a field names examples, gathers the values of each, and passes on each key's mean at each step. */
  private visit(group: RowGroup, sink: Sink): void {
    const { sheet, layout, keys } = this;
    if (layout.examples.length === 0) return this.visitRows(group, sink);
    const columns = new Map(sheet.columns.map(({ name }, at) => [name.toLowerCase(), at]));
    const bySteps = new Map<number, { rows: ExampleRows; row: number }[]>();
    this.visitRows(group, (key, step, value, row) => {
      if (!bySteps.has(step)) bySteps.set(step, []);
      const { rows } = ((bySteps.get(step) ?? [])[key] ??= { rows: new ExampleRows(this.shown), row });
      const position = rows.add({
        id: layout.examples.map((column) => sheet.cell(row, column)).join('/'),
        line: sheet.lines[row],
        describe: () => describeRecord((field) => sheet.cell(row, columns.get(field) ?? -1)),
      });
      rows.score(position, '', value);
    });
    const found: FoundExamples[] = [];
    for (const [step, gathered] of [...bySteps].sort(([a], [b]) => a - b))
      gathered.forEach(({ rows, row }, key) => {
        const examples = rows.finish();
        sink(key, step, meanScore(examples.scores.get('')), row);
        found.push({ set: keys[key], key: keys[key], step, examples });
      });
    if (found.length > 0) this.examples.set(group, found);
  }

  private visitRows({ rows, steps }: RowGroup, sink: Sink): void {
    const { sheet, layout, holdsValues } = this;
    const { starts, entryColumns, entrySpellings, spreads } = sheet;
    const loggedUpTo: number[] = [];
    rows.forEach((row, at) => {
      const step = steps[at];
      const set = layout.sets.length > 0 ? this.setOf(row) : '';
      const metric = layout.metric === undefined ? '' : String(sheet.cell(row, layout.metric) ?? '');
      const labels = layout.isLong ? `${set}\0${metric}` : '';
      let keys = this.keysByLabels.get(labels);
      if (!keys) this.keysByLabels.set(labels, (keys = []));
      for (let entry = starts[row]; entry < starts[row + 1]; entry++) {
        const column = entryColumns[entry];
        if (!holdsValues[column] || entrySpellings[entry] === Spelling.text) continue;
        // Each set's row repeats the epoch, which must not look like a resume.
        if (layout.isLong && layout.columns[column].isLogged) {
          if (step <= loggedUpTo[column] && ++this.repeats) continue;
          loggedUpTo[column] = step;
        }
        const key = (keys[column] ??= this.keyFor(column, set, metric));
        sink(key, step, sheet.numberAt(entry), row);
        const spread = spreads.size > 0 ? spreads.get(entry) : undefined;
        if (spread !== undefined) sink(this.positionOf(`${this.keys[key]}_std`), step, spread, row);
      }
    });
  }

  /** A lone number such as 2 would say nothing in a key, so it takes its column's name: `env2`. */
  private setOf(row: number): string {
    const { sheet, layout } = this;
    const nameIn = (column: number): Cell => {
      const cell = sheet.cell(row, column);
      return layout.columns[column].cells?.find(([own]) => own === cell)?.[1] ?? cell;
    };
    const names = layout.sets.flatMap((column) => nameIn(column) ?? []).join('/');
    return names === '' ? '' : (layout.columns[layout.sets[0]].as ?? '') + names;
  }

  /** A key is the row's set, the column's name and the row's metric, as far as there are any. */
  private keyFor(column: number, rowSet = '', rowMetric = ''): number {
    const { sheet, layout, valueColumn } = this;
    const { as: name = sheet.columns[column].name, meaning, hint: stated } = layout.columns[column];
    const { key: own, hint: known = this.keyHints.get(name) } = this.dialect.keyOf?.(name) ?? { key: name };
    const isOfRow = layout.isLong && (meaning === 'score' || meaning === 'spread');
    const valueName =
      valueColumn === undefined || rowMetric === '' ? undefined : sheet.columns[valueColumn].name;
    const rest =
      valueName !== undefined && own.startsWith(valueName)
        ? [rowMetric + own.slice(valueName.length)]
        : [own, rowMetric];
    const parts = isOfRow ? [rowSet, ...rest].filter(Boolean) : [own];
    const key = parts.join('/') || 'score';
    const ofSet = isOfRow && key === rowSet ? { set: rowSet, isScore: true as const } : undefined;
    const address = parts.length > 1 ? { set: parts.slice(0, -1).join('/'), metric: parts.at(-1) } : ofSet;
    if (known || stated || address) this.hints.set(key, { ...known, ...address, ...stated });
    return this.positionOf(key);
  }

  private positionOf(key: string): number {
    if (!this.positions.has(key)) this.positions.set(key, this.keys.push(key) - 1);
    return this.positions.get(key) ?? 0;
  }
}

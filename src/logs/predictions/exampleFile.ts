import { bucketsOf } from '../../buckets';
import { count, quoted } from '../../text/phrases';
import { contentOfExamples, type FoundExamples } from '../examples';
import { refusal, skipped } from '../format';
import type { ByteSource, LogContent, LogFile, PackedFormat } from '../format';
import { parseRecord } from '../json/parseJson';
import { nameFrom, type Spelt } from '../names';
import { LIMITS, refusedFor, ProblemList } from '../problemList';
import { judgeEnding, VALUES_COMPARED } from '../lines/cutShort';
import { headText, NOT_UTF8 } from '../lines/encoding';
import { LineSplitter } from '../lines/lineSplitter';
import { numberIn, tidyText } from '../sheet/cells';
import { DECORATION, NOTE, splitCells, splitUnknown } from '../table/splitCells';
import { className, columnsOf, predictionOf, type Columns, type Fields } from './columns';
import { announcesPredictions, placeOf, UNNAMED_SET, type Place } from '../../reading/guess/predictionFiles';
import { Tally } from './tally';

const FORMAT = 'predictions';
/** A quote that stays open longer than this was never meant to open. */
const MOST_LINES_A_ROW = 1000;
/** A title and export details may stand above the header. */
const MOST_LINES_ABOVE = 20;
const UNCLOSED = 'opens a quote that is never closed';

interface Header {
  columns: Columns;
  delimiter: string;
  positions: Map<string | undefined, number>;
  width: number;
}

/** Undefined unless the line names the columns of predictions. */
function headerOf(text: string): Header | undefined {
  const { cells, delimiter } = splitUnknown(text);
  const fields = cells.map((cell) => tidyText(cell).replace(/^# ?/, ''));
  const columns = columnsOf(fields);
  const positions = new Map(fields.map((name, at) => [name, at]));
  return columns && { columns, delimiter, positions, width: cells.length };
}

/** Makes records of the lines of a table or of JSON Lines. A cell in quotes may span lines. */
class Rows {
  columns?: Columns;
  /** The lines so far of a row whose quote is still open. */
  readonly open: string[] = [];
  private header?: Header;
  /** The fields of the last JSON record. */
  private fields?: string;
  /** The last cells of the latest rows. */
  private readonly endings: string[] = [];
  private taken = 0;

  /** A string says what is wrong, to follow "Line 12". Undefined while a row goes on, and for a line that is none. */
  take(text: string, isOpen: boolean): Fields | string | undefined {
    if (this.open.length === 0 && DECORATION.test(text)) return undefined;
    if (this.open.length === 0 && text.includes('\0')) return 'holds zero bytes';
    if (this.header) return this.takeCells(this.header, text, isOpen);
    if (this.fields === undefined && !text.trimStart().startsWith('{')) return void this.adopt(text);
    this.fields ??= '';
    const record = NOTE.test(text) ? undefined : parseRecord(text.trim());
    if (typeof record !== 'object') return record;
    const fields = Object.keys(record);
    if (this.fields !== (this.fields = fields.join())) this.columns = columnsOf(fields);
    return (field) => (field !== undefined && Object.hasOwn(record, field) ? record[field] : undefined);
  }

  private adopt(text: string): boolean {
    const header = headerOf(text);
    if (header) [this.header, this.columns] = [header, header.columns];
    return header !== undefined;
  }

  private takeCells(
    { delimiter, positions, width }: Header,
    text: string,
    isOpen: boolean,
  ): ReturnType<Rows['take']> {
    const { open } = this;
    // Tab-separated text is seldom quoted, and often holds a stray quote.
    const plain = delimiter === '\t' && open.length === 0 ? text.split('\t') : [];
    const isPlain = plain.length === width && !plain.some((cell) => /^".*"$/.test(cell));
    const cells = isPlain
      ? plain
      : splitCells(open.length === 0 ? text : [...open, text].join('\n'), delimiter);
    if (!cells && open.push(text) < MOST_LINES_A_ROW) return undefined;
    if (open.length > 0) open.length = 0;
    if (!cells) return UNCLOSED;
    // Files that were joined end to end each bring their header.
    if (cells.some((cell) => /^\D/.test(cell) && positions.has(tidyText(cell))) && this.adopt(text))
      return undefined;
    if (cells.length < width || cells.slice(width).some((cell) => cell.trim() !== ''))
      return NOTE.test(text) ? undefined : `has ${count(cells.length, 'cell')} where the header has ${width}`;
    const last = cells[cells.length - 1];
    if (isOpen && !text.endsWith('"') && this.isCut(last)) return 'is cut short';
    this.endings[this.taken++ % VALUES_COMPARED] = last;
    return (field) => (field === undefined ? undefined : cells[positions.get(field) ?? cells.length]);
  }

  /** A class such as 7 beside 12 and 31 is whole, so a whole number is judged only among decimals. */
  private isCut(last: string): boolean {
    const { endings } = this;
    if (last === '') return endings.length > 0 && !endings.includes('');
    return !endings.every((cell) => /^\s*-?\d*\s*$/.test(cell)) && judgeEnding(last, endings) === 'cut';
  }
}

/** One model's rows on one set, at the latest step. */
interface Slot extends Pick<Place, 'set' | 'step'> {
  model: [field: string, value: string][];
  tally: Tally;
}

async function readPredictions({ path, shown }: LogFile, source: ByteSource): Promise<LogContent> {
  const [place, rows, faults] = [placeOf(path), new Rows(), new ProblemList()];
  const slots = new Map<string, Slot>();
  let [start, total] = [0, 0];
  const isPastLimit = (): boolean => slots.size > LIMITS.predictedSets || total > LIMITS.predictions;
  const lines = new LineSplitter();
  await lines.stream(source, faults, (text, line, isOpen = false) => {
    if (rows.open.length === 0) start = line;
    const get = rows.take(text, isOpen);
    if (typeof get !== 'function') return get === undefined || faults.leaveOut(start, get);
    const { columns } = rows;
    const prediction = columns && predictionOf(get, columns);
    if (!columns || !prediction) return faults.leaveOut(start, 'has no prediction');
    if (lines.isLossy) faults.add(line, NOT_UTF8);
    const stepText = className(get(columns.step));
    const step = stepText === '' ? place.step : Number(/[\d.]+$/.exec(stepText)?.[0]);
    if (Number.isNaN(step))
      return faults.leaveOut(start, `has the step ${quoted(stepText)}, which is no number`);
    const set = className(get(columns.set)) || place.set;
    const model = columns.models.map((field): [string, string] => [field, className(get(field))]);
    const key = model.length > 0 ? JSON.stringify([set, model]) : set;
    let slot = slots.get(key);
    if (!slot || (step ?? Infinity) > (slot.step ?? Infinity))
      slots.set(key, (slot = { model, set, step, tally: new Tally(shown) }));
    if (slot.step === step) slot.tally.take(prediction, get, columns, start);
    total++;
    return !isPastLimit() && !slot.tally.notClasses;
  });
  if (rows.open.length > 0) faults.leaveOut(start, UNCLOSED);
  if (isPastLimit()) return refusedFor(FORMAT, 'predictions');

  const problems = faults.list();
  const found: (FoundExamples & Pick<Slot, 'model'>)[] = [];
  for (const { tally, ...slot } of slots.values()) {
    const where = slots.size > 1 ? `Set ${quoted(slot.set)}: ` : '';
    const summed = tally.sumUp((message) => problems.push({ message: where + message }));
    if (!summed) return skipped(FORMAT, `Its labels or predictions are not classes: ${tally.notClasses}.`);
    found.push({ ...slot, ...summed, holdsClasses: true });
  }
  if (found.length + problems.length === 0) return refusal(FORMAT, 'The file holds no predictions yet.');
  const models = [...bucketsOf(found, ({ model }) => JSON.stringify(model)).values()];
  const parts = models.flatMap((sets) => {
    const model = models.length > 1 ? sets[0].model : [];
    const spelt = model.map(([field, value]): Spelt => [
      field,
      numberIn(value) ? `${field}=${value}` : value,
    ]);
    const hparams = new Map(model.map(([field, value]) => [field, numberIn(value)?.[0] ?? value]));
    return contentOfExamples(FORMAT, { folder: place.folder, ...nameFrom({ own: '', spelt }), hparams }, sets)
      .parts;
  });
  return { format: FORMAT, parts, problems };
}

/** From a file's first bytes. The first JSON record may be longer than those. */
function columnsIn(file: LogFile): Columns | undefined {
  const lines = headText(file).split(/[\r\n]+/, MOST_LINES_ABOVE);
  const first = lines.find((line) => /^\s*[[{]/.test(line) || headerOf(line))?.trim() ?? '[';
  if (!first.startsWith('{')) return first.startsWith('[') ? undefined : headerOf(first)?.columns;
  return columnsOf(Array.from(first.matchAll(/[{,]\s*"([^"\\]{1,100})"\s*:/g), ([, field]) => field));
}

const unread = ({ folder, set, step }: Place): LogContent =>
  contentOfExamples(FORMAT, { folder }, [{ set, step, holdsClasses: true, isUnread: true }]);

/** A row for each example, with its label and the predicted class. */
export const exampleFile: PackedFormat = {
  isStreamed: true,
  mayHold: announcesPredictions,
  recognises: (file) => columnsIn(file) !== undefined,
  outlineByPath(path) {
    // Training leaves hundreds of these.
    const place = /\.json$|conf[^/]*(\/[^/]*){0,2}$/i.test(path) ? undefined : placeOf(path);
    return place && place.step !== null && place.set !== UNNAMED_SET ? unread(place) : undefined;
  },
  outline(file) {
    const columns = columnsIn(file);
    // Its rows may name runs that there would not be without it.
    if (!columns || columns.models.length > 0) return undefined;
    const place = placeOf(file.path);
    const isPlaced = columns.set === undefined && (columns.step === undefined || place.step !== null);
    return unread(isPlaced ? place : { ...place, set: '' });
  },
  unpack: readPredictions,
};

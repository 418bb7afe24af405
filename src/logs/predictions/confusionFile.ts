import { count, quoted } from '../../text/phrases';
import { contentOfExamples } from '../examples';
import { unreadable, type LogContent, type RewrittenFormat } from '../format';
import { jsonIn, objectOf } from '../json/parseJson';
import { decodeText, headText, lostCharacters } from '../lines/encoding';
import { splitCells, splitUnknown } from '../table/splitCells';
import { className, columnsOf } from './columns';
import { announcesPredictions, placeOf } from '../../reading/guess/predictionFiles';
import { confusionOf, MOST_CLASSES } from './tally';

const FORMAT = 'confusion-matrix';

type Grid = string[][];
type Cell = [label: string, prediction: string, count: string];

const COUNT = /^(counts?|n|n_?predictions|freq(uency)?|value)$/i;
const TOTAL = /^(all|total|sum)$/i;
const CORNER = /^(|labels?|(y_)?true.*|actual.*|gold.*|row_0|predicted)$/i;
const SIDE = /^(true|actual|gold|pred(icted)?)[_: ]+(?=\S)/i;

function gridOfJson(text: string): Grid {
  const value = jsonIn(text);
  const { confusion_matrix, matrix = value, classes, labels: names = classes } = objectOf(value);
  const rows = confusion_matrix ?? matrix;
  if (!Array.isArray(rows) || !rows.every(Array.isArray)) throw new Error('it holds no list of rows');
  const grid = rows.map((row) => row.map(String));
  if (!Array.isArray(names)) return grid;
  return [['', ...names.map(String)], ...grid.map((row, at) => [String(names[at]), ...row])];
}

function gridOf(text: string): Grid {
  if (/^\s*[[{]/.test(text)) return gridOfJson(text);
  const lines = text.split(/[\r\n]+/).filter((line) => line.trim() !== '');
  const { cells, delimiter } = splitUnknown(lines[0] ?? '');
  if (cells.length < 2) return lines.map((line) => line.trim().split(/\s+/));
  return lines.map((line) => (splitCells(line, delimiter) ?? []).map((cell) => cell.trim()));
}

/** A row for each cell: label, prediction, count. */
function cellsOfList([header, ...rows]: Grid): Cell[] | undefined {
  const { label, prediction } = columnsOf(header) ?? {};
  const counted = header.findIndex((field) => COUNT.test(field));
  if (!label || !prediction || counted < 0) return undefined;
  return rows.map((row) => [row[header.indexOf(label)], row[header.indexOf(prediction)], row[counted]]);
}

/** Rows are the true classes, as in scikit-learn, unless their names or the corner say "predicted". */
function cellsOfMatrix(grid: Grid): Cell[] {
  const [header, ...rest] = grid;
  const isNumber = (text: string): boolean => text !== '' && Number.isFinite(Number(text));
  const hasRowNames =
    !isNumber(header[0]) &&
    (CORNER.test(header[0]) || grid.length !== header.length + 1 || rest.some(([name]) => !isNumber(name)));
  const hasHeader = hasRowNames || grid.length === header.length + 1;
  const body = hasHeader ? rest : grid;
  const skip = Number(hasRowNames);
  const columns = hasHeader ? header.slice(skip) : header.map((_, at) => String(at));
  const rows = hasRowNames ? body.map(([name]) => name) : columns;
  if (body.length !== rows.length)
    throw new Error(`it has ${body.length} rows for ${columns.length} columns`);
  const isTurned =
    hasRowNames && (/^pred/i.test(header[0]) || rows.every((name) => /^pred(icted)?[_: ]/i.test(name)));
  const isClass = (names: string[], at: number): boolean => at < names.length - 1 || !TOTAL.test(names[at]);
  return body.flatMap((row, r) =>
    row.slice(skip).flatMap((count, c): Cell[] => {
      if (count === '0' || !isClass(rows, r) || !isClass(columns, c)) return [];
      return [isTurned ? [columns[c], rows[r], count] : [rows[r], columns[c], count]];
    }),
  );
}

function cellsOf(text: string): Cell[] {
  const grid = gridOf(text);
  if (grid.length < 2) throw new Error('it has fewer than two rows');
  const ragged = grid.findIndex((row) => row.length !== grid[0].length);
  if (ragged >= 0)
    throw new Error(
      `row ${ragged + 1} has ${count(grid[ragged].length, 'cell')} where the first has ${grid[0].length}`,
    );
  const cells = cellsOfList(grid) ?? cellsOfMatrix(grid);
  const odd = cells.find(([, , count]) => !Number.isSafeInteger(Number(count)) || Number(count) < 0);
  if (odd)
    throw new Error(
      `${quoted(odd[2])} is no count of examples (a normalised matrix has lost the sizes of its classes)`,
    );
  const filled = cells.filter(([, , count]) => Number(count) > 0);
  if (filled.length === 0) throw new Error('it counts no examples');
  return filled;
}

async function parse(path: string, bytes: Uint8Array): Promise<LogContent> {
  const { folder, set, step } = placeOf(path);
  const positions = new Map<string, number>();
  const classOf = (cell: string): number => {
    const name = className(cell.replace(SIDE, ''));
    return positions.get(name) ?? positions.set(name, positions.size).size - 1;
  };
  const text = decodeText(bytes);
  const rows = cellsOf(text).map(([label, predicted, n]) => ({
    label: classOf(label),
    predicted: classOf(predicted),
    count: +n,
  }));
  if (positions.size > MOST_CLASSES) throw new Error('it has too many classes');
  const examples = rows.reduce((total, row) => total + row.count, 0);
  const tally = { examples, classes: [...positions.keys()], confusion: confusionOf(rows) };
  const content = contentOfExamples(FORMAT, { folder }, [{ set, step, holdsClasses: true, tally }]);
  return { ...content, problems: lostCharacters(text, bytes) };
}

const namesMatrix = (path: string): boolean =>
  /(confusion|conf[-_]?mat)[^/]*(\/[^/]*){0,2}$/i.test(path) &&
  announcesPredictions(path) &&
  !/pred[^/]*$/i.test(path);

export const confusionFile: RewrittenFormat = {
  mayHold: namesMatrix,
  recognises: (file) => {
    const fields = splitUnknown(/.*/.exec(headText(file))?.[0] ?? '').cells;
    // DVC keeps a row for each example under this name.
    return namesMatrix(file.path) && (!columnsOf(fields) || fields.some((field) => COUNT.test(field.trim())));
  },
  parse: ({ path }, bytes) => parse(path, bytes).catch(unreadable(FORMAT, 'a confusion matrix')),
};

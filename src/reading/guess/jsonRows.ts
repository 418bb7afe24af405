/** The rows that the lists of a JSON document make. */

import { flatten, isObject, type JsonObject } from '../../logs/json/parseJson';
import { LIMITS } from '../../logs/problemList';
import { meanAndSpread, scoresBySet, withKeys } from './records';
import * as words from '../lexicon/columns';
import { AXIS, BY_CLASS, CURVE, HOLDER, stepNamed } from '../lexicon/json';
import { namesMetric } from '../lexicon/metrics';
import { guessIn, type Statement } from '../reading';
import { headsSets, kindOfNames } from './siblings';
import { guessed } from './table';

/** pandas' `to_json` writes a column as an object, by the numbers of its rows. */
function withColumnsAsLists(object: JsonObject): JsonObject {
  const isColumn = (value: unknown): value is JsonObject =>
    isObject(value) && Object.entries(value).every(([row, cell]) => /^\d+$/.test(row) && !isObject(cell));
  const columns = Object.entries(object);
  if (!Object.keys(object).some(words.isLeadingName) || !Object.values(object).every(isColumn)) return object;
  const rows = [...new Set(columns.flatMap(([, cells]) => Object.keys(cells as JsonObject)))];
  return Object.fromEntries(
    columns.map(([name, cells]) => [name, rows.map((row) => (cells as JsonObject)[row])]),
  );
}

/** The rows that an object's lists make: records as they are, and lists of values side by side under their steps. */
export function rowsIn(object: JsonObject): JsonObject[] | undefined {
  const document = withColumnsAsLists(object);
  const tables: [path: string, records: JsonObject[]][] = [];
  const outermost = new Map<string, unknown[]>();
  const groups = [outermost];
  const listsModels = Object.keys(document).some(
    (name) => words.RUN_COLUMNS.includes(name) && Array.isArray(document[name]),
  );
  const walk = (object: JsonObject, prefix: string, inherited: Map<string, unknown[]>): void => {
    const hasSteps =
      prefix !== '' && Object.keys(object).some((name) => stepNamed(name) && Array.isArray(object[name]));
    const lists = hasSteps ? groups[groups.push(new Map()) - 1] : inherited;
    for (const [name, value] of Object.entries(object)) {
      const path = prefix + name;
      if (words.CONFIGURATION.test(`${path}/`) || /class|categor|label/.test(name)) continue;
      if (isObject(value)) walk(value, `${path}/`, lists);
      else if (!Array.isArray(value) || value.length > LIMITS.runsInFile || meanAndSpread(path, value))
        continue;
      else if (isObject(value[0])) {
        const names = Object.keys(value[0]);
        const isOfRuns = names.some((each) => words.isLeadingName(each) && each !== 'name');
        const holdsScores = [...flatten(value[0]).keys()].some(
          (key) => namesMetric(key) || words.isPlainlySet(key),
        );
        const isOfExamples = names.some((each) => words.PER_EXAMPLE.test(each));
        if (holdsScores && !isOfExamples && (isOfRuns || !scoresBySet(value)))
          tables.push([path, value.filter(isObject)]);
      } else if (
        value.some((item) => typeof item === 'number') ||
        words.isLeadingName(name) ||
        (listsModels && headsSets(name))
      )
        lists.set(stepNamed(name) ?? path.replace(HOLDER, ''), value);
    }
  };
  walk(document, '', outermost);
  const curves = groups.flatMap((lists) => {
    const leading = [...lists.keys()].find(words.isLeadingName);
    if (leading ? lists.size < 2 : ![...lists.keys()].some((key) => CURVE.test(key))) return [];
    const { length } = lists.get(leading ?? '') ?? [...lists.values()][0];
    const columns = [...lists].filter(([, list]) => list.length === length);
    // Keras's `history.history` has a value an epoch. Without steps, lists of different lengths can't be lined up.
    if (!leading && columns.length < lists.size) return [];
    return Array.from({ length }, (_, row) => ({
      ...(!leading && { epoch: row }),
      ...Object.fromEntries(columns.map(([key, list]) => [key, list[row]])),
    }));
  });
  const under = (path: string, record: JsonObject): JsonObject =>
    withKeys(record, (name) => (words.isLeadingName(name) ? name : `${path}/${name}`));
  const held = tables.find(([path]) => HOLDER.test(path) && !path.includes('/'));
  const records =
    held?.[1] ??
    tables.flatMap(([path, own]) => (tables.length > 1 ? own.map((record) => under(path, record)) : own));
  return [records, curves].find(({ length }) => length > 0);
}

const isNumbers = (value: unknown, fewest = 2): value is number[] =>
  Array.isArray(value) && value.length >= fewest && value.every((item) => typeof item === 'number');

/** `{"seed": 1, "steps": [...], "reward": [...]}` as a row for each step. Any other record stays one row. */
export function rowsOfRecord(record: unknown): unknown[] {
  const members = isObject(record) ? Object.entries(record) : [];
  const steps = members.find(([name, value]) => isNumbers(value) && stepNamed(name))?.[1];
  if (!isNumbers(steps)) return [record];
  const labels = members.filter(([, value]) => !Array.isArray(value));
  const lists = members.filter(([, value]) => Array.isArray(value) && value.length === steps.length);
  return steps.map((_, row) =>
    Object.fromEntries([
      ...labels,
      ...lists.map(([name, list]) => [stepNamed(name) ?? name, (list as number[])[row]]),
    ]),
  );
}

const MOST_SEEDS = 10;

/** A long curve jitters, so it shows its trend only in the sums of its thirds. */
function coarse(list: number[]): number[] {
  const third = Math.floor(list.length / 3);
  return list.length > MOST_SEEDS
    ? [0, 1, 2].map((at) => list.slice(at * third, (at + 1) * third).reduce((sum, value) => sum + value))
    : list;
}

/** `isTable` holds where the document has nothing but such lists. */
const areRepeats = (key: string, name: string, value: unknown, isTable: boolean): value is number[] =>
  isNumbers(value, isTable ? 1 : 2) &&
  (isTable ||
    (value.length <= MOST_SEEDS && /\D/.test(name) && (namesMetric(key) || words.isPlainlySet(name)))) &&
  !BY_CLASS.test(key) &&
  !meanAndSpread(key, value);

/**
 * An object whose scores are short lists, as a row for each place in them. They are taken for seeds,
 * unless they run one way, as over epochs or severities, or another list says what the places are. */
export function repeatsIn(
  object: JsonObject,
  run?: string,
): { rows: JsonObject[]; stated: Statement[] } | undefined {
  const lists: number[][] = [];
  const axes = new Set<number>();
  const mostSeeds = kindOfNames(Object.keys(object)) === 'set' ? MOST_SEEDS ** 2 : MOST_SEEDS;
  const isTable = Object.values(object).every((value) => isNumbers(value, 1) && value.length <= mostSeeds);
  const namesSets = isTable && !Object.keys(object).some(namesMetric);
  const rowAt = (members: JsonObject, row: number, path: string): JsonObject =>
    Object.fromEntries(
      Object.entries(members).map(([name, value]) => {
        const key = `${path}${name}`;
        if (isObject(value)) return [name, rowAt(value, row, `${key}/`)];
        if (Array.isArray(value) && AXIS.test(name)) axes.add(value.length);
        // A name or a setting holds for every seed, but a lone score is of one.
        const isOfAll = words.isLeadingName(name) || words.isSettingName(words.plainName(key));
        if (!areRepeats(key, name, value, isTable)) return [name, row === 0 || isOfAll ? value : undefined];
        if (row === 0) lists.push(value);
        return [name, value[row]];
      }),
    );
  rowAt(object, 0, '');
  const length = lists.reduce((most, list) => Math.max(most, list.length), 0);
  const runOneWay = (sign: number): boolean =>
    3 *
      lists
        .map(coarse)
        .filter((list) => list.every((value, at) => at === 0 || sign * (value - list[at - 1]) > 0)).length >
    2 * lists.length;
  if (length === 0 || axes.has(length) || (length > 3 && (runOneWay(1) || runOneWay(-1)))) return undefined;
  const named = namesSets ? { run } : {};
  const why = 'each score is a short list';
  return {
    rows: Array.from({ length }, (_, row) => ({ ...named, ...rowAt(object, row, ''), seed: row })),
    stated: [guessed('seed', 'seed', why, 'step'), ...(namesSets ? [guessIn('key', '{set}', why)] : [])],
  };
}

/** scikit-learn's `classification_report` has a member for each class, which would pass for a seed or a set. */
export function withoutClasses(object: JsonObject): JsonObject {
  const isClass = (name: string, value: JsonObject): boolean =>
    'support' in value && 'f1-score' in value && !name.endsWith(' avg');
  return Object.fromEntries(
    Object.entries(object).flatMap(([name, value]) =>
      !isObject(value) ? [[name, value]] : isClass(name, value) ? [] : [[name, withoutClasses(value)]],
    ),
  );
}

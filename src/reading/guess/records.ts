import { pastLimit } from '../../logs/problemList';
import { quoted } from '../../text/phrases';
import { isMeanAndSpread, putCell } from '../../logs/sheet/cells';
import type { Sheet } from '../../logs/sheet/sheet';
import * as words from '../lexicon/columns';
import { namesMetric, surelyNamesMetric } from '../lexicon/metrics';
import { isObject, visitLeaves, type JsonObject } from '../../logs/json/parseJson';

const NAMING_MEMBERS = [...words.SET_NAMES, ...words.LIKELY_SET_NAMES, 'name'];
/** A longer list is one of examples. */
const MOST_SETS = 500;

function holdsScore(item: unknown): boolean {
  const members = isObject(item) ? Object.entries(item) : [];
  return members.flatMap(([key, value]) => (isObject(value) ? Object.keys(value) : key)).some(namesMetric);
}

/** `[{"dataset": "val", "acc": 0.8}]` as `{"val": {"acc": 0.8}}`, if each item names a set of its own. */
export function scoresBySet(list: readonly unknown[]): JsonObject | undefined {
  if (list.length > MOST_SETS || !list.every(isObject) || !list.some(holdsScore)) return undefined;
  for (const member of NAMING_MEMBERS.filter((name) => name in list[0])) {
    const bySet = new Map<string, JsonObject>();
    for (const { [member]: set, ...scores } of list)
      if (typeof set === 'string' && set.trim() !== '') bySet.set(set.trim(), scores);
    if (bySet.size === list.length) return Object.fromEntries(bySet);
  }
  return undefined;
}

export const withKeys = (record: JsonObject, rename: (key: string) => string): JsonObject =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [rename(key), value]));

/** Whether the list is `[mean, sd]`. Two epochs' losses may look the same. */
export function meanAndSpread(key: string, list: readonly unknown[]): list is [number, number] {
  const [mean, sd] = list;
  const isPair = list.length === 2 && typeof mean === 'number' && typeof sd === 'number';
  return (
    isPair &&
    isMeanAndSpread(mean, sd) &&
    !/loss|lr|class/i.test(key) &&
    !words.LISTS_NUMBERS.test(key.replace(/mean|std/g, ''))
  );
}

/** Whether the user would miss this list. Nobody expects per-class scores among the sets. */
function seemsToHoldScores(key: string, list: readonly unknown[]): boolean {
  if (list.length > MOST_SETS || /class|categor|label/i.test(key)) return false;
  const hasNumbers = list.some((item) => typeof item === 'number');
  return hasNumbers ? surelyNamesMetric(key.replace(/s$/, '')) : list.some(holdsScore);
}

/**
 * Puts an object into a sheet, as a row. Nested keys are joined as their writer's other logs join them: W&B with dots, most
 * others with slashes. Returns what was left out, as the end of a sentence about the line.
 */
export function putRecord(
  sheet: Sheet,
  record: JsonObject,
  line: number,
  separator = '/',
): string | undefined {
  const missed: string[] = [];
  const put = (key: string, value: unknown): void => {
    if (value === null || value === undefined) return;
    const known = sheet.columns.length;
    const column = sheet.column(key);
    if (Array.isArray(value) && !words.CONFIGURATION.test(key)) {
      if (meanAndSpread(key, value)) sheet.putNumber(column, value[0], undefined, value[1]);
      else if (value.length === 1 && typeof value[0] === 'string') putCell(sheet, column, value[0]);
      // Said once, at the line that brings the key.
      else if (column.at >= known && seemsToHoldScores(key, value)) missed.push(key);
    } else if (typeof value === 'number' && !column.kind.keepsText) sheet.putNumber(column, value);
    else putCell(sheet, column, typeof value === 'string' ? value : JSON.stringify(value));
  };
  const isWhole = visitLeaves(record, separator, put, (_, list) => scoresBySet(list));
  sheet.endRow(line);
  if (!isWhole) return `has a key that ${pastLimit('keyLength')}, so its value was left out`;
  return missed.length > 0
    ? `has a list under ${quoted(missed[0])} that does not name a set for each score, so such lists were left out`
    : undefined;
}

/** Which of a table's first lines name its columns. */

import { LIMITS } from '../../logs/problemList';
import { uniqueNames } from '../../text/uniqueNames';
import { namesMetric } from '../lexicon/metrics';
import { numberIn, tidyText } from '../../logs/sheet/cells';
import {
  isLeadingName,
  isSettingName,
  isStepName,
  plainName,
  RUN_COLUMNS,
  SET_NAMES,
} from '../lexicon/columns';

export interface Header {
  delimiter: string;
  /** Trimmed, and "" where a column has no name. */
  names: string[];
  /** Whether it has a step, model or seed column. */
  leads: boolean;
  hasMetric: boolean;
  filled: number;
}

const MEAN = /^(mean|avg|average)$/i;
const STATISTIC = /^(mean|avg|average|std|stdev|sd|sem|se|var|count|n|min|max|median)$/i;
const INDEX_NAME = /^(unnamed: \d+|index|#)$/i;

const isNumber = (cell: string): boolean => /\d/.test(cell) && numberIn(cell) !== undefined;

/** What a cell would call its column, or "" if it gives no name. */
export function nameIn(cell: string, position: number): string {
  const name = position === 0 ? tidyText(cell).replace(/^# ?(?=\S)/, '') : tidyText(cell);
  return INDEX_NAME.test(name) || name.length > LIMITS.keyLength ? '' : name;
}

/** The header that these cells would make, or undefined if they are data, a title or a note. */
export function asHeader(
  cells: readonly string[],
  delimiter: string,
  numbersAllowed: boolean,
): Header | undefined {
  const names = cells.map(nameIn);
  if (!numbersAllowed && names.some(isNumber)) return undefined;
  const leads = names.some(isLeadingName);
  const filled = names.filter(Boolean).length;
  if (filled < 2 || (!leads && names.some(isNumber))) return undefined;
  const hasMetric = names.some(namesMetric);
  return { delimiter, names, leads, hasMetric, filled };
}

/** Among the lines above the data, titles have few cells and a row of units has no step or model column. */
export function outranks(next: Header, current: Header): boolean {
  if (next.leads !== current.leads) return next.leads || next.filled > 2 * current.filled;
  if (next.filled !== current.filled) return next.filled > current.filled;
  return next.hasMetric || !current.hasMetric;
}

/** A header with a second level under it, as pandas writes after `agg` or `pivot`, or undefined if this is none. */
export function withSecondLevel(header: Header, cells: readonly string[]): Header | undefined {
  const below = cells.map(tidyText);
  const filled = below.filter(Boolean);
  const repeats = new Set(header.names.filter(Boolean)).size < header.filled;
  // Under repeated names, small whole numbers beside a blank first cell are levels, such as severities.
  const areLevels = repeats && !below[0] && filled.every((name) => /^\d\d?$/.test(name));
  if (below.length !== header.names.length || filled.length === 0 || (below.some(isNumber) && !areLevels))
    return undefined;
  const rename = (names: string[]): Header => ({
    ...header,
    names,
    leads: names.some(isLeadingName),
    filled: names.filter(Boolean).length,
  });
  // The names of the index come in a row of their own.
  const namesIndex = (name: string, at: number): boolean =>
    name === below[at] && (isLeadingName(name) || !header.names[at]);
  if (filled.length < below.length && filled.every(namesIndex))
    return rename(header.names.map((name, at) => below[at] || name));
  const areStatistics = below.slice(1).filter((name) => STATISTIC.test(name)).length * 2 >= filled.length;
  // Each set's name is merged over its metrics, and the models' heading over both lines.
  const areMetrics =
    header.leads &&
    !below[header.names.findIndex(isLeadingName)] &&
    new Set(filled).size < filled.length &&
    filled.some(namesMetric);
  if (!header.hasMetric && !areStatistics && !areLevels && !areMetrics) return undefined;
  if (!repeats && !areMetrics && !(areStatistics && below.some((name) => MEAN.test(name)))) return undefined;
  let above = '';
  return rename(
    below.map((name, at) => {
      above = header.names[at] || (name && above);
      if (!above || isLeadingName(name)) return name;
      return !name || MEAN.test(name) ? above : `${above}${STATISTIC.test(name) ? '_' : '/'}${name}`;
    }),
  );
}

/** Whether the rows under `current` belong to the same table as those under `next`. */
export function continues(next: Header, current: Header): boolean {
  const shared = current.names.filter((name) => name !== '' && next.names.includes(name));
  const isNoBetter = next.filled <= current.filled && !next.leads;
  return isNoBetter || shared.length === current.filled || shared.some(isStepName);
}

/**
 * Makes repeated names distinct: by the group name in the line above ("val", "", "test", "") where there is
 * one, and otherwise by a number. Returns the first name that needed a number, too.
 */
export function distinctNames(header: Header, above?: Header): { names: string[]; repeated?: string } {
  let { names } = header;
  if (above?.names.length === names.length && new Set(names.filter(Boolean)).size < header.filled) {
    let group = '';
    names = names.map((name, position) => {
      group = above.names[position] || group;
      // A heading may be merged over both lines.
      if (!name) return above.names[position];
      return group && !isLeadingName(name) ? `${group}/${name}` : name;
    });
  }
  const unique = uniqueNames();
  const distinct = names.map((name) => name && unique(name));
  return { names: distinct, repeated: names.find((name, at) => name !== distinct[at]) };
}

const SPANNING = [...RUN_COLUMNS, ...SET_NAMES, 'dataset', 'task', ''];

export const mayHeadSpans = (name: string): boolean => !isStepName(name) && !namesMetric(name);

/** Whether the first columns are such as people merge over several rows, and the next tells those rows apart. */
export function headSpans(header: readonly string[], spans: number): boolean {
  const names = header.slice(0, spans + 1).map(plainName);
  const tellsRows = (name: string): boolean => SPANNING.includes(name) || isSettingName(name);
  return (
    SPANNING.includes(names[0]) &&
    names.slice(0, spans).every(tellsRows) &&
    (tellsRows(names[spans]) || isStepName(names[spans]))
  );
}

import { uniqueNames } from '../../text/uniqueNames';
import { LIMITS } from '../limits';
import { tidyText } from '../sheet/cells';
import { isLeadingName, isStepName, namesMetric } from '../sheet/vocabulary';

export interface Header {
  delimiter: string;
  /** Trimmed, and "" where a column has no name. */
  names: string[];
  /** Whether it has a step, model or seed column. */
  leads: boolean;
  hasMetric: boolean;
  filled: number;
}

const NUMBER_LIKE = /^[-+−]?[.,]?\d[\d.,]*(e[-+]?\d+)?%?$/i;
const INDEX_NAME = /^(unnamed: \d+|index|#)$/i;

/** The header that these cells would make, or undefined if they are data, a title or a note. */
export function asHeader(
  cells: readonly string[],
  delimiter: string,
  numbersAllowed: boolean,
): Header | undefined {
  const trimmed = cells.map(tidyText);
  if (!numbersAllowed && trimmed.some((cell) => NUMBER_LIKE.test(cell))) return undefined;
  const names = trimmed.map((name, position) => {
    const bare = position === 0 ? name.replace(/^# ?(?=\S)/, '') : name;
    return INDEX_NAME.test(bare) || bare.length > LIMITS.keyLength ? '' : bare;
  });
  const leads = names.some(isLeadingName);
  const filled = names.filter(Boolean).length;
  if (filled < 2 || (!leads && names.some((name) => NUMBER_LIKE.test(name)))) return undefined;
  const hasMetric = names.some(namesMetric);
  return { delimiter, names, leads, hasMetric, filled };
}

/** Among the lines above the data, titles have few cells and a row of units has no step or model column. */
export function outranks(next: Header, current: Header): boolean {
  if (next.leads !== current.leads) return next.leads || next.filled > 2 * current.filled;
  if (next.filled !== current.filled) return next.filled > current.filled;
  return next.hasMetric || !current.hasMetric;
}

/** Whether the rows under `current` belong to the same table as those under `next`. */
export function continues(next: Header, current: Header): boolean {
  const shared = current.names.filter((name) => name !== '' && next.names.includes(name));
  const isNoBetter = next.filled <= current.filled && (current.leads || !next.leads);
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
      return group && name && !isLeadingName(name) ? `${group}/${name}` : name;
    });
  }
  const unique = uniqueNames();
  const distinct = names.map((name) => name && unique(name));
  return { names: distinct, repeated: names.find((name, at) => name !== distinct[at]) };
}

import { isMeaning, type Decision, type Meaning, type Statement, type Suggestion } from './reading';

/** A stretch of a text that a template's field stands for. `name` is what its braces hold, or `*`. */
export interface Slot {
  name: string;
  start: number;
  end: number;
}

const ALIASES = new Map<string, Meaning>([
  ['*', 'ignore'],
  ['**', 'ignore'],
  ['run', 'model'],
  ['epoch', 'step'],
  ['fold', 'seed'],
  ['trial', 'seed'],
]);
const COUNT = /\d+(\.\d+)?([kmb](?![a-z]))?/iy;
const NUMBER = /[-+]?(\d+(\.\d+)?|\.\d+)(e[-+]?\d+)?|nan/iy;

/** Literal text is at even places, and the names of fields are at odd ones. */
function piecesOf(template: string): string[] {
  return template
    .split(/(\{[^{}]+\}|\*\*?)/)
    .map((piece, at) => (at % 2 ? piece.replace(/[{}]/g, '') : piece));
}

export const slotNames = (template: string): string[] => piecesOf(template).filter((_, at) => at % 2);

/** Any other name is a setting's, as in `lr{lr}`, or in a line a metric's. */
export function meaningOf(name: string, place: Statement['place']): Meaning {
  return isMeaning(name) ? name : (ALIASES.get(name) ?? (place === 'line' ? 'score' : 'setting'));
}

/** A decision for each field that the statement gives a meaning. */
export function decisionsOf(statement: Statement): Decision[] {
  const { text, place, by } = statement;
  if (place === 'column' && isMeaning(text)) return [{ ...statement, meaning: text }];
  const fields = slotNames(text).flatMap((name, slot) =>
    name[0] === '*' ? [] : { ...statement, slot, meaning: meaningOf(name, place) },
  );
  const doubtful = fields.find(({ meaning }) => meaning !== 'score' && meaning !== statement.otherwise);
  return fields.map((field) =>
    by === 'assumption' && field !== doubtful ? { ...field, by: 'evidence', otherwise: undefined } : field,
  );
}

/** The statement that gives this field another meaning. */
export function restated({ place, column, text, slot }: Decision, meaning: Meaning): Suggestion {
  let at = 0;
  const replace = (field: string): string => (at++ === slot ? `{${meaning}}` : field);
  return { place, column, text: slot === undefined ? meaning : text.replace(/\{[^{}]+\}|\*\*?/g, replace) };
}

/**
 * Where a template's fields lie in a text. A set takes as much as it can, a seed as little, and a step only a number.
 * In a path a field stays within one folder's name, and at the edge of a line with a score within one word.
 */
export function matchTemplate(template: string, text: string, place: Statement['place']): Slot[] | undefined {
  const pieces = piecesOf(template);
  if (!text.startsWith(pieces[0]) || !pieces.every((piece, at) => at % 2 || text.includes(piece)))
    return undefined;
  const holdsScore =
    place === 'line' && slotNames(template).some((name) => meaningOf(name, place) === 'score');
  // No field is tried twice from one place, so that no template can be slow.
  const failed = new Set<number>();

  const endsOf = (at: number, start: number): number[] => {
    const name = pieces[at];
    const meaning = meaningOf(name, place);
    const digits = meaning === 'step' ? COUNT : place === 'line' && meaning === 'score' ? NUMBER : undefined;
    if (digits) return Object.assign(digits, { lastIndex: start }).test(text) ? [digits.lastIndex] : [];
    const isOpen = holdsScore && !(pieces[at - 1] && pieces[at + 1]);
    const found = text.indexOf(isOpen ? ' ' : '/', start);
    const bound = found < 0 ? text.length : found;
    const isBounded = place === 'path' ? name !== '**' : isOpen && name[0] !== '*';
    const ends: number[] = [];
    for (let end = name[0] === '*' ? start : start + 1; end <= (isBounded ? bound : text.length); end++)
      if (text.startsWith(pieces[at + 1], end)) ends.push(end);
    if (name === 'set') return ends.reverse();
    if (name[0] === '*' || meaning === 'seed' || pieces.includes('set', at)) return ends;
    return [...ends.filter((end) => end <= bound).reverse(), ...ends.filter((end) => end > bound)];
  };

  const from = (at: number, start: number): Slot[] | undefined => {
    if (at === pieces.length) return start === text.length ? [] : undefined;
    if (failed.size === failed.add(start * pieces.length + at).size) return undefined;
    for (const end of endsOf(at, start)) {
      const rest = text.startsWith(pieces[at + 1], end) && from(at + 2, end + pieces[at + 1].length);
      if (rest) return [{ name: pieces[at], start, end }, ...rest];
    }
    return undefined;
  };
  return from(1, pieces[0].length);
}

/** What a text holds under each field's name. Fields of one name are joined. */
export function fieldsIn(text: string, slots: readonly Slot[]): Map<string, string> {
  const fields = new Map<string, string>();
  for (const { name, start, end } of slots.filter((slot) => slot.name[0] !== '*')) {
    const before = fields.has(name) ? fields.get(name) + (name === 'score' ? text[start - 1] : '/') : '';
    fields.set(name, before + text.slice(start, end));
  }
  return fields;
}

/** The first of the statements whose template fits. */
export function firstMatch(
  statements: readonly Statement[],
  text: string,
): { statement: Statement; slots: Slot[] } | undefined {
  for (const statement of statements) {
    const { place } = statement;
    // A path is matched at its end, and a line anywhere.
    const [before, after] = place === 'path' ? ['**/', ''] : place === 'line' ? ['*', '*'] : ['', ''];
    const template = before + statement.text + (statement.text.endsWith('*') ? '' : after);
    const slots =
      matchTemplate(template, text, place) ??
      (template.includes('/**/') ? matchTemplate(template.replaceAll('/**/', '/'), text, place) : undefined);
    if (slots) return { statement, slots: before ? slots.slice(1) : slots };
  }
  return undefined;
}

/** The statements about one place, the one that holds first. */
export function about(place: Statement['place'], stated: readonly Statement[] = []): Statement[] {
  return stated.filter((statement) => statement.place === place).reverse();
}

/** The statements about a column, the one that holds first. */
export function aboutColumn(name: string, stated: readonly Statement[] = []): Statement[] {
  return about('column', stated).filter(
    ({ column = '' }) =>
      column.toLowerCase() === name.toLowerCase() ||
      (column.includes('*') && matchTemplate(column, name, 'column')),
  );
}

/** Lines up paths of one depth, and has each part that varies named. The parts before the first are left off. */
export function lineUp(paths: readonly string[], fieldFor: (values: string[]) => string): string | undefined {
  const parts = paths.map((path) => path.split(/(\/|\.\w+$)/));
  const varies = parts[0].map((part, at) => parts.some((own) => own[at] !== part));
  if (!varies.includes(true) || parts.some(({ length }) => length !== parts[0].length)) return undefined;
  const template = parts[0].map((part, at) => (varies[at] ? fieldFor(parts.map((own) => own[at])) : part));
  return template.slice(varies.indexOf(true)).join('');
}

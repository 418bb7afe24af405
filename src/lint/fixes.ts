import { stringify } from 'yaml';
import { bucketsOf } from '../buckets';
import { isStudyFile } from '../text/configMarkers';
import { allPaths, childAt, lineEnd, lineStart } from './syntax/node';
import type { ConfigDocument, ConfigNode, Path, Span } from './syntax/node';
import { parseConfig } from './syntax/parseConfig';

/** An object stands for the mapping that several changes make. */
export type Literal = string | number | boolean | object;

/** Gives an entry of a mapping a value. */
export interface Change {
  owner: ConfigNode;
  /** A list of names leads through mappings that may have yet to be written. */
  name: string | string[];
  value: Literal;
  /** The entry that a new one should follow. */
  after?: ConfigNode;
}

export interface TextEdit extends Span {
  text: string;
}

export interface Fix {
  title: string;
  edits: TextEdit[];
  /** What the editor runs, for a fix that is no edit of this file. */
  command?: { id: string; argument?: unknown };
}

type Placed = Change & { path: Path };

/** Settings that only name or log things, and so may follow another through an interpolation. */
const HARMLESS = /name$|dir$|path$|tags?$|group$|notes$|^log(ging)?_/;

/**
 * The least edits that make the changes, which leaves comments and layout alone. The config is read again as they would
 * leave it, and there is no fix unless the changes took effect and nothing else moved with them, through an anchor, an
 * interpolation or the order in which Hydra merges. Null stands for a change that can't be made safely.
 */
export function fixBy(document: ConfigDocument, title: string, changes: readonly (Change | null)[]): Fix[] {
  const whole = document.trainings ?? document.root;
  // In a composed config the changes are written into the file itself, since other configs share the rest.
  const { own = whole, place = [], files } = document.composed ?? {};
  const paths = allPaths(whole);
  const all = changes.flatMap((change): Placed[] => {
    const owner = change && paths.find(({ node }) => node.entries === change.owner.entries);
    const path = owner ? [...owner.path, ...[change.name].flat()] : [];
    return owner && place.every((name, depth) => path[depth] === name) ? [{ ...change, path }] : [];
  });
  if (!own || all.length < changes.length) return [];
  const changed = new Set(all.map(({ path }) => JSON.stringify(path)));
  const isHarmless = (path: Path): boolean =>
    HARMLESS.test(String(path.findLast((step) => typeof step === 'string')));
  const kept = paths.filter(({ path }) => !changed.has(JSON.stringify(path)) && !isHarmless(path));
  const expected = [...all, ...kept.map(({ path, node: { value } }) => ({ path, value }))];
  // A setting that refers to another is left to follow it, if that gives the same.
  const unlinked = all.filter(({ owner, name }) => !owner.entries?.get(String(name))?.isReference);
  for (const attempt of unlinked.length < all.length ? [unlinked, all] : [all]) {
    const edits = editsIn(document, own, attempt, place.length);
    if (edits.length === 0 || !edits.every((edit) => edit !== null)) continue;
    const edited = parseConfig(document.path, applyEdits(document.text, edits), files);
    const holds = ({ path, value }: (typeof expected)[number]): boolean =>
      (path.reduce(childAt, edited.trainings ?? edited.root)?.value ?? null) === (value ?? null);
    if (!edited.fault && expected.every(holds)) return [{ title, edits }];
  }
  return [];
}

export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  return edits
    .toSorted((a, b) => a.start - b.start)
    .reduceRight((result, edit) => result.slice(0, edit.start) + edit.text + result.slice(edit.end), text);
}

/** `owner` lies `depth` steps down the paths of the changes. */
function editsIn(
  document: ConfigDocument,
  owner: ConfigNode,
  changes: Placed[],
  depth: number,
): (TextEdit | null)[] {
  return [...bucketsOf(changes, ({ path }) => path[depth])].flatMap(([step, group]) => {
    const entry = childAt(owner, step);
    const value = valueAt(group, depth + 1);
    if (entry?.entries || entry?.items)
      return typeof value === 'object' ? editsIn(document, entry, group, depth + 1) : null;
    if (entry?.value === value) return [];
    if (entry && isOwn(entry, owner)) return replaceValue(document, entry.span, value);
    const after = owner.entries?.get(group[0].after?.key?.name ?? '');
    return insert(document, { owner, name: String(step), value, after });
  });
}

/** What the changes set at a depth: one value, or the mapping that holds them all. */
function valueAt(changes: Placed[], depth: number): Literal {
  if (changes[0].path.length === depth) return changes[0].value;
  const groups = [...bucketsOf(changes, ({ path }) => path[depth])];
  return Object.fromEntries(groups.map(([step, group]) => [step, valueAt(group, depth + 1)]));
}

/** A merged entry belongs to its anchor, and others may depend on it, so it is overridden and not edited. */
export function isOwn(entry: ConfigNode, owner: ConfigNode): boolean {
  return entry.key?.owner.entries === owner.entries;
}

/** Text that YAML 1.1 and 1.2 both read as that text, in a block and between brackets. */
const PLAIN = /^(?!(y|n|yes|no|on|off|true|false|null|e[-+]?\d+)$)[a-z_][\w./@-]*$|^\d+(ba|ep|tok)$/i;
/** JSON leaves these bare, but YAML or TOML would refuse them or take them for a line break. */
const UNSAFE = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g;

/** A value as the file's language writes it, in the quotes of the text that it replaces where they will do. */
export function literal({ language, path }: ConfigDocument, value: Literal, replaced = ''): string {
  if (typeof value === 'boolean' && (language === 'python' || /^[TF]/.test(replaced)))
    return value ? 'True' : 'False';
  if (typeof value !== 'string') return JSON.stringify(value, null, 1).replace(/\n */g, ' ');
  if (language !== 'json' && replaced.startsWith("'") && /^[ -&(-[\]-~]*$/.test(value)) return `'${value}'`;
  // A study file is YAML 1.2, in which these are text.
  const isPlain = PLAIN.test(value) || (isStudyFile(path) && /^(on|off)$/.test(value));
  if (language === 'yaml' && !replaced.startsWith('"') && isPlain) return value;
  const escaped = (mark: string): string => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value).replace(UNSAFE, escaped);
}

export function replaceValue(document: ConfigDocument, span: Span, value: Literal): TextEdit {
  const { text } = document;
  if (span.start < span.end)
    return { ...span, text: literal(document, value, text.slice(span.start, span.end)) };
  const [before, after] = [text[span.start - 1] === ' ' ? '' : ' ', text[span.end] === '#' ? ' ' : ''];
  return { ...span, text: before + literal(document, value) + after };
}

export const lineBreakOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');

/** A new entry, laid out as its neighbour is. Null if there is no safe place for it. */
function insert(document: ConfigDocument, { owner, name, value, after }: Change): TextEdit | null {
  const { text, language } = document;
  const at = (offset: number, added: string): TextEdit => ({ start: offset, end: offset, text: added });
  const written = [...(owner.entries?.values() ?? []), ...(after ? [after] : [])].filter(
    (entry) => isOwn(entry, owner) && !entry.key?.isPositional,
  );
  const scalar = written.findLast((entry) => language === 'python' || (!entry.entries && !entry.items));
  const neighbour = scalar ?? written.at(-1);
  const key = (neighbour?.key?.prefix ?? '') + name;
  const lead = { yaml: `${key}: `, toml: `${key} = `, json: `"${key}": `, python: `"${key}": ` }[language];
  const entry = (owner.call ? `${name}=` : lead) + literal(document, value);
  const last = owner.call?.argumentsEnd;
  if (!neighbour?.key) return last ? at(last, text[last - 1] === '(' ? entry : `, ${entry}`) : null;

  const { span, owner: home } = neighbour.key;
  const before = text.slice(lineStart(text, span.start), span.start);
  const newLine = lineBreakOf(text) + before.replace(/\S/g, ' ');
  const isBlock = language === 'yaml' && !home.inline;
  const block =
    isBlock && typeof value === 'object' ? stringify({ [key]: value }, { schema: 'yaml-1.1' }) : entry;
  const lines = block.trimEnd().replaceAll('\n', newLine);
  // Where a block holds only other blocks, the start of one is plainer to find than its end.
  if (!scalar) return isBlock ? at(span.start, lines + newLine) : null;
  const [valueEnd, end] = [scalar.span.end, lineEnd(text, scalar.span.end)];
  if (!home.inline) return at(end, newLine + lines);
  if (before.trim() !== '') return at(valueEnd, `, ${entry}`);
  // A comment stays on the line that it speaks of.
  const hasComma = /^\s*,\s*(#|\/\/|$)/.test(text.slice(valueEnd, end));
  return hasComma ? at(end, `${newLine}${entry},`) : at(valueEnd, `,${newLine}${entry}`);
}

import { lineEnd, lineStart, type ConfigDocument, type ConfigNode, type Span } from './node';

type Literal = string | number | boolean | readonly number[];

export interface TextEdit extends Span {
  text: string;
}

/** Gives an entry of a mapping a value. */
export interface Change {
  owner: ConfigNode;
  name: string;
  value: Literal;
  /** The entry whose place it takes. */
  replaces?: string;
  /** The entry that a new one should follow. */
  after?: ConfigNode;
}

/** Text that YAML 1.1 and 1.2 both read as that text, in a block and between brackets. */
const PLAIN = /^(?!(y|n|yes|no|on|off|true|false|null|e[-+]?\d+)$)[a-z_][\w./@-]*$/i;
/** JSON leaves these bare, but YAML or TOML would refuse them or take them for a line break. */
const UNSAFE = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g;

/** A value as the file's language writes it, in the quotes of the text that it replaces where they will do. */
export function literal({ language }: ConfigDocument, value: Literal, replaced = ''): string {
  if (typeof value === 'object') return `[${value.join(', ')}]`;
  if (typeof value === 'boolean' && /^[TF]/.test(replaced)) return value ? 'True' : 'False';
  if (typeof value !== 'string') return String(value);
  if (language !== 'json' && replaced.startsWith("'") && /^[ -&(-~]*$/.test(value)) return `'${value}'`;
  const isPlain = PLAIN.test(value) || /^\d+(ba|ep|tok)$/.test(value);
  if (language === 'yaml' && !replaced.startsWith('"') && isPlain) return value;
  const escaped = (character: string): string =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value).replace(UNSAFE, escaped);
}

export function replaceValue(document: ConfigDocument, span: Span, value: Literal): TextEdit {
  const { text } = document;
  if (span.start < span.end)
    return { ...span, text: literal(document, value, text.slice(span.start, span.end)) };
  const [before, after] = [text[span.start - 1] === ' ' ? '' : ' ', text[span.end] === '#' ? ' ' : ''];
  return { ...span, text: before + literal(document, value) + after };
}

/** The least edits that make the changes, which leaves comments and layout alone. Null if there is no safe place. */
export function editsFor(document: ConfigDocument, changes: readonly Change[]): TextEdit[] | null {
  const edits: TextEdit[] = [];
  for (const change of changes) {
    const { owner, name, value, replaces } = change;
    const entry = owner.entries?.get(replaces ?? name);
    if (entry?.value === value && !replaces) continue;
    if (entry?.key && isOwn(entry, owner)) {
      if (entry.entries || (entry.items && document.text[entry.span.start] !== '[')) return null;
      if (replaces) edits.push({ ...entry.key.span, text: keyText(document, name) });
      edits.push(replaceValue(document, entry.span, value));
    } else {
      const insertion = insert(document, change);
      if (!insertion || replaces) return null;
      edits.push(insertion);
    }
  }
  return edits;
}

/** A merged entry belongs to its anchor, and others may depend on it, so it is overridden and not edited. */
export function isOwn(entry: ConfigNode, owner: ConfigNode): boolean {
  return entry.key?.owner.entries === owner.entries;
}

function keyText({ language }: ConfigDocument, name: string): string {
  return language === 'json' ? JSON.stringify(name) : name;
}

export function lineBreakOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

function insert(document: ConfigDocument, { owner, name, value, after }: Change): TextEdit | null {
  const { text, language } = document;
  const neighbour = [after ?? [], [...(owner.entries?.values() ?? [])].reverse()]
    .flat()
    .find((entry) => isOwn(entry, owner) && !entry.entries && !entry.items);
  if (!neighbour?.key) return null;
  const { span, prefix = '', owner: home } = neighbour.key;
  const lead = text.slice(lineStart(text, span.start), span.start - prefix.length);
  const entry = `${prefix}${keyText(document, name)}${language === 'toml' ? ' =' : ':'} ${literal(document, value)}`;
  const onNewLine = lineBreakOf(text) + lead.replace(/\S/g, ' ') + entry;
  const end = home.inline ? neighbour.span.end : lineEnd(text, neighbour.span.end);
  return {
    start: end,
    end,
    text: !home.inline ? onNewLine : lead.trim() === '' ? `,${onNewLine}` : `, ${entry}`,
  };
}

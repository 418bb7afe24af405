import type { Scalar } from '../../logs/run';

/** Offsets into the text. */
export interface Span {
  start: number;
  end: number;
  /** The file that it lies in, if Hydra merges that with the one being checked. `entry` is what brings it in. */
  source?: { path: string; text: string; entry: Span };
}

/** The files around a config. Paths are absolute. */
export interface Files {
  read(path: string): string | undefined;
  namesIn(folder: string): string[];
}

/** A value in a YAML, JSON, TOML or Python file. An alias has its own place, and shares what its anchor holds. */
export interface ConfigNode {
  span: Span;
  /** Null when it is left empty. Absent for a collection, and for what is known only at run time. */
  value?: Scalar | null;
  /** Text that is known in part, with a name in braces for each other part: `out/bert/seed{seed}`. */
  template?: string;
  /** In a script: the names of the data that it is made from, its own first. */
  origins?: string[];
  entries?: Map<string, ConfigNode>;
  items?: ConfigNode[];
  /** Whether a mapping is written between braces. */
  inline?: boolean;
  /** For a Python call, whose entries are its arguments: where one more may go. */
  call?: { argumentsEnd: number };
  /** Whether it may hold more than is written, as with `**options`. */
  isOpen?: boolean;
  /** Whether its value is another's, by an alias or an interpolation. */
  isReference?: boolean;
  /** Where it stands in a mapping. `prefix` is what comes before the last part of a dotted key. */
  key?: { name: string; span: Span; owner: ConfigNode; prefix?: string; isPositional?: boolean };
}

export interface ConfigDocument {
  /** Absolute, with forward slashes. */
  path: string;
  text: string;
  language: 'yaml' | 'json' | 'toml' | 'python';
  root: ConfigNode | undefined;
  /** All that `root` holds, the shallowest first. */
  nodes: ConfigNode[];
  /** The first syntax error. What was parsed around it serves completion, but no rule. */
  fault?: { offset: number; message: string };
  /** For a script: the list of the trainings that it sets up, of which `root` is one. */
  trainings?: ConfigNode;
  /** Whether files that were not read are merged with this one, so that an absent setting may be set there. */
  isPartial?: boolean;
  /** Where `root` is composed by Hydra: the file's own tree, and its place in `root`. */
  composed?: {
    own: ConfigNode;
    place: string[];
    files: Files;
    isGroupOption: boolean;
    isExperiment: boolean;
  };
}

/** Keys and list positions, from the root. */
export type Path = readonly (string | number)[];

/** Follows a dotted path of keys. */
export function at(node: ConfigNode | undefined, path: string): ConfigNode | undefined {
  return path.split('.').reduce((found, name) => found?.entries?.get(name), node);
}

/** A step down a path. A lone value stands for a list of one. */
export const childAt = (node: ConfigNode | undefined, step: Path[number]): ConfigNode | undefined =>
  node?.entries?.get(String(step)) ?? (node?.items ?? [node])[Number(step)];

/** The mapping at a path, made where it is missing. A number is a place in a list. */
export function descend(from: ConfigNode, path: Path, span: Span): ConfigNode {
  return path.reduce((owner: ConfigNode, step, depth) => {
    const content = typeof path[depth + 1] === 'number' ? { items: [] } : { entries: new Map() };
    const fresh = { span, inline: from.inline, ...content };
    if (typeof step === 'number') return ((owner.items ??= [])[step] ??= fresh);
    return owner.entries?.get(step) ?? put(owner, [step], span, fresh);
  }, from);
}

/** Makes a node the entry under a key, which is written at `span` and may be dotted. */
export function put(
  from: ConfigNode,
  names: string[],
  span: Span,
  node: ConfigNode,
  prefix?: string,
): ConfigNode {
  const [owner, name] = [descend(from, names.slice(0, -1), span), names[names.length - 1]];
  owner.entries?.set(name, Object.assign(node, { key: { name, span, owner, prefix } }));
  return node;
}

/** The first of these settings that is neither absent nor null. With none, the framework's default holds. */
export function given(node: ConfigNode | undefined, ...paths: string[]): ConfigNode | undefined {
  return paths.map((path) => at(node, path)).find((found) => found && found.value !== null);
}

export function textOf(node: ConfigNode | undefined): string | undefined {
  return typeof node?.value === 'string' && node.value !== '' ? node.value : undefined;
}

/** Undefined if it is set to something that is not known. YAML 1.1 takes `1e4` for text, but the frameworks convert it. */
export function numberOf(node: ConfigNode | undefined, unset?: number): number | undefined {
  if (!node || node.value === null) return unset;
  const number = typeof node.value === 'number' ? node.value : Number(textOf(node));
  return Number.isFinite(number) ? number : undefined;
}

export function childrenOf(node: ConfigNode | undefined): ConfigNode[] {
  return node?.items ?? [...(node?.entries?.values() ?? [])];
}

/** Each node with its path, the shallowest first. What several aliases lead to is entered once. */
export function allPaths(root: ConfigNode | undefined): { node: ConfigNode; path: Path }[] {
  const found = root ? [{ node: root, path: [] as Path }] : [];
  const entered = new Set<object | undefined>();
  for (const { node, path } of found) {
    const content = node.items ?? node.entries;
    if (!entered.has(content))
      for (const [step, child] of content?.entries() ?? [])
        found.push({ node: child, path: [...path, step] });
    entered.add(content);
  }
  return found;
}

export function allNodes(root: ConfigNode | undefined): ConfigNode[] {
  return [...new Set(allPaths(root).map(({ node }) => node))];
}

/** The value's place, or its key's when the value is a collection or is empty. */
export function spanOf(node: ConfigNode): Span {
  const isScalar = !node.entries && !node.items && node.span.end > node.span.start;
  return isScalar ? node.span : (node.key?.span ?? node.span);
}

/** Where the file being checked shows a place: at the entry that brings it in, if it lies in another. */
export const ownPlace = (span: Span): Span => span.source?.entry ?? span;

export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

/** Before the line's carriage return, if it has one. */
export function lineEnd(text: string, offset: number): number {
  const end = text.indexOf('\n', offset);
  return end < 0 ? text.length : end - Number(text[end - 1] === '\r');
}

/** Both count from 1. */
export function lineAndColumn(text: string, offset: number): { line: number; column: number } {
  return { line: text.slice(0, offset).split('\n').length, column: offset - lineStart(text, offset) + 1 };
}

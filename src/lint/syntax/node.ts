import type { Scalar } from '../../logs/run';

/** Offsets into the text. */
export interface Span {
  start: number;
  end: number;
}

/** A value in a YAML, JSON or TOML file. An alias has its own place, and shares what its anchor holds. */
export interface ConfigNode {
  span: Span;
  /** Null when it is left empty. Absent for a collection, and for what is known only at run time. */
  value?: Scalar | null;
  entries?: Map<string, ConfigNode>;
  items?: ConfigNode[];
  /** Whether a mapping is written between braces. */
  inline?: boolean;
  /** Where it stands in a mapping. `prefix` is what comes before the last part of a dotted TOML key. */
  key?: { name: string; span: Span; owner: ConfigNode; prefix?: string };
}

export interface ParsedTree {
  root: ConfigNode | undefined;
  /** The first syntax error. What was parsed around it serves completion, but no rule. */
  fault?: { offset: number; message: string };
}

export interface ConfigDocument extends ParsedTree {
  /** Absolute, with forward slashes. */
  path: string;
  text: string;
  language: 'yaml' | 'json' | 'toml';
}

/** Follows a dotted path of keys. */
export function at(node: ConfigNode | undefined, path: string): ConfigNode | undefined {
  return path.split('.').reduce((found, name) => found?.entries?.get(name), node);
}

export function textOf(node: ConfigNode | undefined): string | undefined {
  return typeof node?.value === 'string' && node.value !== '' ? node.value : undefined;
}

/** YAML 1.1 takes `1e4` for text, but the frameworks convert it. */
export function numberOf(node: ConfigNode | undefined): number | undefined {
  const number = typeof node?.value === 'number' ? node.value : Number(textOf(node));
  return Number.isFinite(number) ? number : undefined;
}

export function flagOf(node: ConfigNode | undefined): boolean | undefined {
  return typeof node?.value === 'boolean' ? node.value : undefined;
}

/** Absent or null, so that the framework's default holds. */
export function isUnset(node: ConfigNode | undefined): boolean {
  return node === undefined || node.value === null;
}

export function childrenOf(node: ConfigNode | undefined): ConfigNode[] {
  return node?.items ?? [...(node?.entries?.values() ?? [])];
}

/** Each node once, however many aliases lead to it, the shallowest first. */
export function allNodes(root: ConfigNode | undefined): ConfigNode[] {
  const nodes = new Set(root ? [root] : []);
  const entered = new Set<object | undefined>();
  for (const node of nodes) {
    const content = node.items ?? node.entries;
    if (!entered.has(content)) for (const child of childrenOf(node)) nodes.add(child);
    entered.add(content);
  }
  return [...nodes];
}

/** The value's place, or its key's when the value is a collection or is empty. */
export function placeOf(node: ConfigNode): Span {
  const isScalar = !node.entries && !node.items && node.span.end > node.span.start;
  return isScalar ? node.span : (node.key?.span ?? node.span);
}

export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

/** Before the line's carriage return, if it has one. */
export function lineEnd(text: string, offset: number): number {
  const end = text.indexOf('\n', offset);
  return end < 0 ? text.length : end - Number(text[end - 1] === '\r');
}

/** Both count from 1. */
export function positionOf(text: string, offset: number): { line: number; column: number } {
  return { line: text.slice(0, offset).split('\n').length, column: offset - lineStart(text, offset) + 1 };
}

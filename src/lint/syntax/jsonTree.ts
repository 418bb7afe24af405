import { parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import type { ConfigNode, ParsedTree, Span } from './node';

const spanOf = ({ offset, length }: Node): Span => ({ start: offset, end: offset + length });

export function jsonTree(text: string): ParsedTree {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  const faults = errors.map(({ offset, error }) => ({
    offset,
    message: printParseErrorCode(error).replace(/\B[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`),
  }));
  return { root: tree && convert(tree), fault: faults.at(0) };
}

function convert(source: Node): ConfigNode {
  const span = spanOf(source);
  if (source.type === 'array') return { span, items: (source.children ?? []).map(convert) };
  if (source.type !== 'object') return { span, value: source.value };
  const owner = { span, entries: new Map<string, ConfigNode>(), inline: true };
  for (const { children: [key, value] = [] } of source.children ?? []) {
    if (!value) continue;
    owner.entries.set(key.value, { ...convert(value), key: { name: key.value, span: spanOf(key), owner } });
  }
  return owner;
}

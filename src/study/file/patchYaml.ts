import { isDeepStrictEqual } from 'node:util';
import { Document, isCollection, isMap, isNode, isPair, isScalar, type Node, type Pair } from 'yaml';
import { parseYaml } from './parseYaml';

/** YAML as plain data. Mappings are Maps, so that any name, even `__proto__`, is safe and keeps its place. */
export type YamlMap = Map<string, unknown>;

interface Splice {
  start: number;
  end: number;
  text: string;
}

/** An entry of a mapping or an item of a list, with what should become of it. */
interface Child {
  start: number;
  end: number;
  item: Pair | Node;
  /** Undefined when it is to be removed. */
  wanted: unknown;
}

/**
 * Changes as little of the text as it takes to make it mean `wanted`. Printing a parsed document again would keep
 * its comments, but not its indentation, alignment, blank lines or line ends. Null if that can't be done.
 */
export function patchYaml(original: string, wanted: YamlMap): string | null {
  const lineEnd = original.includes('\r\n') ? '\r\n' : '\n';
  let text = original.replaceAll('\r\n', '\n').replace(/([^\n])$/, '$1\n');
  // A change to an anchored value changes its aliases too, and the next pass writes those out.
  for (let pass = 0; pass < 4; pass++) {
    const { document, faults } = parseYaml(text);
    if (faults.length > 0) return null;
    if (isDeepStrictEqual(document.toJS({ mapAsMap: true }), wanted)) {
      return pass === 0 ? original : text.replaceAll('\n', lineEnd);
    }
    const splices = isMap(document.contents)
      ? new Patcher(text, document).collection(document.contents, wanted)
      : [{ start: text.length, end: text.length, text: block(wanted, 0) }];
    text = applySplices(text, splices);
  }
  return null;
}

function applySplices(text: string, splices: readonly Splice[]): string {
  let position = 0;
  let result = '';
  for (const splice of splices.toSorted((a, b) => a.start - b.start)) {
    result += text.slice(position, splice.start) + splice.text;
    position = Math.max(position, splice.end);
  }
  return result + text.slice(position);
}

const STYLE = { lineWidth: 0, blockQuote: false, doubleQuotedAsJSON: true, singleQuote: false } as const;

function flow(value: unknown): string {
  const text = new Document([value], { aliasDuplicateObjects: false }).toString({
    ...STYLE,
    collectionStyle: 'flow',
    flowCollectionPadding: false,
    defaultStringType: hasLineBreak(value) ? 'QUOTE_DOUBLE' : 'PLAIN',
  });
  return text.trim().slice(1, -1).trim();
}

function block(value: unknown, column: number): string {
  const text = new Document(value, { aliasDuplicateObjects: false }).toString({
    ...STYLE,
    defaultStringType: hasLineBreak(value) ? 'QUOTE_DOUBLE' : 'PLAIN',
  });
  return text.replace(/^(?=.)/gm, ' '.repeat(column));
}

/** Plain text with a line break would spread over several lines, whose indentation depends on the place. */
function hasLineBreak(value: unknown): boolean {
  if (value instanceof Map || Array.isArray(value)) return [...value].some(hasLineBreak);
  return typeof value === 'string' && value.includes('\n');
}

class Patcher {
  constructor(
    private readonly text: string,
    private readonly document: Document,
  ) {}

  collection(node: Node, wanted: YamlMap | unknown[]): Splice[] {
    if (!isCollection(node)) return [];
    const added = wanted instanceof Map ? new Map(wanted) : [...wanted];
    const children = (node.items as (Pair | Node)[]).map((item, index, items): Child => {
      const first = (isPair(item) ? item.key : item) as Node;
      const start = first.range?.[0] ?? 0;
      const end = this.endOf(item);
      if (added instanceof Map) {
        const key = String(this.valueOf(first));
        const value = added.get(key);
        added.delete(key);
        return { start, end, item, wanted: value };
      }
      const isKept = isDeepStrictEqual(this.valueOf(item), added[0]);
      const isChanged =
        added.length >= items.length - index &&
        !items.some((each) => isDeepStrictEqual(this.valueOf(each), added[0])) &&
        !added.some((each) => isDeepStrictEqual(each, this.valueOf(item)));
      return { start, end, item, wanted: isKept || isChanged ? added.shift() : undefined };
    });
    const changes = children.flatMap((child) => (child.wanted === undefined ? [] : this.child(child)));
    const addition = [...added].length > 0 ? added : null;
    return [
      ...changes,
      ...(node.flow ? this.flowItems(node, children, addition) : this.blockItems(node, children, addition)),
    ];
  }

  private child({ item, start, end, wanted }: Child): Splice[] {
    const node = (isPair(item) ? item.value : item) as Node | null;
    if (isDeepStrictEqual(this.valueOf(node), wanted)) return [];
    const isAlike = isCollection(node) && (isMap(node) ? wanted instanceof Map : Array.isArray(wanted));
    const members = wanted instanceof Map || Array.isArray(wanted) ? wanted : [];
    if (isAlike && (node.flow || [...members].length > 0)) return this.collection(node, members);
    if (!isPair(item)) return [{ start, end, text: flow(wanted) }];
    const keyEnd = (item.key as Node).range?.[1] ?? start;
    const valueStart = node?.range?.[0] ?? end;
    if (isCollection(node) && !node.flow) {
      const colon = this.text.indexOf(':', keyEnd) + 1;
      return [{ start: colon, end: colon, text: ` ${flow(wanted)}` }, this.removeLines(valueStart, end)];
    }
    if (valueStart < end) return [{ start: valueStart, end, text: flow(wanted) }];
    return [
      {
        start: keyEnd,
        end: keyEnd + (/^ *:/.exec(this.text.slice(keyEnd))?.[0].length ?? 0),
        text: `: ${flow(wanted)}`,
      },
    ];
  }

  private blockItems(node: Node, children: readonly Child[], added: unknown): Splice[] {
    const splices = children
      .filter(({ wanted }) => wanted === undefined)
      .map(({ start, end }) => {
        const lead = this.text.slice(this.lineStart(start), start);
        // The first entry of a mapping in a list shares its line with the dash, which must stay.
        return isMap(node) && lead.includes('-') ? { start, end, text: '' } : this.removeLines(start, end);
      });
    if (added === null) return splices;
    const start = isMap(node) ? children[0].start : (node.range?.[0] ?? 0);
    const after = this.lineEnd(children[children.length - 1].end);
    const column = this.text.slice(this.lineStart(start), start).replace('\ufeff', '').length;
    return [...splices, { start: after, end: after, text: block(added, column) }];
  }

  private flowItems(node: Node, children: readonly Child[], added: unknown): Splice[] {
    const lastKept = children.findLast(({ wanted }) => wanted !== undefined);
    const splices = children.flatMap(({ start, end, wanted }): Splice[] => {
      const comma = /^[ \t]*, ?/.exec(this.text.slice(end, end + 200))?.[0] ?? '';
      if (wanted === undefined) return [{ start, end: end + comma.length, text: '' }];
      const isNowLast = start === lastKept?.start && lastKept !== children.at(-1);
      return isNowLast ? [{ start: end, end: end + comma.length, text: '' }] : [];
    });
    if (added === null) return splices;
    const at = lastKept?.end ?? (node.range?.[0] ?? 0) + 1;
    return [{ start: at, end: at, text: (lastKept ? ', ' : '') + flow(added).slice(1, -1) }, ...splices];
  }

  /** Removes whole lines, but for the comments on them. */
  private removeLines(start: number, end: number): Splice {
    const [from, to] = [this.lineStart(start), this.lineEnd(end)];
    const lines = this.text.slice(from, to).split('\n');
    const comments = lines.flatMap((line) => {
      const comment = /(?:^|\s)(#.*)$/.exec(
        line.replace(/"(?:[^"\\]|\\.)*"(?=\s|$|[,:\]}])/g, (quoted, at) =>
          line.slice(0, at).includes(' #') ? quoted : '',
        ),
      );
      return comment ? [`${/^ */.exec(line)?.[0]}${comment[1]}\n`] : [];
    });
    return { start: from, end: to, text: comments.join('') };
  }

  /** Where the last value ends; the range of a block takes in the comments and blank lines after it. */
  private endOf(item: unknown): number {
    if (isPair(item)) return Math.max(this.endOf(item.key), this.endOf(item.value));
    if (isCollection(item) && !item.flow) return this.endOf(item.items.at(-1));
    if (!isNode(item) || !item.range || (isScalar(item) && item.range[0] === item.range[1])) return 0;
    return item.range[1] - (this.text[item.range[1] - 1] === '\n' ? 1 : 0);
  }

  private valueOf(node: unknown): unknown {
    return isNode(node) ? node.toJS(this.document, { mapAsMap: true }) : null;
  }

  private lineStart(offset: number): number {
    return offset === 0 ? 0 : this.text.lastIndexOf('\n', offset - 1) + 1;
  }

  private lineEnd(offset: number): number {
    return this.text.indexOf('\n', offset) + 1;
  }
}

import { isAlias, isMap, isScalar, isSeq, parseDocument, visit, type Node } from 'yaml';
import { errorMessage } from '../../text/phrases';
import type { ParsedJson } from '../json/parseJson';
import { LIMITS, pastLimit } from '../limits';

/** Aliases multiply: a few lines can stand for billions of values. */
const MOST_VALUES = 200_000;
const PYTHON_NAME = /python\/(?:name|module):(.+)/;
/** PyYAML follows YAML 1.1, but `y`, `n`, `1:30` and dates are better left as the text that was meant. */
const OLD_BOOLEANS = new Map([
  ['yes', true],
  ['no', false],
]);

function scalarOf(node: Node & { value: unknown; source?: string; type?: string }): unknown {
  const pythonName = PYTHON_NAME.exec(node.tag ?? '')?.[1];
  if (pythonName) return pythonName;
  const { value, source } = node;
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : source;
  if (typeof value !== 'string' || node.type !== 'PLAIN') return value;
  if (/^\d{1,3}(_\d{3})+$/.test(value)) return Number(value.replaceAll('_', ''));
  return OLD_BOOLEANS.get(value.toLowerCase()) ?? value;
}

/** Plain data from a YAML tree. Tags are never acted on, and an alias back to its own container is dropped. */
class Unfolding {
  private values = 0;
  private readonly open = new Set<unknown>();

  constructor(private readonly targets: ReadonlyMap<unknown, Node | undefined>) {}

  valueOf(given: unknown): unknown {
    if (++this.values > MOST_VALUES)
      throw new Error('it holds too many values once its aliases are expanded');
    const node = isAlias(given) ? this.targets.get(given) : given;
    if (isScalar(node)) return scalarOf(node);
    if (this.open.has(node)) return null;
    if (this.open.size > LIMITS.nesting) throw new Error(`it ${pastLimit('nesting')}`);
    this.open.add(node);
    const value = isSeq(node)
      ? this.listOf(node.items, node.tag)
      : isMap(node)
        ? this.objectOf(node.items, node.tag)
        : null;
    this.open.delete(node);
    return value;
  }

  private listOf(items: unknown[], tag = ''): unknown {
    const list = items.map((item) => this.valueOf(item));
    return /pathlib/.test(tag) ? list.join('/').replace(/^\/\//, '/') : list;
  }

  private objectOf(pairs: { key: unknown; value: unknown }[], tag = ''): unknown {
    const object: Record<string, unknown> = Object.create(null);
    const inherited: unknown[] = [];
    for (const pair of pairs) {
      const key = isScalar(pair.key)
        ? String(pair.key.source ?? pair.key.value)
        : JSON.stringify(this.valueOf(pair.key));
      if (key === '<<') inherited.push(...[this.valueOf(pair.value)].flat());
      else object[key] = this.valueOf(pair.value);
    }
    // A pickled dict subclass, such as Lightning's AttributeDict, keeps its items under this key.
    if (tag.includes('python/object/new') && object.dictitems) return object.dictitems;
    const maps = inherited.filter((map) => typeof map === 'object').reverse();
    return maps.length === 0 ? object : Object.assign(Object.create(null), ...maps, object);
  }
}

export function parseYamlSettings(text: string): ParsedJson {
  try {
    const document = parseDocument(text.replace(/\r\n?/g, '\n'), {
      uniqueKeys: false,
      intAsBigInt: true,
      resolveKnownTags: false,
    });
    const [error] = document.errors;
    if (error) return { error: error.message.split(/ at line \d|\n/)[0], line: error.linePos?.[0].line };
    const anchors = new Map<string, Node>();
    const targets = new Map<unknown, Node | undefined>();
    visit(document, {
      Node(_key, node) {
        if (isAlias(node)) targets.set(node, anchors.get(node.source));
        else if (node.anchor) anchors.set(node.anchor, node);
      },
    });
    return { value: new Unfolding(targets).valueOf(document.contents) };
  } catch (error) {
    return { error: errorMessage(error) };
  }
}

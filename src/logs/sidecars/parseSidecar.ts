import { FAILSAFE_SCHEMA, load, Type, YAMLException } from 'js-yaml';
import { errorMessage } from '../../text/phrases';
import type { LogProblem } from '../format';
import { flatten, isObject, objectOf, parseJson, type JsonObject, type ParsedJson } from '../json/parseJson';
import { decodeText, lostCharacters } from '../lines/encoding';
import { LIMITS, pastLimit } from '../problemList';
import type { Scalar } from '../run';
import { sidecarPlace } from './sidecarNames';

export interface Sidecar {
  hparams: ReadonlyMap<string, Scalar>;
  problem?: LogProblem;
}

/** A tracker's notes to itself, and a model's list of class names. */
const NOT_SETTINGS = new Set(['_wandb', 'wandb_version', 'id2label', 'label2id']);
/** Aliases multiply: a few lines can stand for billions of values. Each value counts as 80 characters more. */
const MOST_CHARACTERS = 16 * 2 ** 20;

/** MLflow stores each parameter as Python's `str` of it. Long integers and padded codes stay text. */
export function paramValue(text: string): Scalar {
  if (text === 'True' || text === 'False') return text === 'True';
  return /^-?(0|[1-9]\d{0,14})(\.\d+)?(e[-+]?\d+)?$/.test(text) ? Number(text) : text;
}

/** PyYAML follows YAML 1.1, but `y`, `n`, `1:30`, dates and long ids are better left as the text that was meant. */
function plainValue(text: string): Scalar | null {
  if (/^(~|null|)$/i.test(text)) return null;
  if (/^(true|yes|false|no)$/i.test(text)) return /^[ty]/i.test(text);
  const number = Number(text.replace(/(?<=\d)_(?=\d{3}(_|$))/g, '').replace(/\.inf$/i, 'Infinity'));
  const isText = /^[-+]?\d+$/.test(text) ? !Number.isSafeInteger(number) : Number.isNaN(number);
  return isText && !/^\.nan$/i.test(text) ? text : number;
}

/** Tags are never acted on. They only show how to spell a Python name, a path or a pickled dictionary. */
function taggedValue(data: unknown, tag = ''): unknown {
  if (Array.isArray(data)) return tag.includes('pathlib') ? data.join('/').replace(/^\/\//, '/') : data;
  return /python\/(?:name|module):(.+)/.exec(tag)?.[1] ?? objectOf(data).dictitems ?? data;
}

const KINDS = ['scalar', 'sequence', 'mapping'] as const;
const SCHEMA = FAILSAFE_SCHEMA.extend({
  implicit: [
    new Type('tag:yaml.org,2002:merge', { kind: 'scalar', resolve: (text) => text === '<<' }),
    new Type('!plain', { kind: 'scalar', construct: (text) => plainValue(text ?? '') }),
  ],
  explicit: KINDS.map((kind) => new Type('', { kind, multi: true, construct: taggedValue })),
});

/** An alias back to its own container is dropped. */
export function yamlAsJson(text: string): ParsedJson {
  let size = 0;
  const unfolded = (value: unknown, above: readonly unknown[]): unknown => {
    size += 80 + (typeof value === 'string' ? value.length : 0);
    if (size > MOST_CHARACTERS) throw new Error('it holds too much once its aliases are expanded');
    if (above.length > LIMITS.nesting) throw new Error(`it ${pastLimit('nesting')}`);
    if (typeof value !== 'object' || value === null) return value ?? null;
    if (above.includes(value)) return null;
    const members = Object.entries(value).map(([key, member]) => [key, unfolded(member, [...above, value])]);
    return Array.isArray(value) ? members.map(([, member]) => member) : Object.fromEntries(members);
  };
  try {
    return { value: unfolded(load(text, { schema: SCHEMA, json: true }), []) };
  } catch (error) {
    if (!(error instanceof YAMLException)) return { error: errorMessage(error) };
    return { error: error.reason, line: error.mark && error.mark.line + 1 };
  }
}

function isWrapped(entry: unknown): entry is JsonObject {
  return isObject(entry) && 'value' in entry && Object.keys(entry).every((key) => /^(value|desc)$/.test(key));
}

export function parseSidecar(path: string, bytes: Uint8Array): Sidecar {
  const text = decodeText(bytes);
  const key = sidecarPlace(path)?.key;
  if (key !== undefined) return { hparams: new Map([[key, paramValue(text)]]) };
  const { value, error, line } = path.endsWith('.json') ? parseJson(text) : yamlAsJson(text);
  if (text.trim() === '' || value === null) return { hparams: new Map() };
  if (!isObject(value)) {
    const cause = `${line ? ` at line ${line}` : ''}: ${error ?? 'it is not a map of names to values'}`;
    const message = `The hyperparameters in this file cannot be read${cause}. The run is shown without them.`;
    return { hparams: new Map(), problem: { message, line } };
  }
  const entries = Object.entries(value).filter(([name]) => !NOT_SETTINGS.has(name));
  const byWandb =
    '_wandb' in value || 'wandb_version' in value || entries.every(([, entry]) => isWrapped(entry));
  const settings = entries.map(([name, entry]) => [name, byWandb && isWrapped(entry) ? entry.value : entry]);
  return { hparams: flatten(Object.fromEntries(settings)), problem: lostCharacters(text, bytes).at(0) };
}

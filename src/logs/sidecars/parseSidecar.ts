import type { LogProblem } from '../format';
import { flatten } from '../json/flatten';
import { isObject, parseJson, type JsonObject } from '../json/parseJson';
import { decodeText } from '../lines/encoding';
import { paramValue } from '../mlflow/paramValue';
import type { Scalar } from '../run';
import { sidecarPlace } from './sidecarNames';

export interface Sidecar {
  hparams: ReadonlyMap<string, Scalar>;
  problem?: LogProblem;
}

/** A tracker's notes to itself, and a model's list of class names. */
const NOT_SETTINGS = new Set(['_wandb', 'wandb_version', 'id2label', 'label2id']);
/** A long string repeated through aliases is the other way to blow up a small file. */
const MOST_CHARACTERS = 16 * 2 ** 20;

function isWrapped(entry: unknown): entry is JsonObject {
  return (
    isObject(entry) &&
    'value' in entry &&
    Object.keys(entry).every((key) => key === 'value' || key === 'desc')
  );
}

function settingsOf(document: JsonObject): JsonObject {
  const entries = Object.entries(document).filter(([key]) => !NOT_SETTINGS.has(key));
  const byWandb =
    '_wandb' in document || 'wandb_version' in document || entries.every(([, entry]) => isWrapped(entry));
  return Object.fromEntries(
    entries.map(([key, entry]) => [key, byWandb && isWrapped(entry) ? entry.value : entry]),
  );
}

function charactersIn(value: unknown): number {
  if (typeof value === 'string') return value.length;
  if (typeof value !== 'object' || value === null) return 0;
  return Object.entries(value).reduce((total, [key, item]) => total + key.length + charactersIn(item), 0);
}

function broken(cause: string, line?: number): Sidecar {
  const place = line === undefined ? '' : ` at line ${line}`;
  const message = `The hyperparameters in this file cannot be read${place}: ${cause.replace(/\.$/, '')}. The run is shown without them.`;
  return { hparams: new Map(), problem: { message, line } };
}

export async function parseSidecar(path: string, bytes: Uint8Array): Promise<Sidecar> {
  const text = decodeText(bytes);
  const key = sidecarPlace(path)?.key;
  if (key !== undefined) return { hparams: new Map([[key, paramValue(text)]]) };
  if (/^\s*(\{\}\s*)?$/.test(text.trim())) return { hparams: new Map() };
  const isJson = path.endsWith('.json');
  // Loading the YAML library takes longer than reading a small log.
  const parsed = isJson ? parseJson(text) : (await import('./yamlSettings')).parseYamlSettings(text);
  if (parsed.error !== undefined) return broken(parsed.error, parsed.line);
  if (parsed.value === null) return { hparams: new Map() };
  if (!isObject(parsed.value)) return broken('it is not a map of names to values');
  if (!isJson && charactersIn(parsed.value) > MOST_CHARACTERS)
    return broken('it holds too much text once its aliases are expanded');
  return { hparams: flatten(settingsOf(parsed.value)) };
}

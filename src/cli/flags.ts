import { InvalidArgumentError, Option } from 'commander';
import { isMeaning, MEANINGS, type Statement } from '../reading/reading';
import { statementsIn } from '../study/file/content';
import type { AnalysisSettings, Filters, StudyOverrides } from '../study/study';
import { parseStep } from '../text/numbers';
import type { Output } from './output';

/** The parsed flags. A command declares those that it takes. */
export interface Flags
  extends
    Partial<AnalysisSettings>,
    Filters,
    Pick<StudyOverrides, 'ood' | 'metric' | 'direction' | 'control' | 'open'> {
  column?: Record<string, string>;
  path?: string[];
  key?: string[];
  line?: string[];
  id?: string[];
  measure?: string[];
  hparam?: string[];
  all?: boolean;
  json?: boolean;
}

export interface Command<Own = object> {
  name: string;
  description: string;
  /** Where its paths are not just log files or folders. */
  paths?: [usage: string, description: string];
  /** Of two with one name, the first counts. */
  flags: readonly Option[];
  run(paths: string[], flags: Flags & Own, output: Output): Promise<void>;
}

export function flag<Value>(
  usage: string,
  description: string,
  parse?: (text: string, earlier: Value) => Value,
): Option {
  return parse ? new Option(usage, description).argParser(parse) : new Option(usage, description);
}

/** For a flag that may be repeated. */
export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function refuse(reason: string): never {
  throw new InvalidArgumentError(reason);
}

const HAS_FIELD = /\{[^{}]+\}/;

function parseColumn(value: string, earlier: Record<string, string> = {}): Record<string, string> {
  const at = HAS_FIELD.test(value) ? value.indexOf('=') : value.lastIndexOf('=');
  const text = value.slice(at + 1);
  if (at < 1 || !(isMeaning(text) || HAS_FIELD.test(text)))
    refuse(`Write NAME=MEANING. The meanings are: ${MEANINGS.join(', ')}.`);
  return { ...earlier, [value.slice(0, at)]: text };
}

function parseTemplate(value: string, earlier?: string[]): string[] {
  return HAS_FIELD.test(value)
    ? collect(value, earlier)
    : refuse('A template needs a field, such as {set} or {model}.');
}

const readStep = (text: string): number =>
  parseStep(text) ?? refuse('It must be a number, such as 2500 or 2.5k.');

/** 0.9, 90 and 90% are all the same. */
function parseBar(text: string): number {
  const given = Number(text.replace(/%$/, ''));
  const bar = given > 1 ? given / 100 : given;
  return bar > 0.5 && bar < 1 ? bar : refuse('It must lie between 0.5 and 1, as a coin gets 0.5.');
}

export const JSON_FLAG = flag('--json', 'print one JSON document');
export const EXPERIMENT_FLAG = flag(
  '--experiment <name>',
  "the experiment to use, of several; '*' takes them all",
);

/** They say what the fields of the logs mean. */
export const READING_FLAGS = [
  flag('--column <name=meaning>', 'what a column means, such as subj=model; repeat it for more', parseColumn),
  flag('--path <template>', "what a file's path holds, such as {model}/{set}.json", parseTemplate),
  flag('--key <template>', 'what a key or header holds, such as {model}/{set}/{metric}', parseTemplate),
  flag('--line <template>', 'what a printed line holds, such as "{set} at {step}: {acc}"', parseTemplate),
];

export function statementsOf({ column, path, key, line }: Flags): Statement[] {
  return statementsIn({ columns: column, path, key, line }, 'flag');
}

/** They choose the runs and the sets. */
export const STUDY_FLAGS = [
  flag('--where <condition>', 'keep runs with KEY=VALUE; also !=, <, <=, > and >=', collect),
  flag('--runs <glob>', 'keep the runs with this id or in this folder; repeat it for more', collect),
  flag('--from-step <n>', 'leave out what was logged before this step', readStep),
  flag('--to-step <n>', 'leave out what was logged after this step', readStep),
  ...READING_FLAGS,
  EXPERIMENT_FLAG,
  flag('--id <key>', 'an in-domain key or glob; several are averaged', collect),
  flag('--ood <key>', 'an out-of-distribution key or glob; repeat it for more', collect),
  flag('--metric <name>', 'the metric to compare on, when sets have several'),
  flag('--direction <way>', 'which way is better, if the metric does not say').choices(['higher', 'lower']),
  flag('--control <what>', 'what to control for').choices(['in-domain', 'level', 'step']),
  flag('--open <set>', "compare a family's parts one by one; repeat it for more", collect),
];

const grouping = [
  flag('--group-by <hparam>', 'pool runs by this hyperparameter; repeat it for more', collect),
  flag('--per-run', 'analyse each run alone, without pooling seeds'),
];
const correlation = [
  ...grouping,
  flag('--regressor <name>', 'the curve fitted to the in-domain score').choices(['gam', 'linear', 'ridge']),
  flag('--method <name>', 'the correlation').choices(['pearson', 'spearman', 'kendall']),
  flag('--bar <chance>', 'the carry-over chance that counts as a yes (default: 0.8)', parseBar),
  flag('--across <what>', 'what makes one point').choices(['checkpoints', 'models']),
];
export const SETTING_FLAGS = { grouping, correlation };

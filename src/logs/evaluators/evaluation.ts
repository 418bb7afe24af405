/** One model's scores on several tasks, laid out as by lm-evaluation-harness. Other harnesses are read in its terms. */

import { refusal, type LogContent, type RunPart } from '../format';
import { NO_SCORES_YET } from '../json/document';
import { flatten, objectOf, type JsonObject } from '../json/parseJson';
import { fileStem } from '../paths';
import { LIMITS, refusedFor } from '../problemList';
import type { KeyHint, Scalar, SetFacts } from '../run';
import { packScores } from '../seriesTable';

const STEP = /[-_/]{0,3}(?<![a-z])(?:global_?step|step|checkpoint|ckpt|iter)[-_=]?(\d+)(k(?![a-z]))?/i;
const STAGE = /(?<![a-z])stage[-_]?(\d+)/i;
/** It changes with the step, so it tells no runs apart. */
const TOKENS = /(?<![a-z])tokens[-_]?[\d.]+[kmbt]?|(?<![a-z\d.])[\d.]+[kmbt][-_]?tokens/i;
/** How far above a file a folder named for the step may lie: `step1000/<task>/<model>/results.json`. */
const FOLDERS_SEARCHED = 3;
/** These say which model is meant, or how fast it runs. Any other argument may change its scores. */
const NOT_A_SETTING =
  /^(pretrained|model|peft|delta|lora_local_path|revision|tokenizer|token|api_key|base_url|seed)$|batch|device|parallel|gpu|memory|cache|trust|offload|concurrent|retries|timeout/;

function stepIn(text: string): number | undefined {
  const match = STEP.exec(text);
  return match ? Number(match[1]) * (match[2] ? 1000 : 1) : undefined;
}

const withoutStep = (model: string): string => model.replace(STEP, '').replace(/\/+$/, '');
/** What a revision says beside the step and the stage, such as a seed. */
const branchOf = (revision: string): string =>
  [STEP, TOKENS, STAGE, /^[-_]+|[-_]+$/g, /^main$/].reduce((rest, part) => rest.replace(part, ''), revision);
/** `arc/` may hold the tasks arc_easy and arc_challenge, and `hellaswag_10shot/` the task hellaswag. */
const startsWith = (whole: string, start: string): boolean =>
  whole.startsWith(start) && /^([-_]|$)/.test(whole.slice(start.length));

/**
 * Finds the step of a results file, and the run that it belongs to. The files of one model make one run,
 * above any folder that is named for a step, a task, or (as new versions do) the model itself.
 */
export function placeEvaluation(
  path: string,
  { model = '', revision = '', tasks = [] as string[] } = {},
): Pick<RunPart, 'folder' | 'name' | 'stage'> & { step?: number } {
  const folders = path.split('/').slice(1, -1).slice(-FOLDERS_SEARCHED);
  const names = [revision, model, fileStem(path), ...folders.toReversed()];
  const step = names.map(stepIn).find((found) => found !== undefined);
  const isIncidental = (folder: string): boolean =>
    folder === model.replace(/["<>:/|\\?*[\]]+/g, '__') ||
    tasks.some((task) => startsWith(task, folder) || startsWith(folder, task));
  const top = folders.findIndex(
    (name) => isIncidental(name) || (step !== undefined && stepIn(name) === step),
  );
  const passed = top < 0 ? [] : folders.slice(top);
  // Whatever else those folders say, such as "five-shot", still tells runs apart.
  const variant = passed.filter((folder) => !isIncidental(folder)).map(withoutStep);
  const stage = STAGE.exec(revision)?.[1];
  const branch = stage === undefined && branchOf(revision);
  const modelName = withoutStep(model).replace(/^[./]+/, '');
  const ownName = modelName
    ? modelName.replaceAll('/', '__') + (branch ? `@${branch}` : '')
    : withoutStep(fileStem(path)).replace(/^results?([-_]?\d{4}-.*)?$/, '');
  return {
    step,
    stage: stage === undefined ? undefined : Number(stage),
    folder: passed.map(() => '..').join('/') || undefined,
    name: [...variant, ownName].filter(Boolean).join('/') || undefined,
  };
}

/** Old versions give one string, "pretrained=gpt2,revision=step1000"; new ones may give an object. */
function modelArguments(given: unknown): Map<string, Scalar> {
  if (typeof given !== 'string') return flatten(given);
  const pairs = given.split(',').map((pair) => /^\s*([^=]+)=(.*)$/s.exec(pair));
  return new Map(pairs.flatMap((pair) => (pair ? [[pair[1], pair[2].trim()] as const] : [])));
}

/** What the scores were taken under. The same task under other settings is another run. */
function settingsOf(document: JsonObject, args: [string, Scalar][], branch: string): Map<string, Scalar> {
  const { limit, gen_kwargs } = objectOf(document.config);
  return flatten({
    ...Object.fromEntries(args.filter(([name]) => !NOT_A_SETTING.test(name))),
    limit: limit ?? 'all',
    chat_template: Boolean(document.chat_template_sha ?? document.chat_template),
    gen_kwargs,
    shots: document['n-shot'],
    quantized: args.some(([name, value]) => /load_in_\dbit/.test(name) && /true/i.test(String(value))),
    revision: branch || undefined,
  });
}

function scoresOf(document: JsonObject, step = 0): Pick<RunPart, 'series' | 'hints'> {
  const scores: [string, number][] = [];
  const [keys, sets] = [new Map<string, KeyHint>(), new Map<string, SetFacts>()];
  const above: string[] = [];
  for (const [task, results] of Object.entries(objectOf(document.results))) {
    const ofTask = (field: string): JsonObject => objectOf(objectOf(document[field])[task]);
    const [own, directions] = [objectOf(results), ofTask('higher_is_better')];
    const size = ofTask('n-samples').effective ?? own.sample_len;
    if (typeof size === 'number' && size > 0) sets.set(task, { ...sets.get(task), size });
    // Before `group_subtasks`, the harness showed a task's group only by indenting its alias.
    const depth = /^( +)- /.exec(String(own.alias))?.[1].length ?? 0;
    above[depth] = task;
    if (depth > 0 && !document.group_subtasks) sets.set(task, { ...sets.get(task), group: above[depth - 1] });
    for (const member of [objectOf(document.group_subtasks)[task]].flat())
      if (typeof member === 'string' && member !== task)
        sets.set(member, { ...sets.get(member), group: task });
    for (const [name, value] of Object.entries(own)) {
      if (typeof value !== 'number' || task.length + name.length > LIMITS.keyLength) continue;
      const [metric, bare] = [name.replace(/,none$/, ''), name.split(',')[0]];
      scores.push([`${task}/${metric}`, value]);
      if (bare.endsWith('_stderr')) continue;
      const hint: KeyHint = { set: task, metric };
      if (bare === 'sample_len') hint.role = 'ignored';
      if (typeof directions[bare] === 'boolean') hint.direction = directions[bare] ? 'higher' : 'lower';
      keys.set(`${task}/${metric}`, hint);
    }
  }
  return { series: packScores(scores, step), hints: { keys, sets } };
}

/** `amend` adds what a harness knows beyond that layout. */
export function readEvaluation(
  format: string,
  document: JsonObject,
  path: string,
  amend?: (part: RunPart, step: number | undefined) => Partial<RunPart>,
): LogContent {
  const config = flatten(document.config);
  const args = modelArguments(objectOf(document.config).model_args);
  const base = args.get('pretrained') ?? args.get('model') ?? config.get('model_name');
  // An adapter is what was trained, and its path holds the step.
  const adapter = args.get('peft') ?? args.get('delta') ?? args.get('lora_local_path');
  const model = String(adapter ?? base ?? '').slice(0, LIMITS.keyLength);
  const revision = String(args.get('revision') ?? config.get('model_revision') ?? '');
  const tasks = Object.keys(objectOf(document.results));
  const { step, ...place } = placeEvaluation(path, { model, revision, tasks });
  const scores = scoresOf(document, step);
  if (scores.series.keys.length === 0) return refusal(format, NO_SCORES_YET);
  if (scores.series.keys.length > LIMITS.keys) return refusedFor(format, 'keys');
  // New versions give the number for each task. It is a setting of the run only if all tasks agree.
  const shots = [...new Set(flatten(document['n-shot']).values())];
  const part = {
    ...place,
    ...scores,
    hparams: flatten({
      model: withoutStep(model) || undefined,
      base_model: adapter === undefined ? undefined : base,
      seed: /seed[-_]?(.+)/.exec(branchOf(revision))?.[1],
      num_fewshot: config.get('num_fewshot') ?? (shots.length === 1 ? shots[0] : undefined),
      model_num_parameters: config.get('model_num_parameters'),
      limit: config.get('limit'),
    }),
    settings: settingsOf(document, [...args], branchOf(revision)),
    stepName: step === undefined ? null : 'step',
    startedAt: Number(flatten({ date: document.date }).get('date')) || undefined,
  };
  return { format, parts: [{ ...part, ...amend?.(part, step) }], problems: [] };
}

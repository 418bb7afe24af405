import { BENCHMARKS } from '../../benchmarks/catalogue';
import { fileStem, folderName } from '../../logs/paths';
import { plainWordsOf } from '../../text/words';
import { Layout } from '../apply/layout';
import * as words from '../lexicon/columns';
import { isBareMetric, namesMetric, spreadNamed } from '../lexicon/metrics';
import { namesSplit } from '../lexicon/sets';
import type { Meaning } from '../reading';
import { completed, inOrder } from './complete';
import { guessSets } from './sets';
import { isSetName } from './siblings';
import { BY_NAME, ROWS_LOOKED_AT, type SheetProfile } from './table';

const { RUN_COLUMNS } = words;

/** `steps` or `tokens` is as often a setting. It is the step if it rises while the run stays the same. */
function risingCount(table: SheetProfile): number | undefined {
  const { sheet, names } = table;
  const rises = (at: number): boolean =>
    [0, 1, 2].every(
      (row) => table.goesOn(row) && Number(sheet.cell(row + 1, at)) > Number(sheet.cell(row, at)),
    );
  if (sheet.rowCount <= 3) return undefined;
  const counts = table
    .open()
    .filter((at) => words.holdsCount(names[at]) && Number.isInteger(sheet.cell(1, at)));
  return [...table.named(words.LIKELY_STEP_NAMES), ...counts].find(
    (at) => (names[at] !== 't' || Number.isInteger(sheet.cell(1, at))) && rises(at),
  );
}

/** In a table of final scores on many data sets, "iteration" 0 to 9 are repeats. A training would log a loss. */
function countsRepeats(table: SheetProfile, at: number): boolean {
  const { sheet, names } = table;
  return (
    table.named(['dataset', 'dataset_name', 'benchmark']).some((set) => table.valuesOf(set).length > 10) &&
    !names.some((name) => name.includes('loss')) &&
    table.rows(sheet.rowCount).every((row) => Number(sheet.cell(row, at)) <= 10)
  );
}

/** The best count that most rows have, or else the fullest. */
function guessStep(table: SheetProfile): void {
  const { sheet, names, filled, dialect } = table;
  for (const at of table.named(['iteration', 'iter', 'round']).filter((at) => countsRepeats(table, at)))
    table.decide(at, 'seed', 'it counts a few scorings of each model on each set', { otherwise: 'step' });
  const counts = table
    .named([...(dialect.steps ?? []).map(words.plainName), ...words.STEP_NAMES])
    .filter(table.isNumeric);
  const step =
    table.meaning('step').at(0) ??
    counts.find(table.isUsual) ??
    counts.toSorted((a, b) => filled(b) - filled(a)).at(0) ??
    risingCount(table);
  if (step === undefined) return;
  if (!table.decided.has(step))
    table.decide(step, 'step', counts.includes(step) ? BY_NAME : 'it rises down the rows');
  for (const at of counts.filter((count) => count !== step)) {
    // nanoGPT prints "iter 200: loss" and "step 200: val loss".
    const takesTurns =
      [at, step].every((each) => words.SAME_STEP_NAMES.includes(names[each])) &&
      filled(at) + filled(step) <= sheet.rowCount &&
      table
        .rows(ROWS_LOOKED_AT)
        .every((row) => [at, step].some((each) => sheet.cell(row, each) === undefined));
    if (takesTurns) table.decide(at, 'step', 'it holds the step in other rows');
    else if (dialect.ignored?.test(names[at])) table.decide(at, 'ignore');
    else table.decide(at, 'setting', 'it counts beside the step', { isCounter: true });
  }
}

/** The two columns of a `step,tag,value` table. */
function guessTagged(table: SheetProfile): void {
  const { names } = table;
  const value = table.named(words.VALUE_COLUMN_NAMES, table.scores()).at(0);
  // In `model,metric,val,ood` the column `val` is one set among others.
  const isOtherScore = (at: number): boolean =>
    at !== value &&
    (namesSplit(names[at]) || namesMetric(names[at])) &&
    !/(^|_)(id$|std|step)/.test(names[at]);
  if (value === undefined || table.scores().some(isOtherScore)) return;
  const nameIsTag = table.meaning('step').length > 0 && names[value] === 'value';
  const metric =
    table.meaning('metric').at(0) ??
    table
      .named(words.METRIC_COLUMN_NAMES)
      .find((at) => table.isText(at) && (names[at] !== 'name' || nameIsTag));
  if (metric !== undefined && !table.decided.has(metric)) table.decide(metric, 'metric', BY_NAME);
  const isTagged = metric !== undefined || names.includes('key');
  if (isTagged && !table.decided.has(value)) table.decide(value, 'score', BY_NAME);
}

function guessExample(table: SheetProfile): void {
  const likely =
    table.meaning('step').length > 0
      ? undefined
      : table
          .named([...words.LIKELY_EXAMPLE_NAMES, ...(isGraded(table) ? ['episode'] : [])])
          .find((at) => table.variety(at) <= 1 / 2);
  const example = table.open().find((at) => words.EXAMPLE_ID.test(table.names[at])) ?? likely;
  const hasModels =
    example === likely || [...table.meaning('model'), ...table.named(words.RUN_NAMES)].length > 0;
  if (example !== undefined && hasModels && table.scores().some((at) => scoresExample(table.names[at])))
    table.decide(example, 'example', BY_NAME);
  else if (gradesOneSet(table)) {
    const id = example ?? table.named(words.NAMES_OF_A_QUESTION).find((at) => table.variety(at) > 1 / 2);
    if (id !== undefined) table.decide(id, 'example', 'each row is right or wrong, and the path names a set');
  }
}

/** Whether each row is right or wrong. */
const isGraded = (table: SheetProfile): boolean =>
  table
    .scores()
    .filter((at) => words.OUTCOME.test(table.names[at]) || /^(acc|em|score|success)$/.test(table.names[at]))
    .some((at) => table.valuesOf(at).every((cell) => cell === 0 || cell === 1));

/** One model's answers, as in `llama/gsm8k.jsonl`. A training's generations name no set, and are left alone. */
function gradesOneSet(table: SheetProfile): boolean {
  const { path } = table.source;
  return (
    table.meaning('step').length === 0 &&
    isGraded(table) &&
    BENCHMARKS.mentionedIn(`${folderName(path)}/${fileStem(path)}`).length > 0
  );
}

const scoresExample = (name: string): boolean => isBareMetric(name) || words.OUTCOME.test(name);

/** A `model` column that holds "ckpt-100.pt" at step 100 and "ckpt-200.pt" at step 200 names no run. */
function namesCheckpoints({ sheet }: SheetProfile, at: number, step: number): boolean {
  const next = sheet.lines.findIndex((_, row) => sheet.cell(row, step) !== sheet.cell(0, step));
  const numbersAt = (row: number): string[] => String(sheet.cell(row, at)).match(COUNTED) ?? [];
  return [0, next].every(
    (row) => row >= 0 && numbersAt(row).some((digits) => Number(digits) === sheet.cell(row, step)),
  );
}

const COUNTED = new RegExp(String.raw`(?<=(${words.COUNT_WORD})\D?)\d+`, 'gi');

/** `run` 1 to 10, again under each model. Runs that each have a note are attempts, and no repeats. */
function numbersRepeats(table: SheetProfile, at: number, others: readonly number[]): boolean {
  const { names } = table;
  return (
    /^run(_id)?$/.test(names[at]) &&
    table.valuesOf(at).every((cell) => Number.isInteger(Number(cell))) &&
    !names.some((name) => /^(notes?|comments?|description)$/.test(name)) &&
    !others.some((other) => words.SEED_NAMES.includes(names[other])) &&
    others.some((other) => table.isText(other) && table.isCrossed(at, other))
  );
}

function guessRuns(table: SheetProfile, isPlain: boolean): void {
  const { names } = table;
  const [step] = table.meaning('step');
  // A trainer may log its `policy` loss under that name alone.
  const isMeasured = (at: number): boolean =>
    table.variety(at) > 1 / 2 &&
    table.valuesOf(at).some((cell) => typeof cell === 'number' && cell % 1 !== 0);
  const found = table
    .named(isPlain ? ['run'] : RUN_COLUMNS)
    .filter((at) => table.isUsual(at) && !isMeasured(at));
  const spansRows = table.meaning('set', 'metric', 'example').length > 0 && step === undefined;
  for (const at of found) {
    const name = names[at];
    const isSerial =
      spansRows && found.length > 1 && words.SERIAL_NAMES.includes(name) && table.variety(at) === 1;
    const changes =
      step !== undefined && name !== 'run' && (name === 'img_size' || namesCheckpoints(table, at, step));
    if (isSerial) table.decide(at, 'setting', 'each row has its own');
    else if (numbersRepeats(table, at, found))
      table.decide(at, 'seed', 'each model has the same few numbers', {
        otherwise: 'setting',
        tellsRuns: true,
        isLogged: false,
      });
    else if (!changes) table.decide(at, meaningOfRunColumn(name), BY_NAME, { tellsRuns: true });
  }
}

function meaningOfRunColumn(name: string): Meaning {
  if (name === 'img_size' || name === 'hparams_seed') return 'setting';
  return words.SEED_NAMES.includes(name)
    ? 'seed'
    : words.TRAINED_ON_NAMES.includes(name)
      ? 'trained-on'
      : 'model';
}

/** In `method,data_fraction,seed,acc` the numbers among the labels say how a model was made. */
function numbersAmongLabels(table: SheetProfile): number[] {
  const last =
    table.meaning('step', 'example').length > 0 ? 0 : Math.max(0, ...table.meaning('model', 'seed'));
  const isScore = (name: string): boolean => namesMetric(name) || isSetName(name);
  const before = table.all.filter((at) => at < last);
  return before.some((at) => isScore(table.names[at]))
    ? []
    : before.filter((at) => table.variety(at) <= 1 / 2);
}

function guessTheRest(table: SheetProfile): void {
  const { names } = table;
  const isTagged =
    table.meaning('score').length > 0 && (table.meaning('metric').length > 0 || names.includes('key'));
  const hasExamples = table.meaning('example').length > 0;
  const hasSureScore =
    hasExamples &&
    (table.meaning('score').length > 0 || table.scores().some((at) => scoresExample(names[at])));
  const labels = numbersAmongLabels(table);
  for (const at of table.open()) {
    const name = names[at];
    const isContent = words.PER_EXAMPLE.test(name) || words.CONTENT.test(name);
    if (hasExamples && isContent) table.decide(at, 'ignore', 'it describes an example');
    else if (table.isText(at)) table.decide(at, 'setting', 'it holds text');
    else if (table.isSetting(at)) table.decide(at, 'setting', BY_NAME);
    else if (labels.includes(at)) table.decide(at, 'setting', 'it stands before the scores, and repeats');
    else if (
      hasExamples &&
      (hasSureScore
        ? !scoresExample(name)
        : table.valuesOf(at).every((cell) => Number.isInteger(cell) && Number(cell) > 0))
    )
      table.decide(at, 'ignore', 'it scores no example');
    else if (plainWordsOf(name).some((word) => ['sd', 'se'].includes(spreadNamed(word) ?? '')))
      table.decide(at, 'spread', BY_NAME);
    else if (!isTagged) table.decide(at, 'score', 'it holds numbers');
    else if (words.CLOCK.test(name) || words.UNCERTAINTY.test(name)) table.decide(at, 'ignore', BY_NAME);
    else table.decide(at, 'setting', 'another column holds the values', { isLogged: false });
  }
}

/** Where each model has one row for each set, steps that differ among them only say when each training stopped. */
function dropLoneSteps(table: SheetProfile): void {
  const [step] = table.meaning('step').filter((at) => table.decided.get(at)?.by === 'evidence');
  const [runs, sets] = [
    [...table.meaning('model', 'seed'), ...table.named(RUN_COLUMNS)],
    table.meaning('set'),
  ];
  if (step === undefined || runs.length === 0) return;
  const isFinal = (rows: number[]): boolean =>
    table.combinations([...runs, ...sets, ...table.meaning('metric', 'example')], rows) === rows.length &&
    table.combinations([...runs, step], rows) > table.combinations(runs, rows);
  if (isFinal(table.rows()) && isFinal(table.rows(Infinity)))
    table.decide(step, 'ignore', 'each model has one row for each set');
}

/** Gives a meaning to each column that has none yet. `setIsInPath` holds where like files hold the other sets. */
export function guessColumns(table: SheetProfile, setIsInPath: () => boolean): Layout {
  const { dialect, sheet } = table;
  // Scores that are called a set are that set's.
  for (const { at, by, column } of table.meaning('set').flatMap((at) => table.decided.get(at) ?? []))
    if (table.isNumeric(at) && !table.valuesOf(at).every(Number.isInteger) && table.variety(at) > 1 / 2)
      table.decide(at, 'score', undefined, { by, hint: { set: column } });
  guessStep(table);
  const isOneModel = dialect.isObject === true && sheet.rowCount === 1;
  // One model's scores on a set that it names, as CLIP Benchmark writes them.
  const mayNameSet =
    dialect.place?.name !== undefined &&
    table.named(words.RUN_NAMES).length > 0 &&
    table.names.filter(words.isScoreName).every((name) => isBareMetric(name.replace(words.WRAPPER, '')));
  if (!dialect.plainRecords && (!isOneModel || mayNameSet)) {
    guessTagged(table);
    guessExample(table);
    guessSets(table);
    dropLoneSteps(table);
  }
  const [hasSteps, isLong] = [table.meaning('step').length > 0, table.meaning('set', 'metric').length > 0];
  const isPlain = dialect.plainRecords === true || (isOneModel && !isLong);
  guessRuns(table, isPlain);
  guessTheRest(table);
  const listsModels = !hasSteps && !isLong && table.meaning('example').length === 0;
  const isOneOfSeveral = listsModels && setIsInPath();
  const spellsNames = isOneOfSeveral || (isOneModel && isLong);
  const form = {
    hasSteps,
    isLong,
    listsModels,
    isPlain,
    spellsNames,
    settingsAreLabels: isOneOfSeveral || isOneModel,
  };
  const decisions = [...table.decided.values()].map((decision) => completed(table, decision, form));
  const hasModels = decisions.some(({ at, tellsRuns }) => tellsRuns && table.names[at] !== 'run');
  const hasOneStep =
    !isPlain && hasSteps && hasModels && table.valuesOf(table.meaning('step')[0]).length === 1;
  return new Layout(inOrder(table, decisions, form), hasOneStep);
}

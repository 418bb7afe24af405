/** Rows that are checkpoints though no column counts them, and sets that go by their files' paths. */

import { commonFolder, parentOf, fileStem } from '../../logs/paths';
import * as words from '../lexicon/columns';
import { isBareMetric, namesMetric } from '../lexicon/metrics';
import type { Statement } from '../reading';
import { templateOfPairs } from './siblings';
import { guessed, type SheetProfile } from './table';

/** With fewer to a run, the numbers may as well be how long separate models were trained. */
export const FEWEST_STEPS = 5;

/** "run1/checkpoint-500", "resnet_epoch3.pt", "epoch=3-step=500.ckpt" or "step1000". */
const CHECKPOINT = new RegExp(
  String.raw`^(.*?)([-_/\\ ]*(?<![a-z])(?:epoch=\d+-)?(${words.COUNT_WORD})[-_= ]?)(\d+)((?:-[a-z_]+=[\d.]*\d)*(?:\.[a-z]+|/)?)$`,
  'i',
);
/** The rest may be called "final" or "best". */
const SHARE_NUMBERED = 0.8;

/** Rows named for checkpoints. Taken as separate models they would count as independent, and give false verdicts. */
function checkpointTemplates(table: SheetProfile, at: number): string[] {
  const { sheet, names } = table;
  const rows = table.rows();
  const others = table.all.filter((other) => other !== at && words.isLeadingName(names[other]));
  const numbered = rows.flatMap((row) => {
    const [, run, lead, word, step, end] = CHECKPOINT.exec(String(sheet.cell(row, at))) ?? [];
    if (!step) return [];
    const text = `${run && '{run}'}${lead.replace(/\d+/, '*')}{${words.stepNameFor(word)}}${end && '*'}`;
    return { run: [run, ...others.map((other) => sheet.cell(row, other))].join('\0'), step, text };
  });
  const runs = new Set(numbered.map(({ run }) => run)).size;
  const steps = new Set(numbered.map(({ run, step }) => `${run}\0${step}`)).size;
  const areSteps = numbered.length >= SHARE_NUMBERED * rows.length && steps >= FEWEST_STEPS * runs;
  return areSteps || table.decided.has(at) ? [...new Set(numbered.map(({ text }) => text))] : [];
}

/** Templates for the cells of a column that holds a checkpoint's name, or the path of a set's file. */
export function guessCells(table: SheetProfile): Statement[] {
  const { names } = table;
  const texts = [...table.meaning('step', 'set'), ...table.open()].filter(table.isText);
  const statement = (at: number, text: string, why: string): Statement => ({
    ...guessed(table.nameOf(at), text, why),
    by: table.decided.get(at)?.by ?? 'evidence',
  });
  const hasStep = [...table.meaning('step'), ...table.named(words.STEP_NAMES)].some(table.isNumeric);
  for (const at of texts) {
    const meaning = table.decided.get(at)?.meaning;
    const mayCount = meaning
      ? meaning === 'step'
      : words.holdsNames(names[at]) || words.WEIGHTS.test(names[at]) || names[at] === 'pretrained';
    const templates = mayCount && !hasStep ? checkpointTemplates(table, at) : [];
    if (templates.length > 0)
      return templates.map((text) => statement(at, text, 'its cells name checkpoints'));
    const pairs =
      !meaning && words.holdsNames(names[at]) && table.scores().every((score) => isBareMetric(names[score]))
        ? templateOfPairs(table.valuesOf(at).map(String))
        : undefined;
    if (pairs) return [statement(at, pairs, 'its cells name a model and a set')];
    const cells =
      meaning === 'set' || /^(val|eval|test)_data$/.test(names[at]) ? table.valuesOf(at).map(String) : [];
    if (cells.length < 2 || !cells.every((cell) => /\/.*\.\w+$/.test(cell))) continue;
    const folders = new Set(cells.map(parentOf));
    const text = `${commonFolder(cells)}{set}${folders.size === cells.length ? '/' : '.'}*`;
    return [statement(at, text, 'its cells are paths that differ here')];
  }
  return [];
}

export const ROW_NUMBER = 'row';

/** Whether a column rises or falls down the rows. */
function trends({ sheet }: SheetProfile, rows: readonly number[], at: number): boolean {
  const values = rows.map((row) => Number(sheet.cell(row, at))).filter(Number.isFinite);
  let order = 0;
  values.forEach((value, row) =>
    values.slice(row + 1).forEach((later) => (order += Math.sign(later - value))),
  );
  const n = values.length;
  // Kendall's S, against its standard deviation where rows are in no order.
  return (
    Math.abs(order) > Math.min(3 * Math.sqrt((n * (n - 1) * (2 * n + 5)) / 18), (0.75 * n * (n - 1)) / 2)
  );
}

/** A training's history with no step, as Keras's and OpenCLIP's often are. Its rows are no independent models. */
export function guessRowOrder(table: SheetProfile): Statement | undefined {
  const { sheet, source } = table;
  const names = table.all.map((at) => table.names[at]);
  const namesRows = (name: string): boolean =>
    words.isLeadingName(name) || words.LIKELY_STEP_NAMES.includes(name);
  const hasLabels = table.all.some((at) => table.isText(at) && !words.CLOCK.test(table.names[at]));
  if (sheet.rowCount < FEWEST_STEPS || hasLabels || names.some(namesRows)) return undefined;
  if (!names.some(namesMetric) || table.meaning('model', 'seed', 'step', 'example', 'set').length > 0)
    return undefined;
  const isScore = (name: string): boolean =>
    namesMetric(name) || words.isPlainlySet(name) || words.CLOCK.test(name);
  // A table of models seldom gives their losses, and is not written a line at a time.
  const isHistory = words.HISTORY_FILE.test(fileStem(source.path))
    ? names.every((name) => /^(lr|learning_rate)$/.test(name) || !words.isSettingName(name))
    : names.every(isScore) &&
      (/\.jsonl$/i.test(source.path) || names.some((name) => name.includes('loss'))) &&
      table.scores().some((at) => trends(table, table.rows(), at));
  const why = 'there is no step, and nothing names the rows';
  return isHistory ? guessed(ROW_NUMBER, 'step', why, 'model') : undefined;
}

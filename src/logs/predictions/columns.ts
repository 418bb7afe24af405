/** Which field of a record of predictions holds what. */

import { parseJson } from '../json/parseJson';
import { numberIn, tidyText } from '../sheet/cells';

/** The likeliest spelling first, in lower case and without punctuation. */
const SPELLINGS = {
  id: 'id exampleid sampleid uid guid pairid docid imageid idx index filename file path image',
  label: `label labels truelabel goldlabel gold ytrue true trueclass target targets groundtruth gt gtlabel actual
    actuallabel truth labelid reference y class`,
  prediction: `prediction predictions pred preds predicted predictedlabel predlabel predictedclass predclass ypred
    yhat predictionlabel predid`,
  /** What the numbers in `label` and `prediction` are called. */
  labelName: 'labelname',
  predictionName: 'predictionname',
  confidence:
    'confidence conf maxprob maxprobability topprob predprob probability prob proba yprob yproba yscore score',
  set: 'set dataset testset split',
  step: 'step globalstep checkpoint epoch',
  /** One list or map of every class's score. */
  vector: 'probs probabilities probas classprobs softmax logits',
};
const MODEL = /^(model|modelname|run|runid|runname|seed|algorithm|method)$/;
const PROBABILITY = /^(?:p|probs?|proba|probability|score|confidence)(?:[_.:/ -](.+)|(\d+)|\((.+)\))$/i;
const LOGIT = /^logits?(?:[_.:/ -](.+)|(\d+))$/i;
/** Rounded probabilities don't quite sum to one. */
const SUM_TOLERANCE = 0.05;

type Named = Partial<Record<keyof typeof SPELLINGS, string>>;

export interface Columns extends Named {
  /** Fields that would tell models apart. */
  models: string[];
  /** In place of a `vector`, a field for each class. */
  perClass: { field: string; name: string }[];
  areLogits: boolean;
}

/** A record's value for a field, which is undefined for no field. */
export type Fields = (field: string | undefined) => unknown;

const plain = (field: string): string => field.toLowerCase().replace(/[^a-z0-9]/g, '');

/** Undefined unless the fields give a prediction, and a label or a confidence to judge it by. */
export function columnsOf(fields: readonly string[]): Columns | undefined {
  const byPlain = new Map(fields.map((field) => [plain(field), field]));
  const find = (list: string): unknown =>
    byPlain.get(list.split(/\s+/).find((name) => byPlain.has(name)) ?? ' ');
  const named: Named = Object.fromEntries(
    Object.entries(SPELLINGS).map(([role, list]) => [role, find(list)]),
  );
  const { label, prediction, confidence, vector } = named;
  const [probabilities, logits] = [PROBABILITY, LOGIT].map((pattern) =>
    fields.flatMap((field) => {
      const name = pattern.exec(field)?.slice(1).find(Boolean);
      return name === undefined ? [] : { field, name: name.replace(/^class[_ ]?(?=\d+$)/i, '') };
    }),
  );
  const perClass = [probabilities, logits].find(({ length }) => length > 1) ?? [];
  // By themselves, `score_a` and `p_5` are as likely a log's metrics.
  const areTelling = label || prediction || perClass.every(({ field }) => /^(prob|logit)/i.test(field));
  if (!vector && !(perClass.length > 0 && areTelling) && !(prediction && (label ?? confidence)))
    return undefined;
  const areLogits = vector ? plain(vector) === 'logits' : perClass === logits;
  return { ...named, models: fields.filter((field) => MODEL.test(plain(field))), perClass, areLogits };
}

/** "1", "1.0" and 1 are one class, and so are "True" and true. */
export function className(value: unknown): string {
  if (value === undefined || value === null) return '';
  if (typeof value === 'string' && /^\d+$/.test(value)) return value;
  const text = typeof value === 'object' ? JSON.stringify(value) : tidyText(String(value));
  if (text.length > 2 && /^-?\d+[.,]0*$/.test(text)) return text.slice(0, text.search(/[.,]/));
  return /^(true|false)$/i.test(text) ? text.toLowerCase() : text;
}

function numberOf(value: unknown): number {
  if (typeof value !== 'string') return typeof value === 'number' ? value : NaN;
  return Number(value) || (numberIn(tidyText(value))?.[0] ?? NaN) / (value.includes('%') ? 100 : 1);
}

/** The likeliest class and its probability. Scores that are no distribution give a class, but no confidence. */
function topOf(get: Fields, { vector, perClass, areLogits }: Columns): { name?: string; share?: number } {
  if (!vector && perClass.length === 0) return {};
  const given = get(vector);
  const listed = vector
    ? Object.entries(Object((typeof given === 'string' ? parseJson(given).value : given) ?? []))
    : perClass.map(({ field, name }) => [name, get(field)] as const);
  const scores = listed.map(([, score]) => numberOf(score));
  if (scores.length < 2 || scores.some(Number.isNaN)) return {};
  const best = scores.reduce((top, score, at) => (score > scores[top] ? at : top), 0);
  const total = scores.reduce((sum, score) => sum + (areLogits ? Math.exp(score - scores[best]) : score), 0);
  const share = areLogits ? 1 / total : Math.abs(total - 1) <= SUM_TOLERANCE ? scores[best] : undefined;
  return { name: listed[best][0], share };
}

/** What a record lacks is empty, or NaN. */
export type Prediction = Record<'label' | 'prediction', string> & { confidence: number };

/** Undefined if the record has none. */
export function predictionOf(get: Fields, columns: Columns): Prediction | undefined {
  const top = topOf(get, columns);
  const prediction = className(columns.prediction ? get(columns.prediction) : top.name);
  const label = className(get(columns.label));
  // Leaving out what a model did not answer would flatter it.
  const isUnanswered = label !== '' && get(columns.prediction) !== undefined;
  if (prediction === '' && !isUnanswered) return undefined;
  return { label, prediction, confidence: top.share ?? numberOf(get(columns.confidence)) };
}

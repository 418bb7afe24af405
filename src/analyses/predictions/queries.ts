import type { Predictions } from '../../logs/predictions/predictions';
import type { Finding } from '../finding';
import { LONGEST_LIST, type QueryContext } from '../queries/context';
import { predictionFindings } from './findings';
import type { ClassResult, RunPredictions } from './result';
import { predictionsOfRun } from './runPredictions';

const MOST_IN_MATRIX = 20;

export interface SetDetail {
  set: string;
  /** The lowest recall first. */
  classes: ClassResult[];
  classCount: number;
  /** For many classes, only those with the lowest recall. Rows are labels. */
  matrix: { classes: ClassResult[]; counts: number[][] };
  reliability: { examples: number; confidence: number; accuracy: number }[];
}

export interface PredictionsPage {
  runs: string[];
  /** Its sets come without their classes. */
  chosen: RunPredictions;
  detail: SetDetail;
  findings: Finding[];
}

function detailOf(
  { set, classes: names, confusion, confidence }: Predictions,
  classes: ClassResult[],
): SetDetail {
  const weakestFirst = classes.toSorted(
    (a, b) => Number(a.support === 0) - Number(b.support === 0) || a.recall - b.recall,
  );
  const drawn = new Set(weakestFirst.slice(0, MOST_IN_MATRIX));
  const inMatrix = classes.filter((each) => drawn.has(each));
  const places = new Map(inMatrix.map(({ name }, place) => [name, place]));
  const counts = inMatrix.map(() => inMatrix.map(() => 0));
  confusion.counts.forEach((count, cell) => {
    const [row, column] = [confusion.labels, confusion.predicted].map((side) =>
      places.get(names[side[cell]]),
    );
    if (row !== undefined && column !== undefined) counts[row][column] += count;
  });
  return {
    set,
    classes: weakestFirst.slice(0, LONGEST_LIST),
    classCount: classes.length,
    matrix: { classes: inMatrix, counts },
    reliability: (confidence?.bins ?? []).map(({ examples, correct, confidence: total }) => ({
      examples,
      confidence: total / examples,
      accuracy: correct / examples,
    })),
  };
}

/** Null when no run has predictions. The first OOD set is shown until the user picks one. */
function predictionsPage(
  { study }: QueryContext,
  asked: { run?: string; set?: string },
): PredictionsPage | null {
  const runs = study.runs.filter(({ run }) => run.predictions);
  const source = runs.find(({ run }) => run.id === asked.run) ?? runs.at(0);
  const result = source && predictionsOfRun(source);
  if (!result) return null;
  const { sets } = result;
  const shown =
    sets.find(({ set }) => set === asked.set) ?? sets.find(({ role }) => role === 'ood') ?? sets[0];
  const [predictions] = source.run.predictions?.filter(({ set }) => set === shown.set) ?? [];
  return {
    runs: runs.slice(0, LONGEST_LIST * 10).map(({ run }) => run.id),
    chosen: { ...result, sets: sets.slice(0, LONGEST_LIST).map((set) => ({ ...set, classes: [] })) },
    detail: detailOf(predictions, shown.classes),
    findings: predictionFindings(study).findings,
  };
}

export const PREDICTION_QUERIES = { predictionsPage };

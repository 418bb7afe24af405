import { SeriesBuilder } from '../seriesBuilder';
import type { SeriesTable } from '../seriesTable';
import type { Draft, Piece } from './draft';

const NOT_A_SCORE = /(runtime|_per_second|samples|flos)$|^train_loss$/;

/** TensorBoard and W&B get `eval/f1` where the closing files have `eval_f1`. */
function asInFiles(key: string): string {
  return key.replace(/^(eval|test)\//, '$1_');
}

export function lastStep({ offsets, steps }: SeriesTable): number {
  return offsets.reduce((last, end) => (end > 0 ? Math.max(last, steps[end - 1]) : last), -Infinity);
}

/** The latest step that scored as the final model does: the Trainer may have gone back to its best checkpoint. */
function stepScoring(series: SeriesTable, scores: ReadonlyMap<string, number>): number | undefined {
  const { keys, offsets, steps, values } = series;
  const byName = new Map([...scores].map(([key, score]) => [asInFiles(key), score]));
  const matches = new Map<number, number>();
  keys.forEach((key, column) => {
    const score = byName.get(asInFiles(key));
    if (score === undefined) return;
    for (let at = offsets[column]; at < offsets[column + 1]; at++) {
      if (Math.fround(values[at]) === Math.fround(score))
        matches.set(steps[at], (matches.get(steps[at]) ?? 0) + 1);
    }
  });
  return [...matches].sort((a, b) => b[1] - a[1] || b[0] - a[0]).at(0)?.[0];
}

/** Adds the scores that only the Trainer's closing files hold, such as those on the test set. */
export function withFinalScores(run: Draft, finals: readonly Piece[]): Draft {
  if (finals.length === 0) return run;
  const scores = new Map<string, number>();
  for (const { part } of finals) {
    const { keys, offsets, values } = part.series;
    keys.forEach((key, column) => NOT_A_SCORE.test(key) || scores.set(key, values[offsets[column]]));
  }
  const { keys, offsets, steps, values } = run.series;
  const logged = new Set(keys.map(asInFiles));
  const added = [...scores].filter(([key]) => !logged.has(asInFiles(key)));
  if (added.length === 0) return run;
  const step = stepScoring(run.series, scores) ?? lastStep(run.series);
  const builder = new SeriesBuilder();
  keys.forEach((key, column) => {
    for (let at = offsets[column]; at < offsets[column + 1]; at++) builder.add(key, steps[at], values[at]);
  });
  for (const [key, value] of added) builder.add(key, step, value);
  const files = [...run.files, ...finals.map(({ file }) => file)];
  return { ...run, files, series: builder.build().series };
}

import { MIN_POINTS } from '../../stats/control';
import { mean } from '../../stats/vectors';
import type { StudyRun } from '../../study/study';
import { chanceOf, isTopOne, leewayAround } from '../chance';
import { fullScaleOf, peakOf } from '../scales';
import { rowsWith, type Column, type Scores } from '../scores';
import { keysOf } from '../setLabels';
import type { CohortAnalysis } from './analyseCohort';

/** Both as accuracies, from 0 to 1. */
export interface ChanceScore {
  key: string;
  score: number;
  chance: number;
}

/** The OOD sets that stay at a known chance level in every run. A score far below chance is not noise. */
export function setsAtChance({ cohort, fits }: CohortAnalysis): ChanceScore[] {
  const known = keysOf(cohort.runs, 'ood').filter(({ set }) => chanceOf(cohort.runs[0], set) !== null);
  return known.flatMap(({ key }) => {
    const found = fits.flatMap(({ scores }, index) => {
      const column = scores.sets.get(key);
      return column && rowsWith(column).length >= MIN_POINTS
        ? [atChance(column, scores, cohort.runs[index], cohort.across)]
        : [];
    });
    const runs = found.filter((run) => run !== null);
    if (runs.length === 0 || runs.length < found.length) return [];
    return { key, score: mean(runs.map(({ score }) => score)), chance: runs[0].chance };
  });
}

function atChance(column: Column, scores: Scores, run: StudyRun, across: string): ChanceScore | null {
  const { key, set, direction } = column.info;
  const chance = chanceOf(run, set);
  if (chance === null || !isTopOne(column.info)) return null;
  const full = fullScaleOf(column.info, column.values);
  // Beside percentages, an error of 0.9 may be an excellent 0.9%.
  const unsure = direction === 'lower' && full === 1 && peakOf(scores.inDomain?.values ?? []) > 1;
  if (full === null || unsure) return null;

  const shares = rowsWith(column).map((row) => column.values[row] / full);
  const accuracies = direction === 'higher' ? shares : shares.map((share) => 1 - share);
  if (across === 'models') accuracies.sort((a, b) => a - b);
  const score = mean(accuracies);
  const lastQuarter = mean(accuracies.slice(-Math.ceil(accuracies.length / 4)));
  const leeway = leewayAround(chance, run, set);
  return [score, lastQuarter].every((value) => Math.abs(value - chance) <= leeway)
    ? { key, score, chance }
    : null;
}

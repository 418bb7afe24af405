import type { Study } from '../../study/study';
import { rowsWith, signOf, type Column } from '../scores';
import { UNWATCHED } from '../task';
import { thinned } from '../thinning';
import { analyseCohort } from './analyseCohort';
import { cohortOfRun, cohortsOf } from './cohorts';
import type { PairDetail } from './result';
import { RowFit } from './rowFit';
import { pairSummary } from './summary';

type DrawnSet = PairDetail['fits'][number]['a'];

/** `name` is a group's, or a run's id for that run alone. Null when there is no such pair. */
export function pairDetail(study: Study, name: string, a: string, b: string): PairDetail | null {
  const run = study.runs.find((each) => each.run.id === name);
  const cohort = cohortsOf(study).find((each) => each.name === name) ?? (run && cohortOfRun(run));
  if (!cohort) return null;
  const { result, fits, terms } = analyseCohort(cohort, UNWATCHED);
  const pair = result.pairs.find((each) => (each.a === a && each.b === b) || (each.a === b && each.b === a));
  if (!pair) return null;

  const drawn = fits.flatMap(({ name: fitName, scores }, index): PairDetail['fits'] => {
    const [inDomain, first, second] = [scores.inDomain, scores.sets.get(a), scores.sets.get(b)];
    if (!inDomain || !first || !second) return [];
    const rows = rowsWith(inDomain, first, second);
    if (rows.length === 0) return [];
    const fit = new RowFit(inDomain, rows, cohort.runs[index].settings, cohort.across);
    const shown = thinned([...rows.keys()], fits.length);
    const draw = (column: Column): DrawnSet => {
      const { fitted, residuals } = fit.set(column);
      return {
        values: shown.map((i) => column.values[rows[i]]),
        fitted: shown.map((i) => signOf(column) * fitted[i]),
        residuals: shown.map((i) => residuals[i]),
      };
    };
    const points = shown.map((i) => scores.rowName(rows[i]));
    const scored = shown.map((i) => inDomain.values[rows[i]]);
    return [{ run: fitName, points, inDomain: scored, a: draw(first), b: draw(second) }];
  });
  return {
    pair: { ...pair, a, b },
    summary: pairSummary(pair, terms),
    inDomainLabel: terms.inDomain,
    fits: drawn,
  };
}

import { UNWATCHED } from '../../../src/analyses/analysis';
import { DOMAINS } from '../../../src/analyses/domains';
import { jsonOf } from '../../support/analysis';
import { makeRun, makeStudy } from '../../support/runs';

/** A run with made-up accuracies, scored once. */
export function scored(id, scores: Record<string, number>, hparams = {}, options = {}) {
  const columns = Object.fromEntries(Object.entries(scores).map(([set, score]) => [`${set}/acc`, [score]]));
  return makeRun(id, columns, { hparams, steps: [100], ...options });
}

/** One run for each pair of scores on snli and sick. */
export function seeds(name, hparams, pairs: number[][]) {
  return pairs.map(([snli, sick], seed) =>
    scored(`${name}-seed${seed}`, { snli, sick }, { ...hparams, seed }),
  );
}

export const analyse = (runs, options = {}) => {
  const request = { study: makeStudy(runs, options), params: {}, task: UNWATCHED };
  return { experiments: DOMAINS.compute(request), findings: DOMAINS.findings!(request) };
};

export const documentOf = (runs, options = {}) => jsonOf(DOMAINS, makeStudy(runs, options));
export const modelsOf = (runs, options = {}) => analyse(runs, options).experiments[0].models;
const near = (value) => Number(value.toFixed(6));

/** Each cell as "trained on > tested on", with its score and drop. */
export function cellsOf(model) {
  return Object.fromEntries(
    [...model.zeroShotCells, ...model.cells].map(({ row, name, score, drop }) => [
      `${row.trainedOn}>${name}`,
      [near(score.mean), drop && near(drop.mean)],
    ]),
  );
}

/** What each row was trained on. Null is the zero-shot row. */
export const domainsOf = ({ zeroShot, trained }) =>
  [zeroShot ?? [], trained].flat().map((row) => row.trainedOn);

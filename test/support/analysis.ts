import { UNWATCHED } from '../../src/analyses/analysis';

/** The document that `--json` would print for a study. */
export function jsonOf(analysis, study, params = {}, task = UNWATCHED) {
  const request = { study, params, task };
  return JSON.parse(JSON.stringify(analysis.json(analysis.compute(request), request)));
}

/** The page's blocks, with its details opened. */
export function blocksOf(analysis, study, params = {}) {
  const request = { study, params, task: UNWATCHED, mostRows: 100 };
  return analysis
    .present(analysis.compute(request), request)
    .flatMap((block) => (block.kind === 'details' ? block.blocks : block));
}

export function answerOf(analysis, study, params = {}): string {
  return blocksOf(analysis, study, params).find(({ kind }) => kind === 'answer').text;
}

export function cardOf(analysis, study, params = {}) {
  const request = { study, params, task: UNWATCHED };
  return analysis.card(analysis.compute(request), request);
}

import { expect, test } from 'vitest';
import { inDomainQuestion } from '../../../src/analyses/queries/setQueries';
import { UNWATCHED } from '../../../src/analyses/task';
import { editStudyFile } from '../../../src/study/editStudyFile';
import { makeRun, makeStudy } from '../../support/runs';

const scoredOn = (id, sets) =>
  makeRun(id, Object.fromEntries(sets.map((set) => [`eval_${set}_acc`, [0.1, 0.2]])));

/** Answers the panel's question for a run, as a click does. */
function answer(runs, yaml, run, set) {
  const context = { study: makeStudy(runs, { yaml }), problems: [], files: [], task: UNWATCHED };
  const { scope } = inDomainQuestion(context, { run })!;
  return editStudyFile(yaml ?? null, { kind: 'in-domain', keys: [set], runs: scope });
}

const inDomainSets = (runs, yaml) =>
  makeStudy(runs, { yaml }).runs.map(({ comparison }) => comparison.inDomain.map(({ set }) => set).join());

test("choosing one project's in-domain set keeps another's, and covers runs added later", () => {
  const runs = [
    scoredOn('text/a', ['books', 'news', 'law']),
    scoredOn('speech/a', ['calls', 'radio', 'talks']),
  ];
  const yaml = answer(runs, answer(runs, undefined, 'text/a', 'books'), 'speech/a', 'radio');
  const later = scoredOn('speech/b', ['calls', 'radio', 'talks']);
  expect(inDomainSets([...runs, later], yaml)).toEqual(['books', 'radio', 'radio']);
});

test('a set chosen as in-domain for one run stays OOD in a run that has its own', () => {
  const runs = [scoredOn('a', ['books', 'news', 'law']), scoredOn('b', ['id', 'books', 'news'])];
  expect(inDomainSets(runs, answer(runs, undefined, 'a', 'books'))).toEqual(['books', 'id']);
});

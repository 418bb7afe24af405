import { expect, it } from 'vitest';
import { analyseCohorts } from '../../../src/analyses/agreement/analyseCohort';
import { cohortsOf } from '../../../src/analyses/agreement/cohorts';
import { PairGrid } from '../../../src/analyses/comparison/sideBySide';
import { UNWATCHED } from '../../../src/analyses/task';
import { simulatedRun, studyOf } from '../simulated';

const level = (id: string, loadings: Record<string, number>, checkpoints = 80) =>
  analyseCohorts(cohortsOf(studyOf([simulatedRun(id, loadings, { checkpoints })])), UNWATCHED)[0];

const AGREEING = { a: 0.9, b: 0.9, c: 0.9 };
const [first, second, third] = ['first', 'second', 'third'].map((id) => level(id, AGREEING));

it.each([
  ['a level changes its verdicts', [first, level('second', { ...AGREEING, c: -0.9 }), third]],
  ['a level loses its intervals', [first, level('second', AGREEING, 5), third]],
  ['a level loses a set', [level('first', { a: 0.9, b: 0.9 }), second, third]],
  ['a level goes', [first, third]],
  ['the levels change places', [third, first, second]],
])('a kept grid answers as a new one does when %s, and leaves its earlier answer alone', (_, levels) => {
  const kept = new PairGrid();
  const earlier = kept.compare([first, second, third]);
  const later = kept.compare(levels);
  expect(later).toEqual(new PairGrid().compare(levels));
  expect(later).not.toEqual(earlier);
  expect(earlier).toEqual(new PairGrid().compare([first, second, third]));
});

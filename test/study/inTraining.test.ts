import { expect, test } from 'vitest';
import { resolveSubject } from '../../src/analyses/shared/subject';
import { studyIn } from '../../src/analyses/scope';
import { StudyBuilder } from '../../src/study/studyBuilder';
import { makeModel, makeRun, makeStudy, NOW } from '../support/runs';

const MINUTE = 60_000;
const logged = (id, modifiedAt, length = 3, set = 'fog') => {
  const scores = Array.from({ length }, (_, at) => 0.5 + at / 100);
  return makeRun(id, { val_acc: scores, [`ood_${set}_acc`]: scores }, { modifiedAt });
};
const growing = ({ runs }) => runs.filter((run) => run.growing).map(({ id }) => id);

test('a log that was just written is in training, but a table or a fresh copy is not', () => {
  const table = makeModel('row', { val_acc: 0.5 }, { modifiedAt: NOW });
  expect(growing(makeStudy([table, logged('old', 0), logged('live', NOW)]))).toEqual(['live']);
  expect(growing(makeStudy([0, 3, 5, 400].map((delay) => logged(`copy${delay}`, NOW - delay))))).toEqual([]);
  expect(growing(makeStudy([logged('a', NOW - 700), logged('b', NOW)]))).toEqual(['a', 'b']);
});

test('of runs that were written together, only the one that then grows is in training', () => {
  const builder = new StudyBuilder();
  builder.build([logged('a', NOW), logged('b', NOW)], [], NOW);
  const later = NOW + MINUTE;
  expect(growing(builder.build([logged('a', later), logged('b', later, 4)], [], later))).toEqual(['b']);
});

test('a run that logs seldom stays in training between its writes, and stays the automatic choice after them', () => {
  const builder = new StudyBuilder();
  const others = ['baseline', 'mixup', 'cutout'].map((id) => logged(id, 0, 9, 'rain'));
  const at = (minutes, length, now) =>
    builder.build([...others, logged('slow', NOW + minutes * MINUTE, length)], [], NOW + now * MINUTE);
  expect(growing(at(0, 3, 0))).toEqual(['slow']);
  expect(growing(at(30, 4, 55))).toEqual(['slow']);
  const ended = at(30, 4, 200);
  expect(growing(ended)).toEqual([]);
  expect(resolveSubject(studyIn(ended), {})!.lead.id).toBe('slow');
});

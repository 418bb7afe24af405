import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyChange, changeBetween, EMPTY_SNAPSHOT, isEmpty } from '../../src/server/snapshotChange';
import { makeRun } from '../support/runs';

const versions = ['a', 'b', 'c', 'd'].map((id) => [1, 2].map((value) => makeRun(id, { acc: [value] })));
const snapshotOf = (picks) => ({
  ...EMPTY_SNAPSHOT,
  logs: versions.flatMap((runs, at) => runs[picks[at]] ?? []),
});

test("the worker's copy equals the server's after any series of changes", () => {
  const picks = fc.array(fc.integer({ min: 0, max: 2 }), { minLength: 4, maxLength: 4 });
  const staysEqual = fc.property(fc.array(picks), (history) => {
    let [sent, copy] = [EMPTY_SNAPSHOT, EMPTY_SNAPSHOT];
    for (const snapshot of history.map(snapshotOf)) {
      copy = applyChange(copy, structuredClone(changeBetween(sent, snapshot)));
      sent = snapshot;
      expect(copy).toEqual(snapshot);
    }
  });
  fc.assert(staysEqual, { seed: 1, numRuns: 50 });
});

test('an append sends that run alone', () => {
  const before = snapshotOf([0, 0, 0, 0]);
  expect(changeBetween(before, snapshotOf([0, 1, 0, 0]))).toEqual({ changedLogs: [versions[1][1]] });
  expect(isEmpty(changeBetween(before, snapshotOf([0, 0, 0, 0])))).toBe(true);
});

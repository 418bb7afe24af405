import { expect, test } from 'vitest';
import { UNWATCHED } from '../../../src/analyses/analysis';
import { PREDICTIONS } from '../../../src/analyses/predictions';
import { cli, cliJson, folderWith } from '../../support/cli';
import { readLogs } from '../../support/readLogs';
import { makeStudy } from '../../support/runs';

/** Counted by hand: 3 of 4 cats and 1 of 4 dogs are right, and 3 examples have no answer. */
const ROWS = [
  'cat,cat,0.9',
  'cat,cat,0.8',
  'cat,cat,0.7',
  'cat,,',
  'dog,dog,0.9',
  'dog,cat,0.6',
  'dog,,',
  'dog,,',
];
const folder = () =>
  folderWith({ 'predictions_pets.csv': ['label,prediction,confidence', ...ROWS, ''].join('\n') });

test('a blank prediction is wrong, and is no class', async () => {
  const [set] = (await cliJson('predictions', folder())).runs[0].sets;
  expect(set).toMatchObject({ labelled: 8, blanks: 3, accuracy: 0.5, macroRecall: 0.5, mismatch: null });
  expect(set.classes.map(({ name }) => name)).toEqual(['cat', 'dog']);
  expect(set.meanConfidence).toBeCloseTo(0.78);
});

test('every surface states the blanks', async () => {
  const path = folder();
  const said = '3 blank predictions of 8 count as wrong';
  expect((await cli('predictions', path)).stdout).toContain(said);
  const request = { study: makeStudy((await readLogs([path])).logs), params: {}, task: UNWATCHED };
  const result = PREDICTIONS.compute(request);
  expect(JSON.stringify(PREDICTIONS.present(result, { ...request, mostRows: 20 }))).toContain(said);
  expect(PREDICTIONS.estimates!(result)[0].note).toContain(said);
  expect(PREDICTIONS.card!(result, request)).toMatchObject({ summary: expect.stringContaining('3 blanks') });
});

// The right results are those that come with the cases.
import { expect, it } from 'vitest';
import { assumptionsOf } from '../../../src/study/assumptions';
import { StudyBuilder } from '../../../src/study/studyBuilder';
import { cliJson } from '../../support/cli';
import { readLogs } from '../../support/readLogs';
import { sharedPath } from '../../support/shared';

async function studyOf(path: string) {
  const { logs, studyFiles } = await readLogs([sharedPath('cases', path)]);
  return new StudyBuilder().build(logs, studyFiles, Date.now());
}

const listed = (infos) =>
  infos
    .map(({ set, direction }) => set + (direction === 'lower' ? '↓' : ''))
    .sort()
    .join(' ');
const each = (start: string, ends: string) =>
  ends
    .split(' ')
    .map((end) => start + end)
    .join(' ');

it.each([
  ['names/bare-errors', 'clean↓', 'fog↓ frost↓ snow↓'],
  ['names/cifar10-tasks', 'val', each('cifar10_', '0 1 2 3 4')],
  ['names/classes-c0-c9', 'val', 'cartoon sketch'],
  ['names/clean-set', 'val↓', 'ami↓ librispeech_clean↓ tedlium↓'],
  ['names/eer', 'val↓', 'cartoon↓ sketch↓'],
  ['names/rte-is-an-error', 'val', 'eth kitti'],
  ['names/suffix-class', 'val', 'cartoon lab sketch'],
  ['names/time-slash', 'val', 'cartoon sketch time'],
  [
    'names/translated-tasks',
    '',
    `arc_easy hellaswag piqa ${each('truthfulqa_', 'ar_mc2 de_mc2 hi_mc2 mc2')}`,
  ],
  ['names/xcopa', '', each('xcopa_', 'et ht id it qu sw ta th tr vi zh')],
  ['reading/drop-columns', 'clean', 'glare haze rain'],
  ['reading/in-domain-subsets', 'imagenet1k', 'imagenet-r imagenet-sketch'],
  ['reading/error-in-task-name', '', 'arc_easy bigbench_dates bigbench_spelling_error_detection boolq piqa'],
  ['reading/comparison-table', 'eval', ''],
  ['compare/two-benchmarks', '', 'full nano'],
  ['compare/one-run-each', 'test-clean↓', 'test-other↓'],
])('%s has the in-domain sets "%s" and the OOD sets "%s"', async (path, inDomain, ood) => {
  const { comparison } = (await studyOf(path)).runs[0];
  expect([listed(comparison.inDomain), listed(comparison.ood)]).toEqual([inDomain, ood]);
});

it('takes no numbered task for a benchmark, and RTE for an error', async () => {
  const { sets } = (await studyOf('names/cifar10-tasks')).runs[0];
  expect([...sets.values()].flatMap(({ benchmark }) => benchmark ?? [])).toEqual([]);
  const { keys } = (await studyOf('names/rte-is-an-error')).runs[0];
  expect(listed(keys.filter(({ metric }) => metric === 'rte'))).toBe('eth↓ kitti↓ val↓');
});

it('says that it left out the classes', async () => {
  expect(assumptionsOf(await studyOf('names/classes-c0-c9')).map(({ kind }) => kind)).toEqual(['left-out']);
});

it('takes no versions for scores, and no prompt for the in-domain set', async () => {
  const { comparison } = (await studyOf('reading/versions-as-scores')).runs[0];
  expect([comparison.inDomain.length, comparison.ood.length]).toEqual([0, 4]);
});

it("takes no baseline's scores for a row's, and asks about the rest", async () => {
  const { tables, assumptions, findings } = await cliJson(
    'compare',
    sharedPath('cases', 'reading/baseline-column-as-set'),
    '--experiment',
    'analysis.csv',
  );
  const sets = tables.flatMap((table) => table.sets);
  expect(sets.filter(({ role }) => role === 'ood')).toEqual([]);
  expect(sets.filter(({ role }) => role === 'unknown')).toHaveLength(2);
  expect([assumptions, findings]).toEqual([[expect.stringContaining('Which columns')], []]);
});

import { join } from 'node:path';
import { expect, test } from 'vitest';
import { studyFilePath } from '../../src/server/studyFilePath';

test('a choice goes to the governing study file, else to the root that holds the run', () => {
  const roots = ['/one', '/one-more'];
  const folder = '/one-more/runs/a';
  expect(studyFilePath({ folder, studyFile: '/one-more/runs/ood-lens.yaml' }, roots)).toBe(
    '/one-more/runs/ood-lens.yaml',
  );
  expect(studyFilePath({ folder, studyFile: null }, roots)).toBe(join('/one-more', 'ood-lens.yaml'));
  expect(studyFilePath(null, [])).toBeNull();
});

// expected.json comes from make_expected.py: pandas, Python's json, and TensorBoard's and W&B's own loaders.
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readLogs } from '../../support/readLogs';
import { sharedPath } from '../../support/shared';
import { figuresOf } from './figures';
import { UNREAD } from './unread';

const corpus = sharedPath('corpus');
const {
  sources: expected,
  alone,
  together,
} = JSON.parse(readFileSync(new URL('expected.json', import.meta.url), 'utf8'));

const inCorpus = (path: string) => relative(corpus, path).replaceAll('\\', '/');

function filesOf(source: string): string[] {
  const entries = readdirSync(join(corpus, source), { recursive: true, withFileTypes: true });
  return entries
    .filter((entry) => entry.isFile())
    .map((entry) => inCorpus(join(entry.parentPath, entry.name)));
}

test('every source has figures', () => {
  const sources = readdirSync(corpus).flatMap((kind) =>
    readdirSync(join(corpus, kind)).map((name) => `${kind}/${name}`),
  );
  expect(sources.sort()).toEqual(Object.keys(expected).sort());
});

describe.each(Object.keys(expected))('%s', (source) => {
  let snapshot: ReturnType<typeof readLogs> | undefined;
  const read = () => (snapshot ??= readLogs([join(corpus, source)]));

  test('runs, keys, steps and values are those of the independent reader', async () => {
    expect(figuresOf((await read()).runs)).toEqual(expected[source]);
  });

  test('each file is read, or has a stated reason not to be', async () => {
    const { files } = await read();
    const used = new Set(files.filter(({ status }) => status === 'read').map(({ file }) => inCorpus(file)));
    const unread = filesOf(source).filter((file) => !used.has(file));
    expect(unread.filter((file) => !UNREAD.some(([pattern]) => pattern.test(file)))).toEqual([]);
    expect(files.filter(({ status }) => status === 'failed')).toEqual([]);
  });
});

test.each(Object.keys(alone))('%s, which repeats another log, is right when read alone', async (file) => {
  expect(figuresOf((await readLogs([join(corpus, file)])).runs)).toEqual(alone[file]);
});

test('the whole corpus, read at once, gives the same runs, and one that two sources hold only once', async () => {
  const { runs } = await readLogs([corpus]);
  const found = Object.keys(expected).map((source) => [
    source,
    figuresOf(runs.filter(({ files }) => inCorpus(files[0]).startsWith(`${source}/`))),
  ]);
  expect(Object.fromEntries(found)).toEqual({ ...expected, ...together });
});

test('in each file, the values read and those reported as left out add up to the independent count', async () => {
  const counts: Record<string, number> = JSON.parse(
    readFileSync(new URL('counts.json', import.meta.url), 'utf8'),
  );
  const uncounted = Object.keys(expected)
    .flatMap(filesOf)
    .filter((file) => !(file in counts));
  const holdsNoScores = (file: string) =>
    /\.yaml$/.test(file) || UNREAD.some(([pattern]) => pattern.test(file));
  expect(uncounted.filter((file) => !holdsNoScores(file))).toEqual([]);
  const found: Record<string, number> = {};
  for (const file of Object.keys(counts)) {
    const { runs, files } = await readLogs([join(corpus, file)]);
    const report = files.find((row) => inCorpus(row.file) === file)!;
    const read = runs.reduce((sum, { series }) => sum + series.values.length, 0);
    // A file that is left out whole says why, and is on the list of those.
    const isLeftWhole = report.status !== 'read' && report.detail !== '' && holdsNoScores(file);
    found[file] = isLeftWhole ? counts[file] : read + (report.leftOut ?? 0);
  }
  expect(found).toEqual(counts);
});

/**
 * What each release promised. A record was made from a build of its commit, and is never edited.
 * Those of 385320b and later keep to the flags, fields and statistics that the manual shows.
 * Later ones hold only what they added.
 */
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import manifest from '../../package.json';
import { CODES } from '../../src/lint/diagnostic';
import { FINDING_CODES } from '../../src/page/findingCatalogue';
import { cli, cliJson, folderWith } from '../support/cli';
import second from './385320b.json';
import third from './41841bd.json';
import first from './889ff18.json';
import fifth from './90c89c7.json';
import fourth from './b64f0ad.json';
import { fieldsOf } from './fields';
import { readingOf } from './reading';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const PROBE_OUTPUT = join(ROOT, 'test/released/probe-output');
const argumentsOf = (line) =>
  line.split(' ').map((word) => (/^(media|test)\//.test(word) ? join(ROOT, word) : word));

describe.each([
  ['889ff18', first],
  ['385320b', second],
  ['41841bd', third],
])('%s', (_, released) => {
  it.each(Object.entries<string>(released.flags))('%s keeps its flags', async (command, flags) => {
    const { stdout } = await cli(command, '--help');
    const present = [...stdout.matchAll(/^ {2}(--[a-z-]+( <)?)/gm)].map(([, flag]) => flag);
    expect(stdout).toContain(`Usage: ood-lens ${command}`);
    expect(present).toEqual(expect.arrayContaining(flags.split(', ').filter(Boolean)));
  });

  it("keeps the CSV report's columns and statistics", async () => {
    const out = join(folderWith({}), 'report.csv');
    await cli(
      'report',
      ...['training', 'sweep', 'cross-domain'].map((name) => join(ROOT, 'media/example', name)),
      '--out',
      out,
    );
    const text = readFileSync(out, 'utf8').trim();
    const rows = Papa.parse<any>(text, { header: true }).data;
    expect(text.startsWith(released.csv.header)).toBe(true);
    const present = new Set(rows.map((row) => `${row.analysis} ${row.statistic}`));
    expect(released.csv.statistics.filter((statistic) => !present.has(statistic))).toEqual([]);
  });

  it("keeps the editor's commands and settings", () => {
    const { commands, configuration } = manifest.contributes;
    expect(commands.map(({ command }) => command)).toEqual(expect.arrayContaining(released.commands));
    expect(configuration.properties).toMatchObject(released.settings);
  });

  it('keeps the codes of findings and diagnostics', () => {
    expect(FINDING_CODES).toEqual(expect.arrayContaining(released.findingCodes));
    expect(CODES).toEqual(expect.arrayContaining(released.diagnosticCodes));
  });
});

it.each([first, second, third, fourth, fifth].flatMap(({ json }) => Object.entries<string[]>(json)))(
  '%s keeps its JSON fields',
  async (line, fields) => {
    const present = fieldsOf(JSON.parse((await cli(...argumentsOf(line), '--json')).stdout));
    const isKept = ([path, types]) => {
      // A corrected result may leave a list empty or a value undefined, but never changes a type.
      const found = present[path]?.filter((type) => type !== 'null');
      if (!found) return path.endsWith('[]') && present[path.slice(0, -2)]?.includes('array');
      return types === 'null' || found.every((type) => types.split('|').includes(type));
    };
    expect(fields.filter((field) => !isKept(field.split(': ') as [string, string]))).toEqual([]);
  },
);

it.each([
  [0, 'runs test/released/probe-output'],
  [1, 'check test/released/config.yaml'],
  [2, 'runs test/released/absent'],
  [2, 'correlate test/released/probe-output --ood absent'],
  [2, 'correlate test/released/probe-output --no-such-flag'],
  [2, 'claim test/released/probe-output'],
  [0, 'test/released/probe-output'],
  [0, 'plan'],
  [2, 'runs test/released/probe-output --where lr=7'],
  [2, 'claim media/example/training --better absent --than mlp-128 --on noise'],
  [2, 'predictions media/example/training'],
  [2, 'check test/released/absent.yaml'],
  [2, 'no-such-command test/released/probe-output'],
  [2, 'compare test/released/stated/wards.csv --baseline alder --fail-on behind'],
  [1, 'compare media/example/training --baseline cnn-128 --fail-on behind'],
  [2, 'compare media/example/methods --experiment absent'],
  [2, 'runs test/released/stated --column absent=set'],
])('exits with %i for %s', async (code, line) => {
  expect((await cli(...argumentsOf(line))).code).toBe(code);
});

const trainingWith = (studyFile) => {
  const folder = folderWith({
    'ood-lens.yaml': readFileSync(join(ROOT, 'test/released/study-files', studyFile)),
  });
  cpSync(join(ROOT, 'media/example/training'), folder, { recursive: true });
  return folder;
};

/** The rows of `export`, sorted. */
async function exported(folder) {
  const { stdout, stderr } = await cli('export', join(ROOT, 'test/released', folder));
  expect(stderr).toBe('');
  return stdout.trim().split('\n').slice(1).sort();
}

// One of 889ff18 is opened in test/study/studyFile.test.ts.
it.each(Object.entries(second.studyFiles))(
  'reads the study file %s as 385320b did',
  async (name, reading) => {
    expect(await readingOf(trainingWith(name), cli)).toEqual(reading);
  },
);

it('keeps the experiments that a study file of 41841bd names', async () => {
  const folder = trainingWith('with-experiments.yaml');
  const { experiments, problems } = await cliJson('runs', folder);
  expect(Object.fromEntries(experiments.map(({ name, runs }) => [name, runs.length]))).toEqual(
    third.experiments,
  );
  expect([problems, (await readingOf(folder, cli)).faults]).toEqual([[], []]);
});

it('follows each kind of statement as 41841bd did', async () => {
  expect(await exported('stated')).toEqual(third.statedValues);
});

it.each([
  ['probe-output', 'metrics.jsonl'],
  ['scorer-output', 'ood-lens.jsonl'],
  ['41841bd-probe', 'ood-lens-probe.jsonl'],
  ['41841bd-scorer', 'ood-lens.jsonl'],
])('opens %s with every value of its log, and none that is set aside', async (folder, log) => {
  const records = readFileSync(join(ROOT, 'test/released', folder, log), 'utf8')
    .trim()
    .split('\n');
  const logged = records
    .map((line) => JSON.parse(line))
    .flatMap(({ step, ...values }) =>
      step ? Object.entries(values).map(([key, value]) => `${folder},${step},${key},${value}`) : [],
    );
  expect(await exported(folder)).toEqual(logged.sort());
});

it.each([
  ['41841bd-probe', { val: 1 / 12, noise: 0.5 }],
  ['41841bd-scorer', { a: 0.5 }],
])('gives the accuracies that %s logged, from its predictions', async (folder, accuracies) => {
  const [{ sets }] = (await cliJson('predictions', join(ROOT, 'test/released', folder))).runs;
  expect(Object.fromEntries(sets.map(({ set, accuracy }) => [set, accuracy]))).toEqual(accuracies);
});

describe("the released probe's output", () => {
  it('keeps its roles and hyperparameters', async () => {
    const [{ hparams, series }] = (await cliJson('runs', PROBE_OUTPUT)).runs;
    expect(hparams).toEqual({ parameters: 547, lr: 0.2, seed: 0 });
    expect(Object.fromEntries(series.map(({ key, role }) => [key, role]))).toMatchObject({
      'val/accuracy': 'in-domain',
      'noise/accuracy': 'ood',
      'measure/confidence': 'measure',
    });
  });

  it('gives the accuracies that the probe logged, from its predictions', async () => {
    const [{ sets }] = (await cliJson('predictions', PROBE_OUTPUT)).runs;
    expect(sets).toMatchObject([
      { set: 'val', step: 15, examples: 20, accuracy: 0.6 },
      { set: 'noise', step: 15, examples: 20, accuracy: 0.45 },
    ]);
  });
});

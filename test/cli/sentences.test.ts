// Sentences that keep one page from seeming to contradict another, on the examples.
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { CORRELATE } from '../../src/analyses/correlate';
import { DOMAINS } from '../../src/analyses/domains';
import { StudyBuilder } from '../../src/study/studyBuilder';
import { blocksOf } from '../support/analysis';
import { cli, cliJson } from '../support/cli';
import { readLogs } from '../support/readLogs';

const example = (name: string) => fileURLToPath(new URL(`../../media/example/${name}`, import.meta.url));

it.each([
  ['plan', 'sweep', 'add other architectures'],
  ['correlate', 'nli', 'No two sets score better than a guess.'],
  // 96 runs of 32 models
  ['measures', 'recipes', 'orders 96 runs one way'],
  // The logs give distilgpt2 100 examples of each set, and minilm 200.
  ['domains', 'nli', 'they were scored on different examples'],
  ['compare', 'nli', 'With only 2 seeds'],
  ['measures', 'training', 'With no OOD set to score, the one to keep would be'],
])('%s on %s says %s', async (command, name, words) => {
  expect((await cli(command, example(name))).stdout.replace(/\s+/g, ' ')).toMatch(words);
});

it('names the sets that a finding is about', async () => {
  const { findings } = await cliJson('correlate', example('nli'));
  expect(findings.find(({ code }) => code === 'ood-conflict').about).toMatch(/^conj and /);
});

it('Correlations and Drops take the same sets for guessing, and colour none of their cells', async () => {
  const { runs } = await readLogs([example('nli')]);
  const study = new StudyBuilder({}).build(runs, [], Infinity);
  const chartsOf = (analysis) => blocksOf(analysis, study).flatMap(({ charts = [] }) => charts);
  // By the final accuracies in docs/example.md, the only two that are two standard errors over the commonest class.
  const able = ['mnli', 'snli'];

  const drops = chartsOf(DOMAINS).find(({ title }) => title === 'distilgpt2');
  const solid = drops.columns.filter((_, at) => !drops.cells[drops.rows.indexOf('sick')][at].uncertain);
  expect(solid.sort()).toEqual([...able, 'sick'].sort());

  const { rows, columns, cells } = chartsOf(CORRELATE).find(({ title }) => title === 'distilgpt2-sick');
  const coloured = rows.flatMap((row, i) =>
    columns.flatMap((column, j) => (cells[i][j]?.value ? [row, column] : [])),
  );
  expect(coloured.sort()).toEqual(able);
});

it("plan's example of an open pair is of sets that beat a guess", async () => {
  const { stdout } = await cli('plan', example('nli'), '--bar', '0.7');
  expect(stdout).toContain('a lead on mnli may hold on snli ');
});

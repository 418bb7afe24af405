// Sentences that keep one page from seeming to contradict another, on the examples.
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { cli, cliJson } from '../support/cli';

const example = (name: string) => fileURLToPath(new URL(`../../media/example/${name}`, import.meta.url));

it.each([
  ['plan', 'sweep', 'add other architectures'],
  // conj, med and revised-hypothesis are no better than a guess.
  ['plan', 'nli', /a lead on (mnli|snli|revised-premise) may hold on (mnli|snli|revised-premise) /],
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

import { expect, it } from 'vitest';
import { cli } from '../support/cli';
import { sharedPath } from '../support/shared';

// Pythia's first checkpoints are untrained, and its easy sets leave chance together.
it('a headline says why it passes over the largest value of its heatmap', async () => {
  const { stdout } = await cli('correlate', sharedPath('corpus', 'lm-eval/EleutherAI+pythia'));
  expect(stdout).toMatch(
    /\+0\.9\d between lambada_openai and sciq is \+0\.3\d without the untrained or outlying checkpoints/,
  );
});

it('a rule that only ties with the last checkpoint is not recommended over it', async () => {
  const { stdout } = await cli('select', sharedPath('corpus', 'csv-generic/allenai+OLMo-ladder'));
  expect(stdout).toMatch(/to keep is step \d+: the last\./);
});

it('a wide table leads with the sets that its headline cites', async () => {
  const { stdout } = await cli('compare', sharedPath('corpus', 'lm-eval/EleutherAI+pythia'));
  expect(stdout).toMatch(/Judged on wsc alone .* most on lambada_openai/);
  expect(stdout).toMatch(/OOD worst +wsc +lambada_openai/);
});

import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { cliJson } from '../support/cli';
import { sharedPath } from '../support/shared';

// These pin what is said of real logs, so that a change is read before it ships. The correlations
// themselves are checked against pyGAM in correlate.test.ts.

const corpus = (path: string) => sharedPath('corpus', path);

async function correlate(paths: string[], id: string, ood: string[], ...flags: string[]) {
  const roles = ['--id', id, ...ood.flatMap((key) => ['--ood', key])];
  const { groups, findings, comparison } = await cliJson('correlate', ...paths, ...roles, ...flags);
  for (const { message } of findings) expect(message.length).toBeLessThan(400);
  const pairsThat = (wanted: string) =>
    groups.flatMap(({ pairs }) =>
      pairs.filter(({ verdict }) => verdict === wanted).map(({ a, b }) => [a, b].sort()),
    );
  const codes = findings.map(({ severity, code }) => `${severity} ${code}`);
  const messageOf = (wanted: string) => findings.find(({ code }) => code === wanted).message;
  return { groups, comparison, codes, pairsThat, messageOf };
}

it('ImageNet: the sets rise together, and only the two of renditions agree beyond that', async () => {
  const { groups, codes, pairsThat } = await correlate(
    [corpus('tables/modestyachts+imagenet-testbed/derived_resnet18_50k_by_epoch.csv')],
    'val',
    [
      ...[
        'imagenetv2-matched-frequency-format-val',
        'imagenet-a',
        'imagenet-r',
        'imagenet-sketch',
        'greyscale',
      ],
      ...['objectnet-1.0-beta', 'stylized_imagenet', 'imagenet-vid-robust_pm0', 'ytbb-robust_pm0'],
    ],
  );
  expect(codes).toEqual(['warning ood-unrelated', 'info explained-by-in-domain']);
  expect(pairsThat('agree')).toEqual([['imagenet-r', 'imagenet-sketch']]);
  expect(groups[0].summary).toContain('+0.87 raw, +0.05 partial');
});

it('RotatedMNIST: the far rotations agree, and some results hang on the untrained checkpoint', async () => {
  const { codes, pairsThat, messageOf } = await correlate(
    [corpus('domainbed/kebaek+DomainBed/output/mnist_tests/mcr_env02345_fd60_b0')],
    'env1_out_acc',
    [0, 2, 3, 4, 5].map((env) => `env${env}_in_acc`),
  );
  expect(codes).toEqual(['info explained-by-in-domain', 'info fragile']);
  expect(pairsThat('agree').map((pair) => pair.join().replace(/\D/g, ''))).toEqual(['34', '35', '45']);
  expect(messageOf('fragile')).toContain('Without step 0');
});

it('GNER: a noisy in-domain score leaves the pairs open, and the summary says so', async () => {
  const { groups, codes, pairsThat } = await correlate(
    [corpus('hf-trainer/chrisjihee+GNER/output/_old/train_llama3_1b_supervised-base/trainer_state.json')],
    'eval_crossner_ai_f1',
    ['eval_crossner_music_f1', 'eval_mit-movie_f1', 'eval_mit-restaurant_f1'],
  );
  expect(codes).toEqual(['info explained-by-in-domain']);
  expect(pairsThat('inconclusive')).toHaveLength(3);
  expect(groups[0].summary).toContain('larger in-domain set');
});

it('OLMo: losses that correlate at 0.99 do so through C4, with no conflict in 11 runs', async () => {
  const key = (set: string) => `eval/${set}-validation/CrossEntropyLoss`;
  const { codes, pairsThat, messageOf } = await correlate(
    [corpus('csv-generic/allenai+OLMo-ladder')],
    key('c4_en'),
    ['dolma_books', 'dolma_stack', 'dolma_wiki', 'dolma_reddit', 'ice', 'm2d2_s2orc'].map(key),
    '--per-run',
  );
  expect(codes).toEqual(['warning ood-unrelated', 'info explained-by-in-domain', 'info fragile']);
  expect(pairsThat('conflict')).toEqual([]);
  expect(messageOf('explained-by-in-domain')).toMatch(/from \+(0\.99|1\.00) to .* 10 other groups/);
});

it('Pythia: 27 checkpoints a model settle nothing, and give no warning', async () => {
  const sizes = ['70m', '160m', '410m', '1b-bf16', '1.4b', '6.9b'];
  const { comparison, codes, pairsThat } = await correlate(
    sizes.map((size) => corpus(`lm-eval/EleutherAI+pythia/evals/pythia-v1/pythia-${size}/zero-shot`)),
    'lambada_openai/acc',
    ['piqa', 'sciq', 'arc_easy', 'winogrande', 'logiqa'].map((task) => `${task}/acc`),
  );
  expect(codes).toEqual(['info explained-by-in-domain', 'info few-checkpoints', 'info fragile']);
  expect(pairsThat('inconclusive')).toHaveLength(60);
  expect(comparison.summary).toMatch(/^No pair differs across the 6/);
});

it('HANS: across 100 seeds, entailed and non-entailed cases conflict', async () => {
  const { codes, pairsThat } = await correlate(
    [corpus('tables/tommccoy1+hans/berts_of_a_feather')],
    'MNLI dev acc.',
    ['Lexical (entailed)', 'Lexical (nonent)', 'Subseq (nonent)'],
  );
  expect(codes).toEqual(['warning ood-conflict']);
  expect(pairsThat('agree')).toEqual([['Lexical (nonent)', 'Subseq (nonent)']]);
  expect(pairsThat('conflict')).toHaveLength(2);
});

it('the example: noise and translation agree for the MLPs and not for the CNNs', async () => {
  const { comparison, codes } = await correlate(
    [fileURLToPath(new URL('../../media/example/training', import.meta.url))],
    'val/accuracy',
    ['noise', 'blur', 'contrast', 'occlusion', 'rotation', 'translation'].map((set) => `${set}/accuracy`),
    ...['--compare-by', 'architecture'],
  );
  expect(codes).toContain('warning ood-unrelated');
  const { differs, cells } = comparison.pairs.find(({ a, b }) => /noise.*translation/.test(a + b));
  expect([differs, ...cells.map(({ verdict }) => verdict === 'agree')]).toEqual([true, false, true]);
});

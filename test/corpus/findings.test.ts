import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { UNWATCHED } from '../../src/analyses/analysis';
import { PAGE_QUERIES } from '../../src/analyses/pageQueries';
import { mainExperiment } from '../../src/study/experiments';
import { read } from './calibration/realRuns';
import { cliJson } from '../support/cli';
import { sharedPath } from '../support/shared';

// Each expectation comes from outside the product, and says from where.

const corpus = (path: string) => sharedPath('corpus', path);

async function correlate(paths: string[], id: string, ood: string[], ...flags: string[]) {
  const roles = ['--id', id, ...ood.flatMap((key) => ['--ood', key])];
  const { groups, pooled, findings, comparison } = await cliJson('correlate', ...paths, ...roles, ...flags);
  for (const { message } of findings) expect(message.length).toBeLessThan(400);
  const pairsThat = (wanted: string) =>
    groups.flatMap(({ pairs }) =>
      pairs.filter(({ verdict }) => verdict === wanted).map(({ a, b }) => [a, b].sort()),
    );
  const warnings = findings.filter(({ severity }) => severity !== 'info').map(({ code }) => code);
  const messageOf = (wanted: string) => findings.find(({ code }) => code === wanted).message;
  return { groups, pooled, comparison, warnings, pairsThat, messageOf };
}

it('ImageNet: the sets rise together, and the two of renditions agree beyond that', async () => {
  const { groups, warnings, pairsThat } = await correlate(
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
  // ImageNet-R holds sketches among its renditions (Hendrycks et al. 2021).
  expect(pairsThat('agree')).toContainEqual(['imagenet-r', 'imagenet-sketch']);
  expect(warnings).toEqual([]);
  const meanOf = (field) => groups[0].pairs.reduce((sum, pair) => sum + pair[field], 0) / 36;
  // pyGAM's means over the 36 pairs.
  expect(meanOf('raw')).toBeCloseTo(0.875, 2);
  expect(meanOf('partial')).toBeCloseTo(0.049, 2);
  expect(groups[0].summary).toContain('imagenet-r and imagenet-sketch move together');
});

it('RotatedMNIST: only neighbouring rotations agree', async () => {
  const { pairsThat } = await correlate(
    [corpus('domainbed/kebaek+DomainBed/output/mnist_tests/mcr_env02345_fd60_b0')],
    'env1_out_acc',
    [0, 2, 3, 4, 5].map((env) => `env${env}_in_acc`),
  );
  // Domain i is MNIST turned by 15i degrees.
  const gaps = pairsThat('agree').map(([a, b]) => Number(b[3]) - Number(a[3]));
  expect(new Set(gaps)).toEqual(new Set([1]));
});

it('OLMo: losses that correlate at 0.99 do so through C4, with no conflict in 11 runs', async () => {
  const key = (set: string) => `eval/${set}-validation/CrossEntropyLoss`;
  const { pairsThat, messageOf } = await correlate(
    [corpus('csv-generic/allenai+OLMo-ladder')],
    key('c4_en'),
    ['dolma_books', 'dolma_stack', 'dolma_wiki', 'dolma_reddit', 'ice', 'm2d2_s2orc'].map(key),
    '--per-run',
  );
  // A lower loss on one kind of text has no reason to raise it on another.
  expect(pairsThat('conflict')).toEqual([]);
  expect(messageOf('explained-by-in-domain')).toMatch(/\+(0\.99|1\.00) raw/);
});

it('Pythia: sizes of one recipe raise no warning, and WinoGrande is at chance for the small ones', async () => {
  const sizes = ['70m', '160m', '410m', '1b-bf16', '1.4b', '6.9b'];
  const { warnings, messageOf } = await correlate(
    sizes.map((size) => corpus(`lm-eval/EleutherAI+pythia/evals/pythia-v1/pythia-${size}/zero-shot`)),
    'lambada_openai/acc',
    ['piqa', 'sciq', 'arc_easy', 'winogrande', 'logiqa'].map((task) => `${task}/acc`),
  );
  expect(warnings).toEqual([]);
  // The logs give the smaller sizes 49% to 53% on WinoGrande, which has two choices.
  expect(messageOf('at-chance')).toContain('winogrande');
});

it('HANS: across 100 seeds, entailed and non-entailed cases conflict', async () => {
  const { warnings, pairsThat } = await correlate(
    [corpus('tables/tommccoy1+hans/berts_of_a_feather')],
    'MNLI dev acc.',
    ['Lexical (entailed)', 'Lexical (nonent)', 'Subseq (nonent)'],
  );
  // A seed that leans on word overlap gains on the entailed cases and loses on the others (McCoy et al. 2020).
  expect(warnings).toEqual(['ood-conflict']);
  expect(pairsThat('agree')).toEqual([['Lexical (nonent)', 'Subseq (nonent)']]);
  expect(pairsThat('conflict')).toHaveLength(2);
});

it('the example: noise and translation agree for the MLPs and not for the CNNs', async () => {
  const { comparison } = await correlate(
    [fileURLToPath(new URL('../../media/example/training', import.meta.url))],
    'val/accuracy',
    ['noise', 'blur', 'contrast', 'occlusion', 'rotation', 'translation'].map((set) => `${set}/accuracy`),
    ...['--compare-by', 'architecture'],
  );
  // With pyGAM and NumPy, the six runs of each average −0.12 and +0.59 on Fisher's z scale.
  const { differs, cells } = comparison.pairs.find(({ a, b }) => /noise.*translation/.test(a + b));
  expect(cells.map(({ partial }) => partial)).toEqual([expect.closeTo(-0.12, 1), expect.closeTo(0.59, 1)]);
  expect([differs, ...cells.map(({ verdict }) => verdict === 'agree')]).toEqual([true, false, true]);
});

it.each([
  'csv-generic/allenai+OLMo-ladder',
  'csv-generic/chrisjihee+GNER',
  'lm-eval/EleutherAI+pythia',
  'tables/huggingface+pytorch-image-models',
  'tables/mlfoundations+open_clip',
  'tables/modestyachts+imagenet-testbed',
  'tables/tommccoy1+hans',
])("%s: the headline names the folder's own sets, which the figure shows", async (path) => {
  const study = mainExperiment(await read(corpus(path)));
  const page: any[] = PAGE_QUERIES.page({ study, task: UNWATCHED } as any, {
    view: 'agreement',
    choices: {},
  });
  const { text } = page.find(({ kind }) => kind === 'answer');
  const map = page.find(({ kind }) => kind === 'figure').charts.at(-1);
  expect([map.columns[0], ...map.rows].filter((name) => text.includes(name)).length).toBeGreaterThan(1);
  const quoted = /(?:\((?:partial correlations? )?|even the )([+−][01]\.\d\d)/.exec(text)![1];
  const drawn = page.find(({ kind }) => kind === 'figure').charts.flatMap(({ cells }) => cells.flat());
  expect(drawn.map((cell) => cell?.text)).toContain(quoted);
});

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { cli, cliJson } from '../support/cli';
import { sharedPath } from '../support/shared';

const close = (value) => expect.closeTo(value, 6);
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

describe('Pythia', () => {
  const root = sharedPath('corpus', 'lm-eval', 'EleutherAI+pythia');
  const SIZES = { '70m': 70e6, '160m': 160e6, '410m': 410e6, '1b-bf16': 1e9, '1.4b': 1.4e9, '6.9b': 6.9e9 };
  const SETS = ['piqa', 'sciq', 'arc_easy'];
  const flags = ['--id', 'lambada_openai/acc', ...SETS.flatMap((set) => ['--ood', `${set}/acc`])];

  /** In points, straight from the harness's last zero-shot file. */
  function meanDrop(size) {
    const file = join(root, 'evals', 'pythia-v1', `pythia-${size}`, 'zero-shot', `${size}_step143000.json`);
    const { results } = JSON.parse(readFileSync(file, 'utf8'));
    return 100 * mean(SETS.map((set) => results.lambada_openai.acc - results[set].acc));
  }

  it('asks for the in-domain set first', async () => {
    expect(await cliJson('domains', root)).toMatchObject({
      cells: [],
      reason: expect.stringContaining('in-domain'),
    });
  });

  it('gives the drop against size, in order of value, from the zero-shot runs alone', async () => {
    const { trends, cells } = await cliJson('domains', root, ...flags);
    const points = Object.entries(SIZES).map(([name, x]) => ({ x, drop: close(meanDrop(name)) }));
    expect(trends).toMatchObject([{ against: 'size', points }]);
    expect(new Set(cells.map(({ group }) => group)).size).toBe(7);
    expect(cells.every(({ seeds }) => seeds === 1)).toBe(true);
  });

  it('compares correlations across sizes, in order of value, from the zero-shot runs alone', async () => {
    const { comparison } = await cliJson('correlate', root, ...flags, '--compare-by', 'size');
    expect(comparison.levels).toMatchObject(
      Object.entries(SIZES).map(([name, value]) => ({
        value,
        groups: [expect.stringContaining(`pythia-${name}/zero-shot`)],
      })),
    );
    expect(comparison.notes.join()).toMatch(/Left out.*five-shot/);

    const unasked = await cliJson('correlate', root, ...flags);
    expect(unasked.comparison.bySize).toEqual(comparison.bySize);
  });
});

it("DomainBed: the training domains come from the arguments, and the in-domain score from their 'out' splits", async () => {
  const root = sharedPath(
    'corpus',
    'domainbed',
    'facebookresearch+DomainBed',
    'domainbed',
    'misc',
    'test_sweep_data',
  );
  const records = readdirSync(root).flatMap((run) =>
    readFileSync(join(root, run, 'results.jsonl'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  );
  const { cells, experiments } = await cliJson('domains', root);
  expect(experiments[0].notes).toContainEqual(expect.stringContaining('include the luck of that pick'));
  for (const held of [0, 1, 2, 3]) {
    const others = [0, 1, 2, 3].filter((env) => env !== held);
    const inDomainOf = (record) => mean(others.map((env) => record[`env${env}_out_acc`]));
    // Training-domain validation: the best record of each trial, over hyperparameters and steps.
    const picks = [0, 1].map((trial) =>
      records
        .filter(({ args }) => args.trial_seed === trial && String(args.test_envs) === `${held}`)
        .reduce((a, b) => (inDomainOf(b) > inDomainOf(a) ? b : a)),
    );
    const score = mean(picks.map((record) => record[`env${held}_in_acc`]));
    const trainedOn = others.map((env) => `env${env}`).join('+');
    expect(cells.filter((cell) => cell.trainedOn === trainedOn && !cell.inDomain)).toMatchObject([
      {
        ...{ group: 'ERM', testedOn: `env${held}`, seeds: 2 },
        score: close(score),
        drop: close(100 * (mean(picks.map(inDomainOf)) - score)),
      },
    ]);
  }
});

it.each(['OfficeHome', 'PACS', 'RotatedMNIST', 'test_sweep_data'])(
  'DomainBed: %s has the models, seeds and scores of its results table',
  async (experiment) => {
    const flags = [sharedPath('corpus', 'domainbed'), '--experiment', experiment];
    const [{ rows, sets }] = (await cliJson('compare', ...flags)).tables;
    const { cells } = await cliJson('domains', ...flags);
    const isOod = ({ set }) => sets.some(({ name, role }) => name === set && role === 'ood');
    const inResults = rows.flatMap((row) =>
      row.cells
        .filter((cell) => isOod(cell) && cell.mean !== null)
        .map((cell) => [`${row.name} ${cell.set}`, [cell.n, close(cell.mean)]]),
    );
    const inDrops = cells
      .filter(({ inDomain }) => !inDomain)
      .map((cell) => [`${cell.group} ${cell.testedOn}`, [cell.seeds, cell.score]]);
    expect(inDrops.length).toBeGreaterThan(0);
    expect(Object.fromEntries(inDrops)).toEqual(Object.fromEntries(inResults));
  },
);

it('DomainBed: the overview counts the models and the sets as its answers do', async () => {
  const { stdout } = await cli(sharedPath('corpus', 'domainbed'));
  const [{ rows }] = (await cliJson('compare', sharedPath('corpus', 'domainbed'))).tables;
  const scored = rows.filter(({ cells }) => cells.some(({ set, mean }) => set === 'env1' && mean !== null));
  expect(stdout).toContain(`of ${rows.length} algorithms, 4 OOD sets (1 in each run)`);
  expect(stdout.replace(/\s+/g, ' ')).toContain(`over ${scored.length} of the ${rows.length} models`);
});

it("OpenCLIP: the costliest shift is one of ImageNet's own, and not its detection set", async () => {
  const { experiments } = await cliJson('domains', sharedPath('corpus/tables/mlfoundations+open_clip'));
  expect(experiments[0].summary).toMatch(/^The costliest shift is (ImageNet-A|ImageNet Sketch|ObjectNet)/);
});

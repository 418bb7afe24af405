import { describe, expect, test } from 'vitest';
import { UNWATCHED } from '../../../src/analyses/analysis';
import { CLAIMS } from '../../../src/analyses/claims';
import { checkClaim, checkSavedClaims } from '../../../src/analyses/claims/checkClaim';
import { lineageOf } from '../../../src/reading/names/model';
import { seededRandom } from '../../bench/calibration/simulate';
import { makeModel } from '../../support/runs';
import { simulatedRun, studyOf } from '../simulated';

/** Simulated: flat, then steep, as ImageNet-A is against ImageNet. */
const bend = (x) => 0.05 + 0.8 / (1 + Math.exp(-40 * (x - 0.84)));

function model(name, val_acc, gain = 0, hparams = {}) {
  const { normal } = seededRandom(name);
  const score = () => bend(val_acc) + gain + 0.01 * normal();
  const scores = { val_acc, fog_acc: score(), blur_acc: score() };
  return makeModel(name, scores, { hparams: { model: name, ...hparams } });
}

const spread = (name, size, from, to, gain = 0, hparams = {}) =>
  Array.from({ length: size }, (_, i) =>
    model(`${name}${i}`, from + ((to - from) * i) / (size - 1), gain, hparams),
  );
const PLAIN = spread('plain', 150, 0.6, 0.9, 0, { data: 'small' });
const check = (runs, better, than = 'rest') =>
  checkClaim(studyOf(runs), { better, than, on: 'fog' }, UNWATCHED);

describe('a family against the rest', () => {
  test('accurate models get no credit for a bend in the curve, and a true gain is measured', () => {
    expect(check([...PLAIN, ...spread('top', 20, 0.85, 0.89)], 'top*').verdict).toBe('unsupported');
    const { verdict, sets } = check([...PLAIN, ...spread('top', 20, 0.85, 0.89, 0.04)], 'TOP*');
    expect(verdict).toBe('supported');
    expect(Math.abs(sets[0].difference - 4)).toBeLessThan(0.75);
    const top = sets[0].points().filter(({ side }) => side === 'better');
    expect(top).toHaveLength(20);
    for (const { distance, expected, inDomain } of top) {
      expect(Math.abs(expected - bend(inDomain))).toBeLessThan(0.02);
      expect(Math.abs(distance - 4)).toBeLessThan(4);
    }
  });

  test("a column's value is a side, and swapping the sides mirrors the result", () => {
    const table = [...PLAIN, ...spread('top', 20, 0.8, 0.89, 0.04, { data: 'web' })];
    const [ahead, behind] = [check(table, 'data=web'), check(table, 'rest', 'data=w*')];
    expect(ahead.better.runs).toHaveLength(20);
    expect(behind.sets[0].difference).toBeCloseTo(-ahead.sets[0].difference, 6);
    expect(check(table, 'data=huge').summary).toBe('No run has data=huge.');
  });

  test('there is no verdict beyond the other side, nor between families that never meet', () => {
    expect(check([...PLAIN, ...spread('top', 10, 0.92, 0.96, 0.04)], 'top*').verdict).toBe('unchecked');
    const apart = [...PLAIN, ...spread('top', 10, 0.85, 0.89, 0.04), ...spread('low', 10, 0.62, 0.66)];
    expect(check(apart, 'top*', 'low*').summary).toMatch(/^Can't be checked.*too far apart/);
  });

  test('variants of one model count for less than as many models', () => {
    const { normal } = seededRandom('bases');
    const variants = (base, x, gain) =>
      [0, 1, 2, 3, 4, 5].map((i) => [`${base}.v${i}`, `${base}v${i}`, x + i / 1000, gain]);
    const rows = [
      ...Array.from({ length: 40 }, (_, i) => variants(`net${i}`, 0.8 + i / 400, 0.03 * normal())).flat(),
      ...variants('own1', 0.85, 0.03),
    ];
    const [related, unrelated] = [0, 1].map((naming) =>
      check(
        rows.map((row) => model(row[naming], row[2], row[3])),
        'own*',
      ),
    );
    const width = ({ sets: [{ ci }] }) => ci[1] - ci[0];
    // Six variants that all share one distance are worth one model, so the ratio should be near √6.
    expect(width(related) / width(unrelated)).toBeGreaterThan(2);
    expect(related.notes.join()).toContain('variants of 1 base model');
  });

  test("a glob goes by the rows' names, and not by their file's", () => {
    const table = [...PLAIN, ...spread('clip', 8, 0.8, 0.88)].map((run) => ({
      ...run,
      id: `openclip/${run.id}`,
    }));
    expect(check(table, '*clip*').better.runs).toHaveLength(8);
  });
});

test.each([
  ['vit_base_patch16_clip_384.laion2b', 'vit base', 'vit'],
  ['tf_efficientnet_b4.ns_jft_in1k', 'efficientnet b4', 'efficientnet'],
  ['resnet18_50k_96_epochs', 'resnet18', 'resnet'],
  ['ViT-L-14-336', 'vit l', 'vit'],
])('%s is a variant of %s', (name, ...lineage) => expect(lineageOf(name)).toEqual(lineage));

test('a copy of the claimed set is no second opinion', () => {
  const runs = [...PLAIN, ...spread('top', 20, 0.8, 0.89, 0.04)].map(({ id, series }) => {
    const [val_acc, fog_acc] = ['val_acc', 'fog_acc'].map((key) => series.values[series.keys.indexOf(key)]);
    return makeModel(id, { val_acc, fog_acc, mist_acc: fog_acc });
  });
  const { summary, sets } = check(runs, 'top*');
  expect(summary).toMatch(/^Unsupported.*no other OOD set/);
  expect(sets[1].copyOf).toBe('fog_acc');
});

describe('a saved claim', () => {
  const page = (study, params = {}) => {
    const request = { study, params, task: UNWATCHED };
    return CLAIMS.present(CLAIMS.compute(request), { ...request, mostRows: 100 });
  };
  const saved = (runs, claim) =>
    checkSavedClaims(studyOf(runs, { yaml: JSON.stringify({ claims: [claim] }) }), UNWATCHED)[0];
  const seeds = (method, lr, gain) =>
    [0, 1, 2].map((seed) => {
      const { series } = model(`${method}${lr}${seed}`, 0.7 + seed / 500, gain);
      return {
        ...makeModel(`row ${method.length}${lr}${seed}`, {}, { hparams: { method, lr, seed } }),
        series,
      };
    });

  test('keeps to its models when rows come and go', () => {
    const first = [...seeds('mixup', 1, 0.08), ...seeds('erm', 1, 0)];
    const blocks = page(studyOf(first), { better: 'method=mixup', than: 'method=erm', on: 'fog' });
    const { claim } = blocks.find(({ kind }) => kind === 'answer').actions[0].edit;
    const before = saved(first, claim);
    const after = saved([...seeds('mixup', 2, -0.2), ...first], claim);
    expect(after.better.runs).toEqual(before.better.runs);
    expect([before.verdict, after.verdict]).toEqual(['supported', 'supported']);
    expect(saved([...seeds('mixup', 2, 0.08), ...seeds('erm', 1, 0)], claim).verdict).toBe('unresolved');
  });

  test('does not pass to a row with a longer name', () => {
    const claim = { better: 'resnet50', than: 'plain7', on: 'fog' };
    expect(saved([...PLAIN, model('resnet50d', 0.8)], claim).findings).toMatchObject([
      { code: 'claim-unresolved' },
    ]);
  });

  test("is listed with its verdict, or as one that can't be checked, and can be removed", () => {
    const claims = ['plain9', 'gone'].map((better) => ({ better, than: 'rest', on: 'fog' }));
    const { items } = page(studyOf(PLAIN, { yaml: JSON.stringify({ claims }) })).findLast(
      ({ kind }) => kind === 'list',
    );
    expect(items.map(({ lead }) => lead)).toEqual(['Unsupported', "Can't be checked"]);
    expect(items[1].actions[1].edit).toEqual({ kind: 'remove-claim', claim: claims[1] });
  });

  test('draws points and a loss on separate axes', () => {
    const runs = ['new-seed0', 'new-seed1', 'old-seed0', 'old-seed1'].map((id) => {
      const { series, ...run } = simulatedRun(id, { fog: 0, blur: 0 }, { hparams: {} });
      return {
        ...run,
        series: { ...series, keys: series.keys.map((key) => key.replace('blur_acc', 'blur_loss')) },
      };
    });
    const { charts } = page(studyOf(runs), { better: 'new', than: 'old', on: 'fog' }).find(
      ({ kind }) => kind === 'figure',
    );
    expect(charts.map(({ kind, quantity }) => quantity ?? kind)).toEqual([
      'scatter',
      'Lead of new, in points',
      'Lead of new, in loss',
    ]);
    // Logged as fractions, and drawn in the percent that the lead is given in.
    expect(charts[0]).toMatchObject({ xTitle: 'acc on val (%)', yTitle: 'acc on fog (%)' });
    expect(charts[0].series[0].points.every(({ x, y }) => x > 1 && y > 1)).toBe(true);
  });
});

/** The results table on real runs of seven methods, and on the corpus. docs/calibration.md has the figures that it prints. */
import { readdirSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import jStat from 'jstat';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { UNWATCHED } from '../../src/analyses/analysis';
import { RESULTS } from '../../src/analyses/results';
import { bucketsOf } from '../../src/buckets';
import { seededRandom } from '../bench/calibration/simulate';
import { cliJson } from '../support/cli';
import { makeRun, makeStudy } from '../support/runs';
import { sharedPath } from '../support/shared';

const text = gunzipSync(readFileSync(sharedPath('data/methods/fashion-methods.csv.gz'))).toString();
const records = Papa.parse<any>(text.trim(), { header: true, dynamicTyping: true }).data;
const KEYS = Object.keys(records[0]).filter((key) => key.endsWith('_acc'));
const OOD = KEYS.filter((key) => key.startsWith('ood'));
const DRAWS = 100;

const lastOf = (seeds, key) => seeds.map((seed) => seed.at(-1)[key]);

/** Welch's test, from jStat's own parts. */
function welch(a, b) {
  const [u, v] = [a, b].map((side) => jStat.variance(side, true) / side.length);
  const t = (jStat.mean(a) - jStat.mean(b)) / Math.sqrt(u + v);
  const df = (u + v) ** 2 / (u ** 2 / (a.length - 1) + v ** 2 / (b.length - 1));
  return { t, p: 2 * jStat.studentt.cdf(-Math.abs(t), df) };
}

function compare(methods: [string, any[][]][], at) {
  const runs = methods.flatMap(([method, seeds]) =>
    seeds.map((rows, seed) =>
      makeRun(
        `${method}-seed${seed}`,
        Object.fromEntries(KEYS.map((key) => [key, rows.map((row) => row[key])])),
        {
          steps: rows.map(({ step }) => step),
          hparams: { method, seed },
        },
      ),
    ),
  );
  const request = { study: makeStudy(runs), params: { at }, task: UNWATCHED };
  const results = RESULTS.compute(request);
  const [{ rows, columns, baseline }] = results.tables;
  expect(baseline?.name).toBe('baseline');
  const versus = (method, key) =>
    columns.find((each) => each.key === key)!.differences[rows.find(({ name }) => name === method)!.index]!;
  return { versus, findings: RESULTS.findings!(request) };
}

test('three seeds a method find more real differences than Welch, and placebos stay quiet', () => {
  const { uniform } = seededRandom('methods');
  const shuffled = (items) =>
    items
      .map((item) => [uniform(), item])
      .sort(([a], [b]) => a - b)
      .map(([, item]) => item);
  const found = { welch: 0, last: 0, end: 0 };
  for (const [schedule, own] of bucketsOf(records, (row) => row.schedule)) {
    const all = [...bucketsOf(own, (row) => row.method)].map(([method, rows]): [string, any[][]] => [
      method,
      [...bucketsOf(rows, (row) => row.seed).values()],
    ]);
    const hits = { welch: [], last: [], end: [] };
    const placebo = { last: [], end: [] };
    const warned = { last: [], end: [] };
    for (let draw = 0; draw < DRAWS; draw++) {
      const dealt = all.map(([method, seeds]): [string, any[][]] => [method, shuffled(seeds)]);
      const drawn = dealt.map(([method, seeds]): [string, any[][]] => [method, seeds.slice(0, 3)]);
      const base = dealt.find(([method]) => method === 'baseline')![1];
      // A difference is real when the other 13 seeds give |t| > 2.5 at the last checkpoint.
      const real = dealt.flatMap(([method, seeds]) =>
        OOD.map((key) => ({
          method,
          seeds,
          key,
          t: welch(lastOf(seeds.slice(3), key), lastOf(base.slice(3), key)).t,
        })).filter(({ t }) => Math.abs(t) > 2.5),
      );
      for (const { seeds, key, t } of real) {
        const plain = welch(lastOf(seeds.slice(0, 3), key), lastOf(base.slice(0, 3), key));
        hits.welch.push(plain.p < 0.05 && plain.t * t > 0);
      }
      // Each method takes its turn as the baseline, against more seeds of itself.
      const [name, seeds] = dealt[draw % dealt.length];
      const triples = ['baseline', 'placebo', 'second', 'third', 'fourth'].map(
        (label, at): [string, any[][]] => [label, seeds.slice(3 * at, 3 * at + 3)],
      );
      const others = drawn
        .filter(([method]) => method !== name)
        .map(([method, some]): [string, any[][]] => [`x${method}`, some]);
      for (const at of ['last', 'end']) {
        const { versus } = compare(drawn, at);
        for (const { method, key, t } of real)
          hits[at].push(versus(method, key).p! < 0.05 && versus(method, key).difference * t > 0);
        const beside = compare([...triples.slice(0, 2), ...others], at);
        placebo[at].push(...OOD.map((key) => beside.versus('placebo', key).p! < 0.05));
        warned[at].push(compare(triples, at).findings.length > 0);
      }
    }
    const share = (list) => list.filter(Boolean).length / list.length;
    const shown = (lists) =>
      Object.entries(lists)
        .map(([name, list]) => `${name} ${(100 * share(list)).toFixed(1)}%`)
        .join(', ');
    console.info(`${schedule}: found ${shown(hits)}; placebo ${shown(placebo)}; warned ${shown(warned)}`);
    for (const rule of Object.keys(found)) found[rule] += share(hits[rule]);
    for (const at of ['last', 'end']) {
      expect.soft(share(placebo[at])).toBeLessThanOrEqual(0.065);
      expect.soft(share(warned[at])).toBeLessThanOrEqual(0.05);
    }
  }
  expect.soft(found.last / found.welch).toBeGreaterThanOrEqual(1.4);
  expect.soft(found.end / found.welch).toBeGreaterThanOrEqual(2);
}, 600_000);

describe('the cases, with the results that their list gives', () => {
  test.each([
    ['late-gain', { sketch: 5.2, cartoon: -3.2 }, 100],
    ['crossing', { sketch: 2.3 }, 100],
    ['better-in-domain-too', { val: 1.8, sketch: 3.9, cartoon: -2.7 }, 1],
    ['three-epochs', {}, 100],
  ])('%s', async (name, expected, toPoints) => {
    const path = sharedPath('cases/compare', name);
    const { tables, findings } = await cliJson('compare', path);
    const claim = await cliJson('claim', path, '--better', 'mixup', '--than', 'baseline', '--on', 'sketch');
    const { cells } = tables[0].rows[1];
    for (const [set, points] of Object.entries(expected)) {
      expect(cells.find((cell) => cell.set === set).difference * toPoints).toBeCloseTo(points, 1);
      const lead = set === 'val' ? claim.inDomain : claim.sets.find(({ label }) => label === set).plain;
      expect(lead.difference).toBeCloseTo(points, 1);
    }
    expect(cells.map(({ basis, ci }) => [basis, ci.length])).toEqual(cells.map(() => ['seeds', 2]));
    expect(findings.map(({ code }) => code)).toEqual(['winner-depends-on-set']);
    expect(claim.verdict).toBe('contradicted');
  });

  test('a late gain is not averaged away', async () => {
    const { tables } = await cliJson('compare', sharedPath('cases/compare/late-gain'), '--at', 'end');
    // By hand: the gain on sketch is 5.2 points at the last epoch, and 4.0 over the last quarter.
    expect(tables[0].rows[1].cells[1].difference).toBeGreaterThan(0.044);
  });

  test('one run a side gives both differences, and settles neither', async () => {
    const { tables } = await cliJson('compare', sharedPath('cases/compare/one-run-each'));
    expect(tables[0].rows[1].cells).toMatchObject(
      [2.6 - 2.61, 5.93 - 5.84].map((value) => ({
        difference: expect.closeTo(value, 9),
        ci: null,
        outcome: 'unclear',
        basis: 'none',
      })),
    );
  });
});

test("DomainBed's table has the cells that DomainBed itself printed", async () => {
  const folder = sharedPath('corpus/domainbed/facebookresearch+DomainBed');
  const printed = readdirSync(folder, { recursive: true, encoding: 'utf8' }).find((name) =>
    name.endsWith('test_sweep_results.txt'),
  )!;
  const [row] = /^ERM .*/m.exec(readFileSync(`${folder}/${printed}`, 'utf8'))!;
  const [{ rows }] = (await cliJson('compare', folder)).tables;
  // DomainBed gives the population's standard deviation over the root of n.
  const cells = rows[0].cells.map(
    ({ mean, sd, n }) => `${(100 * mean).toFixed(1)} +/- ${((100 * sd * Math.sqrt(n - 1)) / n).toFixed(1)}`,
  );
  expect(cells).toEqual(row.match(/[\d.]+ \+\/- [\d.]+/g));
});

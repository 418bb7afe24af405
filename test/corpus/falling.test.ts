import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { bucketsOf } from '../../src/buckets';
import { factsOf } from '../../src/study/facts/runFacts';
import { makeRun, makeStudy } from '../support/runs';
import { sharedPath } from '../support/shared';

const { data, meta } = Papa.parse<any>(
  gunzipSync(readFileSync(sharedPath('data', 'methods/fashion-methods.csv.gz'))).toString(),
  { header: true, dynamicTyping: true, skipEmptyLines: true },
);
const KEYS = meta.fields!.filter((name) => name.endsWith('_acc'));
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

/** How far the mean curve of the other seeds ends below its best, both over a fifth of the checkpoints, in points. */
function trueFall(others, key) {
  const curve = others[0].map((_, at) => mean(others.map((rows) => rows[at][key])));
  const window = Math.floor(curve.length / 5);
  const means = curve.slice(window - 1).map((_, at) => mean(curve.slice(at, at + window)));
  return 100 * (Math.max(...means) - means.at(-1));
}

/** Each run is judged alone, from every `stride`th checkpoint. A real fall is of 3 points, and a steady set's under 1. */
function rates(stride) {
  const flags = { real: [], steady: [] };
  for (const method of bucketsOf<any, string>(data, (row) => row.schedule + row.method).values()) {
    const seeds = [...bucketsOf(method, (row) => row.seed).values()];
    for (const all of seeds) {
      const rows = all.filter((_, at) => (at + 1) % stride === 0);
      const columns = Object.fromEntries(KEYS.map((key) => [key, rows.map((row) => row[key])]));
      const [run] = makeStudy([makeRun('run', columns, { steps: rows.map(({ step }) => step) })]).runs;
      const flagged = factsOf(run).falls.sets.map(({ column }) => column.info.key);
      const others = seeds.filter((other) => other !== all);
      for (const key of KEYS.filter((name) => name.startsWith('ood'))) {
        const truth = trueFall(others, key);
        if (truth >= 3 || truth < 1)
          flags[truth >= 3 ? 'real' : 'steady'].push(Number(flagged.includes(key)));
      }
    }
  }
  const [caught, falseAlarms] = [mean(flags.real), mean(flags.steady)];
  console.info(
    `every ${stride}: caught ${caught.toFixed(3)} of ${flags.real.length}, flagged ${falseAlarms.toFixed(3)} of ${flags.steady.length}`,
  );
  return { caught, falseAlarms };
}

test('one run shows most real falls, and few steady sets are flagged at its end', () => {
  const { caught, falseAlarms } = rates(1);
  expect(caught).toBeGreaterThanOrEqual(0.55);
  expect(falseAlarms).toBeLessThanOrEqual(0.06);
});

test.each([2, 4])('fewer checkpoints bring no more false alarms: one in %i', (stride) => {
  expect(rates(stride).falseAlarms).toBeLessThanOrEqual(0.06);
});

import { describe, expect, it } from 'vitest';
import { UNWATCHED } from '../../../src/analyses/analysis';
import { checkClaim, checkSavedClaims } from '../../../src/analyses/claims/checkClaim';
import { StudyBuilder } from '../../../src/study/studyBuilder';
import { makeModel, makeRun, NOW, STUDY_FILE } from '../../support/runs';
import { simulate, simulatedRun, simulatedTable, studyOf } from '../simulated';

const SETS = { blur: 0, fog: 0, sketch: 0 };
const AHEAD = { blur: 0.04, fog: 0.04, sketch: 0.04 };
/** Both sides get the same noise, so that a difference is the simulated gain and no more. */
const seedsOf = (name, options = {}) =>
  [0, 1, 2, 3, 4].map((seed) => makeRun(`${name}-seed${seed}`, simulate(`noise${seed}`, SETS, options)));
const old = seedsOf('old');

const check = (runs, claim = {}, options?) =>
  checkClaim(studyOf(runs, options), { better: 'new', than: 'old', on: 'fog_acc', ...claim }, UNWATCHED);
const withGains = (gains, claim = {}) => check([...seedsOf('new', { gains }), ...old], claim);
/** Five seeds, with each simulated column converted. */
const converted = (name, gains, convert) =>
  [0, 1, 2, 3, 4].map((seed) =>
    makeRun(`${name}-seed${seed}`, convert(simulate(`${name}${seed}`, SETS, { gains }))),
  );
const eachColumn = (change) => (columns) =>
  Object.fromEntries(Object.entries<number[]>(columns).map(([key, values]) => [key, change(values, key)]));

describe('verdicts', () => {
  it('supports a gain on every set, and recovers its simulated size', () => {
    const result = withGains(AHEAD);
    expect(result).toMatchObject({ verdict: 'supported', findings: [] });
    expect(result.sets.map(({ label }) => label)).toEqual(['fog', 'blur', 'sketch']);
    for (const { difference, unit } of result.sets)
      expect([difference, unit]).toEqual([expect.closeTo(4), 'points']);
  });

  it('is contradicted by one set that goes the other way', () => {
    const result = withGains({ ...AHEAD, sketch: -0.04 });
    expect(result.summary).toMatch(/^Contradicted: .* ahead of .* on fog .* but behind on sketch \(−/);
    expect(result.findings).toMatchObject([
      { code: 'claim-contradicted', evidence: { keys: ['fog_acc', 'sketch_acc'] } },
    ]);
  });

  it('says what an unsupported claim lacks', () => {
    expect(withGains({ fog: 0.04 }).summary).toMatch(/^Unsupported: .*none of the 2 other sets/);
    expect(withGains({}).summary).toMatch(/^Unsupported: .*not clearly ahead/);
    const fogAlone = ({ val_acc, fog_acc }) => ({ val_acc, fog_acc });
    const alone = [...converted('new', AHEAD, fogAlone), ...converted('old', {}, fogAlone)];
    expect(check(alone).summary).toMatch(/^Unsupported: .*no other OOD set/);
    const lone = check([simulatedRun('new', SETS, { gains: AHEAD }), simulatedRun('old', SETS)]);
    expect(lone.summary).toMatch(/^Unsupported: .*one run a side can't settle it/);
  });

  it('is about the finished models, whatever came before', () => {
    const late = eachColumn((values, key) =>
      values.map((value, at) => (key === 'val_acc' ? value : value + (at < 70 ? -0.05 : 0.05))),
    );
    const runs = [...converted('new', {}, late), ...old];
    expect(check(runs).verdict).toBe('supported');
    expect(check(runs, { at: '40' }).verdict).toBe('contradicted');
  });

  it('gives no credit for training further along the same curve', () => {
    const result = check([
      ...seedsOf('new'),
      ...converted(
        'old',
        {},
        eachColumn((values) => values.slice(0, 30)),
      ),
    ]);
    expect(result.verdict).toBe('unsupported');
    // The simulated sets follow the in-domain score with a slope of 0.8.
    expect(result.sets[0]).toMatchObject({
      matched: false,
      slope: expect.closeTo(0.8, 0.5),
      outcome: 'unclear',
    });
  });

  it('counts a lower loss as better, in the unit of the loss', () => {
    const losses = (columns) => {
      const { val_acc, fog_acc, blur_acc } = eachColumn((values) => values.map((x) => 5 - 2 * x))(columns);
      return { val_loss: val_acc, fog_loss: fog_acc, blur_loss: blur_acc };
    };
    const result = check([...converted('new', AHEAD, losses), ...converted('old', {}, losses)], {
      on: 'fog',
    });
    expect([result.verdict, result.sets[0].unit]).toEqual(['supported', 'logged']);
    // The simulated gain is 2 × 0.04, and its standard error is 0.02 × √(2 / 5).
    expect(Math.abs(result.sets[0].difference! - 0.08)).toBeLessThan(3 * 0.02 * Math.sqrt(2 / 5));
  });

  it('measures rows of a table from the curve through the other models', () => {
    const model = (name, val_acc, gain) => {
      const score = 0.8 * val_acc - 0.1 + gain;
      return makeModel(name, { val_acc, blur_acc: score, fog_acc: score, sketch_acc: score });
    };
    const table = [...simulatedTable('m', SETS, 40), model('old', 0.8, 0)];
    const robust = check([...table, model('new', 0.7, 0.07)]);
    expect(robust.verdict).toBe('supported');
    expect(robust.sets[0].points().filter(({ side }) => side === 'others')).toHaveLength(40);
    expect(check([...table, model('new', 0.88, 0)]).verdict).toBe('unsupported');
  });
});

describe('names', () => {
  const seeds = (width, gains) =>
    [0, 1, 2].map((seed) =>
      simulatedRun(`mlp-${width}-seed${seed}`, SETS, { hparams: { width, seed }, gains }),
    );
  const runs = [...seeds(32, AHEAD), ...seeds(320, {})];

  it('takes a part of a name for the one group that it fits', () => {
    const result = check(runs, { better: 'mlp-32', than: 'MLP-320', on: 'sk*' });
    expect(result).toMatchObject({ verdict: 'supported', better: { runs: { length: 3 } } });
    expect(result.sets[0].key).toBe('sketch_acc');
  });

  it('takes the path of a run', () => {
    expect(check(runs, { better: '/logs/mlp-32-seed1/', than: 'mlp-320' }).better!.runs).toEqual([
      'mlp-32-seed1',
    ]);
  });

  it.each([
    [{ better: 'mlp-32-sede1' }, /No run or group is named "mlp-32-sede1". The nearest are "mlp-32-seed1"/],
    [{ better: 'seed1' }, /"seed1" matches 2 runs/],
    [{ better: 'mlp-320-seed0' }, /Both sides/],
    [{ on: 'fgo_acc' }, /No OOD set .* nearest are "fog_acc"/],
    [{ on: 'val_acc' }, /in-domain score, not an OOD set/],
  ])('explains %o', (claim, message) => {
    expect(check(runs, { better: 'mlp-32', than: 'mlp-320', ...claim })).toMatchObject({
      verdict: 'unresolved',
      summary: expect.stringMatching(message),
      findings: [{ code: 'claim-unresolved' }],
    });
  });
});

it('rechecks a saved claim only when its runs change', () => {
  const builder = new StudyBuilder({ inDomain: ['val_acc'], ood: ['blur_acc', 'fog_acc', 'sketch_acc'] });
  const files = [
    { path: STUDY_FILE, text: 'version: 1\nclaims:\n  - { better: new, than: old, on: fog }\n' },
  ];
  const saved = (runs) => checkSavedClaims(builder.build(runs, files, NOW), UNWATCHED);
  const young = simulatedRun('new', SETS, { checkpoints: 2, modifiedAt: NOW });
  const first = saved([young, ...old]);
  expect(first[0].findings).toMatchObject([{ code: 'claim-unchecked', provisional: true }]);
  expect(saved([young, ...old, makeRun('bystander', { train_loss: [2, 1] })])[0].sets).toBe(first[0].sets);
  expect(saved([...seedsOf('new', { gains: AHEAD }), ...old])).toMatchObject([
    { verdict: 'supported', savedIn: STUDY_FILE, findings: [] },
  ]);
});

it("finds a saved claim's runs under a nearer study file, at a Windows path", () => {
  const runs = [...seedsOf('new', { gains: AHEAD }), ...old].map((run) => ({
    ...run,
    folder: `C:/logs/sub/${run.id}`,
  }));
  const files = [
    { path: 'C:\\logs\\ood-lens.yaml', text: 'claims: [{ better: new, than: old, on: fog_acc }]' },
    { path: 'C:\\logs\\sub\\ood-lens.yaml', text: 'version: 1' },
  ];
  const claims = checkSavedClaims(new StudyBuilder().build(runs, files, NOW), UNWATCHED);
  expect(claims).toMatchObject([{ verdict: 'supported' }]);
});

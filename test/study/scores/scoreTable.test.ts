import { describe, expect, it } from 'vitest';
import { copiedSets, distinctRuns } from '../../../src/study/scores/copies';
import { finalStep } from '../../../src/study/scores/scoredSeries';
import { checkpointTable, modelTable, readingNotes } from '../../../src/study/scores/scoreTable';
import { makeModel, makeRun, makeStudy } from '../../support/runs';

const ROLES = { inDomain: ['val_acc'], ood: ['a_acc', 'b_acc'] };
const runsOf = (...runs) => makeStudy(runs, ROLES).runs;
const rounded = ({ values }) => [...values].map((value) => Number(value.toFixed(6)));
const finalOf = (run) => {
  const table = modelTable(runsOf(run));
  return [finalStep(table.runs[0]), ...[table.inDomain!, ...table.sets.values()].flatMap(rounded)];
};

describe('the final checkpoint', () => {
  const steps = Array.from({ length: 27 }, (_, at) => 50 * at);
  /** The score is the step over 10,000, so that it shows where it was taken. */
  const every = (interval, filler: number | null = null) =>
    steps.map((step) => (step % interval === 0 ? 0.1 + step / 1e4 : filler));

  it('is the last step that both kinds of score share', () => {
    expect(finalOf(makeRun('r', { val_acc: every(100), a_acc: every(250) }, { steps }))).toEqual([
      1000, 0.2, 0.2,
    ]);
  });

  it.each([-1, 0, NaN])('is not a step at which %d stands for a score', (filler) => {
    const run = makeRun('r', { val_acc: every(50), a_acc: every(200, filler) }, { steps });
    expect(finalOf(run)).toEqual([1200, 0.22, 0.22]);
  });

  it('is a slightly earlier one that has every set', () => {
    const run = makeRun('r', { val_acc: every(50), a_acc: every(50), b_acc: every(250) }, { steps });
    expect(finalOf(run)).toEqual([1250, 0.225, 0.225, 0.225]);
  });

  it('is not the untrained model, though only step 0 is shared', () => {
    const run = makeRun(
      'r',
      { val_acc: [0.1, 0.7, null, 0.8, null], a_acc: [0.1, null, 0.5, null, 0.6] },
      { steps: [0, 50, 51, 100, 101] },
    );
    expect(finalOf(run)).toEqual([100, 0.8, 0.6]);
  });

  it('of a run that diverged has no scores', () => {
    expect(finalOf(makeRun('r', { val_acc: [0.7, 0.8, NaN], a_acc: [0.5, 0.6, NaN] }))).toEqual([
      3,
      NaN,
      NaN,
    ]);
  });
});

describe('a table of models', () => {
  const tableOf = (...rows) =>
    modelTable(runsOf(...rows.map(([val_acc, a_acc], at) => makeModel(`m${at}`, { val_acc, a_acc }))));

  it('brings a row in fractions to percent, and says so', () => {
    const table = tableOf([80, 40], [0.7, 0.005], [75, 30]);
    expect([rounded(table.inDomain!), rounded(table.sets.get('a_acc')!)]).toEqual([
      [80, 70, 75],
      [40, 0.5, 30],
    ]);
    expect(readingNotes([table])).toEqual([expect.stringContaining('percent')]);
  });

  it('leaves a failed model, and a very poor percentage, as they are', () => {
    const table = tableOf([80, 25], [84, 40], [76, 0.3], [0.1, 0.1]);
    expect([rounded(table.inDomain!), rounded(table.sets.get('a_acc')!)]).toEqual([
      [80, 84, 76, 0.1],
      [25, 40, 0.3, 0.1],
    ]);
    expect(readingNotes([table])).toEqual([]);
  });

  it('leaves a lone score on a hard set as it is', () => {
    const rows = [{ val_acc: 80, a_acc: 25 }, { val_acc: 84, a_acc: 40 }, { a_acc: 0.48 }];
    const table = modelTable(runsOf(...rows.map((scores, at) => makeModel(`m${at}`, scores))));
    expect(rounded(table.sets.get('a_acc')!)).toEqual([25, 40, 0.48]);
  });

  it('raises one cell in fractions among like models, but only mentions it in the weakest', () => {
    const rest = [70, 72, 74, 76, 78].map((score) => [score, score - 30]);
    const [ordinary, weakest] = [75, 60].map((score) => tableOf([score, 0.45], ...rest));
    expect([ordinary, weakest].map(({ sets }) => rounded(sets.get('a_acc')!)[0])).toEqual([45, 0.45]);
    expect(readingNotes([weakest])).toEqual([expect.stringContaining('If it is a fraction')]);
  });

  it('takes -1 for no score', () => {
    const table = tableOf([0.8, 0.4], [0.7, -1]);
    expect(table.sets.get('a_acc')).toMatchObject({ values: Float64Array.of(0.4, NaN), fullScale: 1 });
  });
});

describe('a run that crosses 1', () => {
  const columnOf = (val_acc) =>
    rounded(checkpointTable(runsOf(makeRun('r', { val_acc, a_acc: val_acc }))[0]).sets.get('a_acc')!);

  it('by changing its unit is read in percent throughout', () => {
    expect(columnOf([0.5, 0.6, 0.65, 68, 70])).toEqual([50, 60, 65, 68, 70]);
  });

  it.each([[[0.1, 0.4, 0.9, 3, 20]], [[60, 80, 85, 1, 1, 1]]])(
    'by learning or collapsing stays: %j',
    (values) => {
      expect(columnOf(values)).toEqual(values);
    },
  );
});

describe('exact copies', () => {
  const curve = (start) => Array.from({ length: 10 }, (_, at) => start + at / 100);

  it('of a set are named after the first key', () => {
    const [run] = runsOf(makeRun('r', { val_acc: curve(0.7), b_acc: curve(0.4), a_acc: curve(0.4) }));
    expect([...copiedSets(checkpointTable(run))]).toEqual([['b_acc', 'a_acc']]);
  });

  it('of a run count once, but two models that merely score alike do not', () => {
    const runs = runsOf(
      ...[0.4, 0.5, 0.4].map((start, seed) =>
        makeRun(`seed${seed}`, { val_acc: curve(0.7), a_acc: curve(start) }),
      ),
    );
    expect(distinctRuns(runs)).toEqual({ runs: runs.slice(0, 2), copies: new Map([[runs[2], runs[0]]]) });
    const twins = runsOf(...['a', 'b'].map((id) => makeModel(id, { val_acc: 0.9, a_acc: 0.5 })));
    expect(distinctRuns(twins).runs).toHaveLength(2);
  });
});

it('averages a family at the steps that all its members have', () => {
  const [logged] = runsOf(makeRun('r', { val_acc: [0.7, 0.8], a_acc: [0.2, 0.3], b_acc: [null, 0.5] }));
  const members = logged.comparison.ood;
  const family = { ...members[0], key: 'both', members, isAveraged: true as const };
  const run = { ...logged, comparison: { ...logged.comparison, ood: [family] } };
  expect(rounded(checkpointTable(run).sets.get('both')!)).toEqual([NaN, 0.4]);
  expect(rounded(modelTable([run]).sets.get('both')!)).toEqual([0.4]);
});

it.each([
  [{ val_score: 8.1, chat_score: 6.4 }, null],
  [{ val_score: 81, chat_score: 6.4 }, 100],
  [{ val_score: 0.81, chat_score: 0.64 }, 1],
  [{ val_acc: 8.1, chat_acc: 6.4 }, 100],
  [{ val_acc: 76, imagenet_a: 6.4 }, 100],
])("a judge's rating is no percentage: %j has the full scale %s", (scores, fullScale) => {
  const { sets } = modelTable(makeStudy([makeModel('m', scores)]).runs);
  expect([...sets.values()]).toMatchObject([{ fullScale }]);
});

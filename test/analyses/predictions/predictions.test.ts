import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { cli, cliJson, folderWith } from '../../support/cli';

const EXAMPLE = fileURLToPath(
  new URL('../../../media/example/cross-domain/photo-128-seed0', import.meta.url),
);
const close = (values) => values.map((value) => expect.closeTo(value, 12));
const csv = (labels, predictions) =>
  `label,prediction\n${[...labels].map((label, at) => `${label},${predictions[at]}\n`).join('')}`;
const analyse = (files) => cliJson('predictions', folderWith(files));

describe('against scikit-learn 1.9.1', () => {
  test('with a class that is only predicted, and one that never is', async () => {
    const [set] = (await analyse({ 'predictions.csv': csv('aaaaaabbbcce', 'aaaabdbbadca') })).runs[0].sets;
    // accuracy_score, recall_score(average="macro") and balanced_accuracy_score
    expect([set.accuracy, set.macroRecall, set.balancedAccuracy]).toEqual(
      close([0.5833333333333334, 0.36666666666666664, 0.4583333333333333]),
    );
    // precision_recall_fscore_support
    expect(
      ['precision', 'recall', 'f1', 'support'].map((figure) => set.classes.map((each) => each[figure])),
    ).toEqual([
      close([2 / 3, 2 / 3, 1, 0, 0]),
      close([2 / 3, 2 / 3, 0.5, 0, 0]),
      close([2 / 3, 2 / 3, 2 / 3, 0, 0]),
      [6, 3, 2, 0, 1],
    ]);
    // scipy.stats.binomtest(7, 12).proportion_ci(method="wilson")
    expect(set.accuracyCi).toEqual(close([0.31951131254954973, 0.8067396863412435]));
  });

  test("on the probe's files in the example", async () => {
    const { runs, findings } = await cliJson('predictions', EXAMPLE);
    const [photo, outline] = runs[0].sets;
    expect([photo.role, outline.role, findings]).toEqual(['in-domain', 'ood', []]);
    // recall_score, and pandas for the calibration error (pd.cut into 15 bins) and for ATC
    expect([outline.macroRecall, outline.classes[1].recall, outline.calibrationError, outline.atc]).toEqual(
      close([0.31896320844682885, 0.0707070707070707, 0.367079077, 0.582]),
    );
    expect(runs[0].notes).toEqual([
      expect.stringContaining('gives 58% for outline, where the labels give 30%'),
    ]);
  });
});

test('gives the calibration error that a calibrated model would show by chance', async () => {
  const rows = (n, confidence) => `a,a,${confidence}\n`.repeat(n);
  const file = `label,pred,conf\n${rows(7, 0.55)}${rows(20, 0.75)}${rows(3000, 0.9)}${rows(5, 1)}`;
  const [set] = (await analyse({ 'predictions.csv': file })).runs[0].sets;
  // SciPy: the sum of binom(n, p).pmf(k) * abs(k - n * p), over k and the bins, / 3032
  expect(set.calibrationFloor).toBeCloseTo(0.005169866397600056, 9);
});

describe('classes in another order', () => {
  const findingsOn = async (predictions) => {
    const labels = [0, 1, 2].map((label) => String(label).repeat(20)).join('');
    const rows = predictions.map((counts) => counts.map((n, at) => String(at).repeat(n)).join(''));
    return (await analyse({ 'predictions_mnli.csv': csv(labels, rows.join('')) })).findings;
  };

  test('are named, with the accuracy that the right order would give', async () => {
    // By hand: (16 + 15 + 17) / 60, and (2 + 15 + 1) / 60
    expect(
      await findingsOn([
        [2, 2, 16],
        [3, 15, 2],
        [17, 2, 1],
      ]),
    ).toMatchObject([
      {
        code: 'label-mismatch',
        message: expect.stringContaining(
          '"0" as "2" and "2" as "0". Matched so, it would get 80% right, not 30%',
        ),
      },
    ]);
  });

  test.each([
    [
      'is right',
      [
        [16, 2, 2],
        [3, 15, 2],
        [1, 2, 17],
      ],
    ],
    [
      'guesses',
      [
        [6, 6, 8],
        [6, 8, 6],
        [8, 6, 6],
      ],
    ],
    [
      'always names one class',
      [
        [0, 0, 20],
        [0, 0, 20],
        [0, 0, 20],
      ],
    ],
    [
      'confuses two classes',
      [
        [9, 11, 0],
        [11, 9, 0],
        [0, 0, 20],
      ],
    ],
  ])('are not seen in a model that %s', async (_, predictions) => {
    expect(await findingsOn(predictions)).toEqual([]);
  });
});

test('says where two classes may have become one, in a file that is not UTF-8', async () => {
  const file = Buffer.from(csv('aaé', 'abè'), 'latin1');
  const { stderr } = await cli('predictions', folderWith({ 'predictions.csv': file }));
  expect(stderr).toMatch(/predictions.csv.*Line 4 is not UTF-8/);
});

describe('ATC', () => {
  const source = (confidences) =>
    `label,pred,conf\n${confidences.map((value, at) => `${at === 0 ? 'b' : 'a'},a,${value}\n`).join('')}`;
  const target = 'pred,conf\na,0.6\na,0.65\na,0.7\na,0.9\na,0.55\n';

  test('estimates a set with no labels', async () => {
    // One error in four puts the threshold at the second lowest confidence, which two of the five reach.
    const { runs } = await analyse({
      'preds_val.csv': source([0.6, 0.7, 0.8, 0.9]),
      'preds_wild.csv': target,
    });
    expect(runs[0].sets[1]).toMatchObject({ accuracy: null, atc: 0.4, reason: 'The set has no labels.' });
    expect(runs[0].summary).toContain('ATC estimates 40% on wild');
  });

  test.each([
    ['preds_val.csv', [1, 1, 1, 1], 'too many confidences on val are equal'],
    ['preds_val_step5.csv', [0.6, 0.7, 0.8, 0.9], 'from the same checkpoint'],
  ])('declines beside %s with %j', async (name, confidences, reason) => {
    const { runs } = await analyse({ [name]: source(confidences), 'preds_wild.csv': target });
    expect(runs[0].sets[1]).toMatchObject({ atc: null, reason: expect.stringContaining(reason) });
  });
});

describe('findings', () => {
  const BALANCED = csv('abc'.repeat(20), 'abc'.repeat(20));
  const findingsOn = async (name, text) =>
    (await analyse({ 'preds_val.csv': BALANCED, [name]: text })).findings;

  test('warns when large classes carry the accuracy', async () => {
    expect(await findingsOn('confusion_fog.csv', ',a,b\na,900,0\nb,80,20\n')).toMatchObject([
      {
        code: 'imbalance-flatters',
        severity: 'warning',
        message: expect.stringMatching(/92.0%.*60.0%.*90%/),
      },
    ]);
  });

  test.each([
    ['imbalance that does no harm', ',a,b\na,810,90\nb,10,90\n'],
    ['a gap that two examples make', ',a,b\na,95,5\nb,1,1\n'],
    ['a model that has collapsed', ',a,b,c\na,50,0,0\nb,50,0,0\nc,50,0,0\n'],
    ['a set with fewer classes', ',a,b,c\na,30,5,15\nb,5,30,15\n'],
  ])('is silent on %s', async (_case, matrix) =>
    expect(await findingsOn('confusion_fog.csv', matrix)).toEqual([]),
  );

  test.each([
    [csv('abab', '0101'), 'labels ("a" and "b") and the predictions ("0" and "1") share no class'],
    [csv('aann', 'aabc'), 'never predicts ("n"), and 50% get a class that is no label there ("b" and "c")'],
    [csv('aazz', 'aaaa'), 'never predicts ("z") and that val does not have'],
  ])('names mismatched label sets', async (text, message) => {
    expect(await findingsOn('preds_fog.csv', text)).toMatchObject([
      { code: 'label-mismatch', message: expect.stringContaining(message) },
    ]);
  });

  test('a model that is wrong on all of a one-class set scores 0', async () => {
    const { runs, findings } = await analyse({
      'preds_val.csv': BALANCED,
      'preds_fog.csv': csv('aaaa', 'bbcb'),
    });
    expect([runs[0].sets[1].accuracy, findings]).toEqual([0, []]);
  });
});

test('notes predictions that the log contradicts, and prints the classes', async () => {
  const folder = folderWith({
    'metrics.csv': 'step,val_acc\n1,50\n2,90\n',
    'predictions/val/step-2.csv': csv('ab', 'aa'),
  });
  const { stdout } = await cli('predictions', folder, '--classes');
  expect(stdout).toContain('give 50.0%, but the log has 90.0%');
  expect(stdout).toMatch(/^a +1 +100.0% +50.0% +66.7%$/m);
});

test('says what to add when there are none', async () => {
  const { code, stderr } = await cli('predictions', folderWith({ 'metrics.csv': 'step,val_acc\n1,0.5\n' }));
  expect([code, stderr]).toEqual([2, expect.stringContaining('predictions_<set>.csv')]);
});

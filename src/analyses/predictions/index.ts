import { bucketsOf } from '../../buckets';
import type { Estimate } from '../../page/report';
import { need } from '../../study/examples';
import { partition } from '../../study/partition';
import type { Study, StudyRun } from '../../study/study';
import { percent } from '../../text/numbers';
import { count, sentences } from '../../text/phrases';
import type { Analysis, Request } from '../analysis';
import { backedBy, MOST_FILES, type Finding } from '../finding';
import { NO_PREDICTIONS, predictionsCard, presentPredictions, type PredictionsParams } from './present';
import { latestPredictions, setsOf, type SetPredictions } from './scores';
import { blanksText, notesOn, summaryOf } from './wording';

type Case = SetPredictions & { run: StudyRun };

/** One finding of each kind for a set, however many runs share it. */
function findingsOn(study: Study, all: StudyRun[]): Finding[] {
  const cases = all.flatMap((run) => setsOf(run).map((set) => ({ ...set, run })));
  const bySet = (
    some: Case[],
    describe: (cases: Case[], where: string) => Omit<Finding, 'provisional' | 'evidence'>,
  ): Finding[] =>
    [...bucketsOf(some, ({ set }) => set)].map(([set, own]) => {
      const runs = own.map(({ run }) => run);
      const { id } = runs[0];
      const groups = partition(study, ['group'], runs).map(({ name }) => name);
      const files = own.slice(0, MOST_FILES).map(({ file }) => file);
      return {
        ...describe(own, own.length > 1 ? `${id}, and likewise ${count(own.length - 1, 'other run')}` : id),
        ...backedBy(runs, 'predictions', { groups, files, selection: { run: id, set } }),
      };
    });
  const gapOf = ({ accuracy, balancedAccuracy }: Case): number => Number(accuracy) - Number(balancedAccuracy);
  const mismatched = cases.filter(({ mismatch }) => mismatch);
  const flattered = cases.filter(
    ({ imbalanceFlatters, mismatch, role }) => imbalanceFlatters && !mismatch && role !== 'train',
  );
  flattered.sort((a, b) => gapOf(b) - gapOf(a));
  return [
    ...bySet(mismatched, ([{ mismatch }], where) => ({
      code: 'label-mismatch',
      severity: 'warning',
      message: `${mismatch?.slice(0, -1)} (${where}).`,
      nextStep:
        "Map the model's classes to the set's labels before you write the predictions and the scores.",
    })),
    ...bySet(flattered, ([{ set, accuracy, balancedAccuracy, majority, run }, ...others], where) => ({
      code: 'imbalance-flatters',
      // A project with no OOD set claims nothing about robustness.
      severity: [{ run }, ...others].some((each) => each.run.comparison.ood.length > 0) ? 'warning' : 'info',
      message: `Class imbalance flatters accuracy on ${set}: it is ${percent(accuracy, 1)}, but the mean recall of its classes is ${percent(balancedAccuracy, 1)}, and the largest holds ${percent(majority)} of the examples (${where}).`,
      nextStep: 'Report macro recall beside accuracy, and look at the classes with the lowest recall.',
    })),
  ];
}

function estimatesOf({ id }: StudyRun, scores: SetPredictions): Estimate[] {
  const common = { analysis: 'predictions', group: id, set: scores.set, n: scores.labelled };
  const note = sentences(blanksText(scores), scores.mismatch ?? scores.reason) || undefined;
  return [
    { ...common, statistic: 'accuracy', estimate: scores.accuracy, ci: scores.accuracyCi, note },
    { ...common, statistic: 'balanced_accuracy', estimate: scores.balancedAccuracy },
    { ...common, statistic: 'calibration_error', estimate: scores.calibrationError },
    { ...common, statistic: 'atc', estimate: scores.atc, n: scores.examples },
    ...scores.classes.flatMap(({ name: item, recall, support: n }) =>
      n > 0 ? { ...common, item, statistic: 'recall', estimate: recall, n } : [],
    ),
  ];
}

/** The runs that have predictions. */
function scoredRuns({ study, task }: Request<object>): StudyRun[] {
  const all = study.runs.filter(({ log }) => log.examples);
  need(all.flatMap(latestPredictions));
  return all.filter((run, done) => {
    task.progress('Scoring predictions', done, all.length);
    return setsOf(run).length > 0;
  });
}

export const PREDICTIONS: Analysis<PredictionsParams, StudyRun[]> = {
  id: 'predictions',
  tab: 'Shifts',
  title: 'Classes',
  question: 'Which classes fail?',
  command: {
    name: 'predictions',
    description: 'score per-example predictions: macro recall, calibration, and estimates without labels',
    flags: [{ usage: '--classes', description: 'print the classes of every run and set' }],
  },
  compute: scoredRuns,
  refusal: (runs) => (runs.length === 0 ? NO_PREDICTIONS : null),
  findings: (request) => findingsOn(request.study, scoredRuns(request)),
  card: (runs, request) => predictionsCard(runs, request),
  present: (runs, request) => presentPredictions(runs, request),
  json: (runs, { study }) => ({
    runs: runs.map((run) => ({
      ...{ run: run.id, summary: summaryOf(run), notes: notesOn(run), provisional: run.growing },
      sets: setsOf(run).map((set) => ({ ...set, tally: undefined })),
    })),
    findings: findingsOn(study, runs),
  }),
  estimates: (runs) => runs.flatMap((run) => setsOf(run).flatMap((set) => estimatesOf(run, set))),
  method: () =>
    'From saved predictions, balanced accuracy is the mean recall over the classes that occur as labels. A blank prediction counts as wrong. Accuracy has Wilson’s 95% interval, and calibration error uses 15 bins of equal width. ATC (Garg et al., 2022) is the accuracy expected from the confidences alone.',
};

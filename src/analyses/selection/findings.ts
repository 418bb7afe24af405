import { bucketsOf } from '../../buckets';
import { statedKey } from '../../study/facts/keptCheckpoint';
import { factsOf } from '../../study/facts/runFacts';
import { partition } from '../../study/partition';
import { signOf } from '../../study/scores/columns';
import { hasTestSplit } from '../../study/setLabels';
import type { KeyInfo, Study, StudyRun } from '../../study/study';
import { count } from '../../text/phrases';
import { backedBy, type Finding } from '../finding';
import { amountOf, candidatesOf, scorePicks, testSetsOf } from '../shared/candidates';
import { BEST_IN_DOMAIN, keptRow } from './rules';

/** A run whose checkpoint was picked on a set that it also reports. */
interface Leak {
  run: StudyRun;
  by: KeyInfo;
  reported: KeyInfo;
  source: string;
}

/** A project with no OOD set gets no finding about its runs, though its page still says what happened. */
export function selectionFindings(study: Study): Finding[] {
  const runs = study.runs.filter(({ comparison }) => comparison.ood.length > 0);
  const leaks = bucketsOf(runs.flatMap(leaksIn), ({ by }) => by.key);
  return [
    ...[...leaks.values()].map((some) => selectionOnTest(study, some)),
    ...unresolvedStatements(study),
    ...divergedRuns(study, runs),
  ];
}

function about(study: Study, runs: StudyRun[], keys: string[]): Pick<Finding, 'provisional' | 'evidence'> {
  const groups = partition(study, ['group'], runs).map(({ name }) => name);
  return backedBy(runs, 'selection', { groups, keys, selection: { group: groups[0] } });
}

function divergedRuns(study: Study, all: readonly StudyRun[]): Finding[] {
  const runs = all.filter((run) => factsOf(run).divergence);
  const facts = runs.length > 0 ? factsOf(runs[0]) : null;
  if (!facts?.divergence) return [];
  const { step, sign } = facts.divergence;
  const others = runs.length > 1 ? `, as did ${count(runs.length - 1, 'other run')}` : '';
  return [
    {
      code: 'run-diverged',
      severity: 'info',
      message: `${runs[0].id} diverged at ${facts.stepName} ${step} (${sign})${others}.`,
      nextStep: 'Keep an earlier checkpoint, and leave the later ones out with --to-step.',
      ...about(study, runs, []),
    },
  ];
}

function leaksIn(run: StudyRun): Leak[] {
  const kept = run.checkpoints > 1 ? factsOf(run).kept : null;
  const by = kept?.by;
  if (!kept || by?.role !== 'ood') return [];
  const { ood } = run.comparison;
  const reported = ood.find(({ key }) => key === by.key) ?? ood.find(({ set }) => set === by.set);
  // Picking on `ood_val` and reporting `ood_test` is what such a split is for.
  return reported && !hasTestSplit(run, by.set) ? [{ run, by, reported, source: kept.source }] : [];
}

/** How the kept checkpoints compare with the best in-domain ones, on the set that picked them. */
function gainText(all: readonly StudyRun[], reported: KeyInfo): string {
  const runs = all
    .flatMap((run) => candidatesOf(run) ?? [])
    .filter((run) => run.inDomain && keptRow(run) !== undefined);
  const set = testSetsOf(runs).find(({ info }) => info.key === reported.key);
  if (!set) return '';
  const [kept, honest] = [keptRow, BEST_IN_DOMAIN.pick].map((pick) => scorePicks(set, runs.map(pick)));
  const gain = signOf(reported) * ((kept.mean ?? NaN) - (honest.mean ?? NaN));
  return gain > 0 && kept.seeds === honest.seeds
    ? `: it is ${amountOf(gain, set.toPoints)} better than at the best in-domain one`
    : '';
}

function selectionOnTest(study: Study, leaks: readonly Leak[]): Finding {
  const [{ by, reported, source }] = leaks;
  const runs = leaks.map(({ run }) => run);
  const where = runs.length === 1 ? runs[0].id : count(runs.length, 'run');
  const set = reported.set || reported.key;
  return {
    code: 'selection-on-test',
    severity: 'warning',
    message: `${by.key} picked the checkpoint of ${where}, so ${set} is not held out${gainText(runs, reported)}.`,
    nextStep: `Pick by an in-domain validation score, or call ${set} a validation set and report other OOD sets. The pick is stated by ${source}.`,
    ...about(study, runs, [by.key, reported.key]),
  };
}

/** A misspelt `picked-by` would otherwise pass for a clean bill of health. */
function unresolvedStatements(study: Study): Finding[] {
  return study.studyFiles.flatMap(({ path, content }): Finding[] => {
    const name = content.selection?.['picked-by'];
    if (name === undefined) return [];
    const runs = (study.whole ?? study).runs.filter(({ studyFile }) => studyFile?.path === path);
    if (runs.length === 0 || runs.some((run) => statedKey(run, name))) return [];
    return [
      {
        code: 'selection-unresolved',
        severity: 'warning',
        message: `ood-lens.yaml says that ${name} picked the checkpoint, but that names no single key or set in ${count(runs.length, 'run')}.`,
        nextStep: 'Set selection.picked-by to one key, as it is logged.',
        ...backedBy(runs, 'selection', { files: [path] }),
      },
    ];
  });
}

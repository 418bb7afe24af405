/** Gives each run the files that lie beside its logs: its examples, and its saved checkpoints. */

import { bucketsOf } from '../../buckets';
import { memo } from '../../memo';
import { evaluationOf, modelsAndSets } from '../../reading/guess/sameRun';
import { homeOf } from '../../reading/guess/trainingFiles';
import { meanScore, type ExampleSet } from '../examples';
import { followedBy } from '../names';
import { parentOf } from '../paths';
import { isTable, type Log } from '../rows';
import type { KeyHint, SavedCheckpoint } from '../run';
import { firstStep, packSeries } from '../seriesTable';
import { compareText, hasSteps, hasValues, joined, type Draft } from './draft';

function meansOf({ examples, tally }: ExampleSet): [metric: string, mean: number][] {
  if (!tally) return [...(examples?.scores ?? [])].map(([metric, scores]) => [metric, meanScore(scores)]);
  const { labels, predicted, counts } = tally.confusion;
  const total = (some: Float64Array): number => some.reduce((sum, count) => sum + count, 0);
  const right = counts.filter((_, cell) => labels[cell] === predicted[cell]);
  return counts.length > 0 ? [['accuracy', total(right) / total(counts)]] : [];
}

/** Its scores are the means of its examples. */
function runOfExamples(drafts: readonly Draft[]): Draft {
  const examples = drafts.flatMap((draft) => draft.examples ?? []);
  const areStepped = examples.every(({ step }) => step !== null);
  const scores = new Map<string, Map<number, number>>();
  const keys = new Map<string, KeyHint>();
  const order = ({ step }: ExampleSet): number => step ?? Number.MAX_VALUE;
  for (const each of examples.toSorted((a, b) => order(a) - order(b)))
    for (const [metric, mean] of meansOf(each)) {
      const key = `${each.set}/${metric}`;
      keys.set(key, { set: each.set, metric });
      scores.set(key, (scores.get(key) ?? new Map()).set(areStepped ? each.step : 0, mean));
    }
  const series = new Map(
    [...scores].map(([key, by]) => [key, { steps: [...by.keys()], values: [...by.values()] }]),
  );
  const sets = new Map(
    examples.map(({ set, tally, examples: all }) => [set, { size: tally?.examples ?? all?.lines.length }]),
  );
  return {
    ...joined([...drafts, drafts[0]], packSeries(series)),
    format: examples[0].holdsClasses ? 'predictions' : drafts[0].format,
    stepName: areStepped ? 'step' : null,
    hints: { keys, sets },
    examples,
  };
}

const runsOfExamples = memo(
  (drafts: readonly Draft[]): Draft[] => {
    const fields = modelsAndSets(drafts.map(({ examples }) => examples?.[0].set ?? ''));
    const named = fields?.map(({ model, set }, at) => ({
      ...drafts[at],
      ...followedBy({ name: model }, drafts[at]),
      examples: drafts[at].examples?.map((each) => ({ ...each, set })),
    }));
    return [...bucketsOf(named ?? drafts, ({ name }) => name).values()].map(runOfExamples).filter(hasValues);
  },
  (drafts) => ({ owner: drafts[0], inputs: drafts }),
);

/** A file of examples, with the run that it belongs to, and the step of the evaluation that left it. */
interface Owned {
  draft: Draft;
  owner?: Draft;
  step?: number;
}

const withExamples = memo(
  (run: Draft, own: readonly Owned[]): Draft => ({
    ...run,
    files: [...run.files, ...own.map(({ draft }) => draft.files[0])],
    examples: (run.examples ?? []).concat(
      own.flatMap(({ draft: { examples = [] }, step }) =>
        step === undefined ? examples : examples.map((each) => ({ ...each, step })),
      ),
    ),
  }),
  (run, own) => ({ owner: run, inputs: own.map(({ draft }) => draft) }),
);

/**
 * Examples go to the run of their evaluation, or else to their folder's only run, or to the one that the folder
 * stands for. The others are runs of their own, and their files are `unread` until they have been read for that.
 */
export function attachExamples(
  runs: readonly Draft[],
  examples: readonly Draft[],
  draftsByFile: ReadonlyMap<string, readonly Draft[]>,
): { runs: readonly Draft[]; ownerless: Draft[]; unread: string[] } {
  if (examples.length === 0) return { runs, ownerless: [], unread: [] };
  const logs = runs.flatMap((run) => (run.rows ? [] : run.files.map((file) => ({ run, file }))));
  const byEvaluation = new Map(logs.map((log) => [evaluationOf(log.file), log]));
  const byFolder = bucketsOf(logs, ({ run }) => run.folder);
  const byLogFolder = bucketsOf(logs, ({ file }) => parentOf(file));
  const ownerOf = (draft: Draft): Owned => {
    const { folder, name, resultsFile } = draft;
    const log = resultsFile === undefined ? undefined : byEvaluation.get(evaluationOf(resultsFile));
    const results = log && draftsByFile.get(log.file)?.[0];
    if (results)
      return { draft, owner: log.run, step: hasSteps(results) ? firstStep(results.series) : undefined };
    const near = [...new Set((byFolder.get(folder) ?? byLogFolder.get(folder))?.map(({ run }) => run))];
    const owners = near.length === 1 && !name ? near : near.filter((run) => run.name === name);
    return {
      draft,
      owner: owners.length === 1 ? owners[0] : owners.find(({ restart }) => restart === owners.length),
    };
  };
  const owned = bucketsOf(
    examples.toSorted((a, b) => compareText(a.files[0], b.files[0])).map(ownerOf),
    ({ owner }) => owner,
  );
  const others = owned.get(undefined)?.map(({ draft }) => draft) ?? [];
  return {
    runs: runs.map((run) => (owned.has(run) ? withExamples(run, owned.get(run) ?? []) : run)),
    ownerless: [...bucketsOf(others, ({ folder, name }) => `${folder}\0${name}`).values()].flatMap((own) =>
      runsOfExamples(own),
    ),
    unread: others.flatMap(({ files, examples }) => (examples?.[0].isUnread ? files[0] : [])),
  };
}

const withSaved = memo(
  (run: Log, saved: SavedCheckpoint[]): Log => ({ ...run, saved }),
  (run, saved) => ({ owner: run, inputs: saved.map(({ path }) => path) }),
);

/**
 * Gives each run the checkpoints in its folder, in one within it, or in a folder of checkpoints beside its logs. Those
 * that could be any of several runs' go to none.
 */
export function withCheckpoints(runs: readonly Log[], saved: Iterable<SavedCheckpoint>): readonly Log[] {
  const checkpoints = new Map([...saved].map((each) => [each.path, each]));
  if (checkpoints.size === 0) return runs;
  const owners = new Map<string, Log | null>();
  for (const run of runs)
    for (const place of new Set([run.folder, homeOf(run.folder), homeOf(run.files[0].replace(/\.\w+$/, ''))]))
      owners.set(place, owners.has(place) || isTable(run) ? null : run);
  const found = bucketsOf(
    [...checkpoints.values()].sort((a, b) => compareText(a.path, b.path)),
    ({ path }) => {
      const folder = parentOf(path);
      return owners.get([folder, parentOf(folder), homeOf(folder)].find((each) => owners.has(each)) ?? '');
    },
  );
  return runs.map((run) => (found.has(run) ? withSaved(run, found.get(run) ?? []) : run));
}

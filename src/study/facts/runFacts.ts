import { memo } from '../../memo';
import { dataNamedIn } from '../../reading/guess/places';
import { savedPaths } from '../../reading/names/checkpoints';
import { lineageOf, ownNameOf } from '../../reading/names/model';
import { runNameOf, withoutSeed } from '../../reading/names/runName';
import { checkpointTable } from '../scores/scoreTable';
import type { StudyRun } from '../study';
import { isAtChance, untrainedRows } from './untrained';
import { findDivergence, type Divergence } from './divergence';
import { findFalls, type Falls } from './falling';
import { keptCheckpoint, type Kept } from './keptCheckpoint';
import { findOrigin, type Origin } from './origin';
import { findSearchRun, type SearchRun } from './search';
import { isRow, stepNameOf } from './steps';

export { haveOwnSeeds } from '../../reading/names/runName';

/** Nested labels: runs that share the first differ only by seed. */
export type Family = readonly [configuration: string, baseModel: string, architecture: string];

const NO_STEPS = new Float64Array();

const findFamily = (run: StudyRun): Family => [
  runNameOf(run).configuration || run.id,
  ...lineageOf(ownNameOf(run)),
];
const findDataInName = ({ id }: StudyRun): string => dataNamedIn(id);
const findSavedPaths = (run: StudyRun): Map<number, string> =>
  savedPaths({ ...run.log, series: run.series }, checkpointTable(run).steps, run.growing);

/** What is true of a run. Each fact is decided here once, when it is first asked for, so that all analyses agree. */
export class RunFacts {
  private known?: Map<unknown, unknown>;

  constructor(private readonly run: StudyRun) {}

  private once<Fact>(find: (run: StudyRun, facts: RunFacts) => Fact): Fact {
    this.known ??= new Map();
    if (!this.known.has(find)) this.known.set(find, find(this.run, this));
    return this.known.get(find) as Fact;
  }

  /** What it was trained on, and whether it is a zero-shot or partial-input baseline. */
  get origin(): Origin {
    return this.once(findOrigin);
  }

  get family(): Family {
    return this.once(findFamily);
  }

  /** The same for runs that may differ only by seed. Empty for a run with no seed. */
  get configuration(): string {
    return runNameOf(this.run).configuration;
  }

  /** What its model is called, without folders. */
  get ownName(): string {
    return ownNameOf(this.run);
  }

  /** The benchmarks that its id names, such as CIFAR-100 in `tuned/cifar100_wrn`. */
  get dataInName(): string {
    return this.once(findDataInName);
  }

  get idWithoutSeed(): string {
    return withoutSeed(this.run);
  }

  /** False for a model of which only final scores are known, as a table's row. */
  get hasSteps(): boolean {
    return !isRow(this.run);
  }

  /** The steps at which a test set was scored. A table's row has none. */
  get steps(): Float64Array {
    return this.hasSteps ? checkpointTable(this.run).steps : NO_STEPS;
  }

  /** Its log says that training has ended, or it has only final scores. */
  get isFinished(): boolean {
    return !this.hasSteps || this.run.log.hints.finished === true;
  }

  /** The measures that the probe could not compute, with its reasons. */
  get skippedMeasures(): ReadonlyMap<string, string> | undefined {
    return this.run.log.hints.skippedMeasures;
  }

  get stepName(): string {
    return stepNameOf(this.run.log);
  }

  /** Null unless the study file or the run itself says how its checkpoint was chosen. */
  get kept(): Kept | null {
    return this.hasSteps ? this.once(keptCheckpoint) : null;
  }

  /** Where its checkpoints are on disk, by step. */
  get savedPaths(): ReadonlyMap<number, string> {
    return this.once(findSavedPaths);
  }

  /** Its first checkpoint is the model as it was before this training. In other logs, step 0 is often already trained. */
  get startsUntrained(): boolean {
    const logsTheStart = this.run.checkpoints > 1 && ['ood-lens', 'hf-trainer'].includes(this.run.log.format);
    return logsTheStart && checkpointTable(this.run).steps[0] === 0;
  }

  /** Null for a run that ends in good health. */
  get divergence(): Divergence | null {
    return this.hasSteps ? this.once(findDivergence) : null;
  }

  get falls(): Falls {
    return this.once(findFalls);
  }

  /** Null for a run that DomainBed did not write, or that holds out no domain. */
  get search(): SearchRun | null {
    return this.run.log.format === 'domainbed' ? this.once(findSearchRun) : null;
  }

  /** How many of its first checkpoints come before it has learned anything. */
  get untrainedCheckpoints(): number {
    return this.once(untrainedRows);
  }

  /** Why its final checkpoint can't stand among the models under study, to follow a count: "3 models diverged". */
  get whyNoModel(): string | null {
    const { baseline } = this.origin;
    if (baseline) return `as a ${baseline} baseline`;
    return this.divergence ? 'diverged' : isAtChance(this.run) ? 'at chance in domain' : null;
  }
}

export const factsOf = memo((run: StudyRun) => new RunFacts(run));

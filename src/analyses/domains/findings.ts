import { testedSetsOf } from '../../study/crossDomain';
import type { Experiment } from '../../study/experiments';
import { factsOf } from '../../study/facts/runFacts';
import { chanceOf } from '../../study/facts/untrained';
import { partition } from '../../study/partition';
import type { Study } from '../../study/study';
import { count, listOf, namesOf } from '../../text/phrases';
import type { Task } from '../analysis';
import { backedBy, type Finding } from '../finding';
import { dropsIn, experimentsWithShifts, type Drops } from './drops';
import type { MatrixCell } from './matrix';
import { cellText, shareText } from './wording';

/** In a larger sweep of ordinary runs, that some model failed is no news. */
const MOST_ORDINARY_GROUPS = 12;

/** At most one finding of each kind for each experiment. */
export function domainFindings(study: Study, task: Task): Finding[] {
  return experimentsWithShifts(study).flatMap((experiment) => [
    ...(hasGuesses(study, experiment) ? againstBaselines(dropsIn(study, experiment, task)) : []),
    ...oneKindOfShift(study, experiment),
  ]);
}

/** Spares most workspaces the matrices. */
function hasGuesses(study: Study, { runs }: Experiment): boolean {
  const isOrdinary = runs.map(factsOf).every(({ origin }) => !origin.baseline && origin.domains.length === 0);
  if (isOrdinary && partition(study, ['group'], runs).length > MOST_ORDINARY_GROUPS) return false;
  return runs.some((run) =>
    testedSetsOf(run).some(({ info }) => run.sets.get(info.set)?.majority ?? chanceOf(run, info.set)),
  );
}

const isTraining = ({ row }: MatrixCell): boolean => row.runs.some(({ growing }) => growing);

function againstBaselines(drops: Drops): Finding[] {
  const all = drops.models.flatMap(({ cells }) => cells);
  const text = (score: number | null): string => cellText(score, drops);
  /** The message describes the first cell. */
  const findingOn = (
    cells: MatrixCell[],
    code: Finding['code'],
    statement: string,
    nextStep: string,
  ): Finding => {
    const [lead] = cells;
    const { chance, majority } = lead.baselines;
    const guesses = [
      chance !== null && `chance ${text(chance)}`,
      majority !== null && `majority class ${text(majority)}`,
    ];
    const own = cells.filter(({ row }) => row === lead.row);
    const subject = drops.crossDomain ? `${lead.model}, trained on ${lead.row.trainedOn}` : lead.model;
    const more = cells.length > 1 ? ` The same holds for ${count(cells.length - 1, 'other score')}.` : '';
    const runs = cells.flatMap(({ row }) => row.runs);
    const groups = [...new Set(cells.map(({ row }) => row.name))];
    const keys = cells.map(({ info }) => info.key);
    const selection = { experiment: drops.name, model: lead.model };
    return {
      code,
      // Every run starts out no better than its baselines.
      severity: isTraining(lead) ? 'info' : 'warning',
      about: `${lead.row.name} on ${namesOf(own, 2)}`,
      message: `${subject}: ${statement} (${guesses.filter(Boolean).join(', ')}).${more}`,
      nextStep,
      ...backedBy(runs, 'domains', { groups, keys, selection }),
      provisional: isTraining(lead),
    };
  };

  // The in-domain score is the one that gets reported, so it leads. A run that diverged has a finding of its own.
  const byPlace = (a: MatrixCell, b: MatrixCell): number => Number(b.inDomain) - Number(a.inDomain);
  const guessed = all
    .filter(({ atChance, row }) => atChance && !row.isBroken)
    .sort((a, b) => Number(isTraining(a)) - Number(isTraining(b)) || byPlace(a, b));
  const solved = all
    .filter(({ partialShare }) => partialShare)
    .sort(
      (a, b) => byPlace(a, b) || Math.min(1, Number(b.partialShare)) - Math.min(1, Number(a.partialShare)),
    );
  const [guess, solve] = [guessed.at(0), solved.at(0)];
  return [
    guess &&
      findingOn(
        guessed,
        'at-chance',
        `${text(guess.score.mean)} on ${guess.name} can't be told from guessing`,
        'Check that both domains number their labels alike, and the preprocessing. If they are right, the model has learnt nothing that this set tests.',
      ),
    solve &&
      findingOn(
        solved,
        'partial-input-explains-gain',
        `a partial-input baseline scores ${text(solve.baselines.partialInput)} on ${solve.name} against the model's ${text(solve.score.mean)}, which is ${shareText(solve)} over guessing`,
        'Report the baseline beside the score, and test on examples that the baseline gets wrong: much of this set can be solved without the whole input.',
      ),
  ].filter((finding) => finding !== undefined);
}

/** A lone OOD set has a finding of its own. */
function oneKindOfShift(study: Study, { name, runs }: Experiment): Finding[] {
  const models = runs.filter((run) => !factsOf(run).origin.baseline);
  const shifted = [...new Map(models.map((run) => [testedSetsOf(run), run]))].flatMap(([sets, run]) =>
    sets.flatMap((set) => (set.inDomain ? [] : { ...set, kind: run.sets.get(set.info.set)?.kind })),
  );
  const names = [...new Set(shifted.map((set) => set.name))];
  const kind = shifted.at(0)?.kind;
  if (!kind || names.length < 2 || shifted.some((set) => set.kind?.toLowerCase() !== kind.toLowerCase()))
    return [];
  const groups = partition(study, ['group'], runs).map((group) => group.name);
  const keys = shifted.map(({ info }) => info.key);
  return [
    {
      code: 'one-kind-of-shift',
      severity: 'warning',
      message: `All the evidence is of one kind of shift, ${kind}: ${listOf(names)}.`,
      nextStep:
        'Add a set of another kind, or claim robustness to this kind alone: it often fails to carry over to others.',
      ...backedBy(runs, 'domains', { groups, keys, selection: { experiment: name } }),
      provisional: false,
    },
  ];
}

import { memo } from '../../memo';
import { Refusal } from '../../refusal';
import { asList } from '../../study/file/content';
import { hparamNamed } from '../../study/hparams';
import { nearestNames } from '../../study/nearestNames';
import { modelTable, readingNotes } from '../../study/scores/scoreTable';
import type { StudyRun } from '../../study/study';
import { findMeasures } from '../../study/sweepKeys';
import { count, listOf } from '../../text/phrases';
import type { Task } from '../analysis';
import { decisionOf, type MeasureDecision } from './addedValue';
import { measuresOf } from './measures';
import { modelChoiceOf, type ModelChoice } from './modelChoice';
import { profilesOf, SCORE_NAMES, scoresOn, type MeasureScore, type Models, type Profile } from './scores';
import { FEWEST_MODELS, layOutGrid, sortRuns, type Sweep } from './sweep';
import { ofKind, targetsOf, type Target } from './targets';

/** Each overrides the study file, but conditions add up. Keys may be globs. */
export interface MeasureParams {
  /** A flag's list limits what is ranked. The panel's one name says what is drawn. */
  measure?: string[] | string;
  target?: string[] | string;
  hparam?: string[];
  where?: string[];
  testSize?: number;
  score?: string[];
  sweep?: string;
  by?: string;
  keepUnconverged?: boolean;
  /** The panel works out CMI and the sign error only when asked. */
  everyScore?: string;
}

/** The answer for one table of models: a whole sweep, or its part with one value of a hyperparameter. */
export interface Ranking {
  name: string;
  models: Models;
  /** `reason` follows a count, as in "3 models diverged". */
  leftOut: { reason: string; models: number }[];
  /** The gaps, or the scores when there are none, and each measure's τ on them. */
  leading: Target[];
  profiles: Profile[];
  /** The one that the page is about. */
  target: Target;
  /** τ and the named scores. Those wait until they are read, since CMI can take longer than all the rest. */
  scoresOn: (target: Target, names?: readonly string[]) => MeasureScore[];
  /** Both are absent unless they were asked for. */
  decision?: MeasureDecision | null;
  choice?: ModelChoice;
}

export type NoRanking = Pick<Ranking, 'name' | 'leftOut'> & { models: null; reason: string };

export interface MeasuresAnswer {
  whole: Ranking | NoRanking;
  /** One for each value of the hyperparameter that was asked for. */
  regimes?: (Ranking | NoRanking)[];
  /** A flag or the study file is at fault, and not the logs. */
  refusal?: string;
}

const MOST_REGIMES = 8;

export function scoresAskedBy({ score }: MeasureParams): readonly string[] {
  return score?.flatMap((names) => names.split(',')).map((name) => name.trim()) ?? SCORE_NAMES;
}

/** It outlives the sweep, so that a run that is still training and left out costs the others nothing. */
const modelsOf = memo(
  (runs: StudyRun[], sweep: Sweep, [measures, chosen, hparams]: string[][], testSize?: number): Models => {
    const table = modelTable(runs);
    const { targets, validation } = targetsOf(
      table,
      sweep.keys,
      chosen.length > 0 ? chosen : asList(sweep.section.targets),
    );
    const { axes, grid, notes } = layOutGrid(runs, hparams);
    const { perLayer } = findMeasures(sweep.keys);
    if (perLayer > 0)
      notes.push(`Passed over: ${count(perLayer, 'key')} of single layers. Name one to rank it.`);
    return {
      ...{ runs, axes, grid, targets, validation, testSize },
      measures: measuresOf(runs, sweep, targets, measures),
      notes: [...readingNotes([table]), ...notes],
    };
  },
  (runs, _, ...choices) => ({ owner: runs[0], name: JSON.stringify(choices), inputs: runs }),
);

const selectionOf = memo((models: Models, task: Task) => {
  const decision = decisionOf(models, task);
  return { decision, choice: modelChoiceOf(models, decision, task) };
});

/** Throws `Refusal` for a choice that matches nothing. */
export function rankingOf(sweep: Sweep, params: MeasureParams, task: Task): Ranking | NoRanking {
  const { name, section } = sweep;
  const conditions = [...asList(section.where), ...(params.where ?? [])];
  const sorted = sortRuns(sweep, conditions, params.keepUnconverged ?? section['keep-unconverged']);
  const leftOut = [...sorted].flatMap(([reason, { length }]) => (reason ? { reason, models: length } : []));
  const none = (reason: string): NoRanking => ({ name, leftOut, models: null, reason });
  const runs = sorted.get(null) ?? [];
  const causes = listOf(leftOut.map(({ models, reason }) => `${models} ${reason}`));
  if (runs.length < FEWEST_MODELS)
    return none(`Fewer than ${FEWEST_MODELS} of the ${sweep.runs.length} models are left, with ${causes}.`);

  const lists = [params.measure, params.target, params.hparam].map((names) =>
    Array.isArray(names) ? names : [],
  );
  // The conditions keep each regime's models apart from the whole sweep's.
  const models = modelsOf(runs, sweep, [...lists, conditions], params.testSize ?? section['test-size']);
  if (models.targets.length === 0) return none(`${name} has no test score or gap to rank measures against.`);
  if (models.measures.length === 0)
    return none(`${name} logs no measure, and no training loss or model size to derive one from.`);
  const leading = ofKind(models.targets);
  const target = models.targets.find(({ info }) => info.name === params.target) ?? leading[0];
  const ranking: Ranking = {
    ...{ name, models, leftOut, leading, target },
    profiles: profilesOf(models, leading, task),
    scoresOn: (against, names) => scoresOn(models, against, task, names),
  };
  return scoresAskedBy(params).includes('selection') ? { ...ranking, ...selectionOf(models, task) } : ranking;
}

/** The conditions for each value of a hyperparameter. One with many numeric values is cut in thirds. */
export function regimesOf({ runs, axes }: Models, by: string): string[][] {
  const values = runs.flatMap((run) => hparamNamed(run, by) ?? []);
  const levels = [...new Set(values)];
  if (levels.length === 0) {
    const names = axes.map(({ name }) => name);
    const [nearest] = nearestNames(by, names);
    throw new Refusal(
      `"${by}" is no hyperparameter of this sweep.${nearest ? ` The nearest is "${nearest}".` : ''}`,
    );
  }
  const isNumeric = levels.every((level) => typeof level === 'number');
  if (levels.length <= MOST_REGIMES) {
    levels.sort((a, b) => (isNumeric ? Number(a) - Number(b) : String(a).localeCompare(String(b))));
    return levels.map((level) => [`${by}=${level}`]);
  }
  if (!isNumeric) throw new Refusal(`"${by}" has over ${MOST_REGIMES} values: pick one with a condition.`);
  const rising = Float64Array.from(values, Number).sort();
  const [low, high] = [1, 2].map((third) => rising[Math.floor((third * rising.length) / 3)]);
  return [[`${by}<${low}`], [`${by}>=${low}`, `${by}<${high}`], [`${by}>=${high}`]];
}

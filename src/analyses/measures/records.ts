/** The answer as JSON, and as the rows of a CSV. */

import type { Estimate } from '../../page/report';
import { experimentsOf } from '../../study/experiments';
import type { Request } from '../analysis';
import { findingsOn } from './findings';
import {
  scoresAskedBy,
  type MeasuresAnswer,
  type MeasureParams,
  type NoRanking,
  type Ranking,
} from './ranking';
import { SCORE_NAMES } from './scores';
import { sweepsOf } from './sweep';
import { leftOutText, rankNotes, summaryOf } from './wording';

function rankingJson(ranking: Ranking | NoRanking, names: readonly string[]): object {
  const summary = summaryOf(ranking);
  if (!ranking.models) return { summary, models: 0, measures: [], targets: [] };
  const { models, decision, choice, scoresOn } = ranking;
  return {
    ...{ summary, models: models.runs.length, decision, selection: choice },
    measures: models.measures.map(({ info }) => info),
    targets: models.targets.map((target) => ({
      ...target.info,
      measures: scoresOn(target, names),
    })),
  };
}

export function measuresJson(
  { whole, regimes }: MeasuresAnswer,
  { study, params }: Request<MeasureParams>,
): object {
  const { models, leftOut } = whole;
  // Those of the other experiments too.
  const sweeps = sweepsOf(study.whole && experimentsOf(study.whole).length > 1 ? study.whole : study);
  return {
    ...rankingJson(whole, scoresAskedBy(params)),
    sweep: models && whole.name,
    sweeps: sweeps.map(({ name, runs, logged }) => ({ name, models: runs.length, measures: logged.length })),
    provisional: models?.runs.some(({ growing }) => growing) ?? false,
    configurations: models?.grid.seeds.length ?? 0,
    leftOut,
    hparams: models?.axes.map(({ name }) => name) ?? [],
    notes: [leftOutText(whole) || [], whole.models ? rankNotes(whole) : []].flat(),
    findings: findingsOn(whole),
    regimes: regimes?.map((regime) => ({ name: regime.name, ...rankingJson(regime, []) })),
  };
}

export function measuresEstimates({ name: group, models, decision, choice, scoresOn }: Ranking): Estimate[] {
  const { rules = [], shifts = [], recommendation: pick } = choice ?? {};
  const ofChoice = [
    ...rules.flatMap(({ name: item, kind: note, regret, hitRate, shifts: each }) => [
      { item, note, statistic: 'mean_regret', estimate: regret, n: shifts.length },
      { item, note, statistic: 'hit_rate', estimate: hitRate, n: shifts.length },
      ...shifts.map((set, at) => ({ item, note, set, statistic: 'regret', estimate: each[at].regret })),
    ]),
    ...(pick?.standing ?? []).flatMap(({ target: set, value, place, of: n }) => [
      { item: pick?.run, set, statistic: 'pick_score', estimate: value },
      { item: pick?.run, set, statistic: 'pick_place', estimate: place, n },
    ]),
  ];
  const added = (decision?.measures ?? []).flatMap(({ key: item, tauControlled, ci, p, q, ...measure }) => {
    const verdict = measure.tellsMore ? 'tells more' : 'not shown';
    const each = measure.shifts.map((on, at) => ({ set: decision?.shifts[at], estimate: on.tau, ci: on.ci }));
    const rows = [{ estimate: tauControlled, ci, p, q, verdict }, ...each];
    return rows.map((row) => ({ item, statistic: 'tau_added', ...row }));
  });
  const raw = models.targets.flatMap((target) =>
    scoresOn(target, SCORE_NAMES).flatMap((score) => {
      const { key: item, n, tau, ci, p, stability: verdict, reason: note, signError } = score;
      const others = [
        { statistic: 'tau_controlled', estimate: score.tauControlled, ci: score.ciControlled },
        { statistic: 'tau_adjusted', estimate: score.tauAdjusted },
        { statistic: 'psi', estimate: score.psi },
        { statistic: 'cmi', estimate: score.cmi },
        { statistic: 'sign_error_mean', estimate: signError?.mean },
        { statistic: 'sign_error_max', estimate: signError?.max },
      ].filter(({ estimate }) => typeof estimate === 'number');
      const rows = [{ statistic: 'tau', estimate: tau, ci, p, verdict, note }, ...others];
      return rows.map((row) => ({ item, set: target.info.name, n, ...row }));
    }),
  );
  return [
    ...ofChoice.map((row) => ({ analysis: 'model_choice', group, ...row })),
    ...[...added, ...raw].map((row) => ({ analysis: 'measures', group, ...row })),
  ];
}

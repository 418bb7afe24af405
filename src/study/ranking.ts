/** Which of a workspace's experiments people come for. docs/cli.md lists the same criteria. */

import { basename, sep } from 'node:path';
import { isLeaderboard, isOneRepeat, isVendored, standingOf } from '../reading/guess/places';
import { areUnknown } from '../reading/names/fields';
import { isStated } from '../reading/reading';
import { sum } from '../stats/vectors';
import { guessBaseline } from './groups';
import { questionOf } from './question';
import { testedKeys } from './shapes';
import type { Group, StudyRun } from './study';

/** Among this many experiments, one is too likely to lead by chance. */
const MANY = 8;
/** Past this many sets, more models make a table the main one, and more sets don't. */
const ENOUGH_SETS = 8;
/** More checkpoints than this only show how often a script logs. */
const A_CURVE = 10;

/** Each list is compared in turn, and the first difference decides. More is better. */
function standingsOf({ name, runs }: Group, groups: readonly Group[]) {
  // One's own models may have others' beside them, in `external/`.
  const isOwn = runs.some(({ idParts }) => !isVendored(idParts.folders));
  const bySets = runs.toSorted((a, b) => a.comparison.ood.length - b.comparison.ood.length);
  const { comparison, idParts, log } = bySets[Math.floor(bySets.length / 2)];
  const { ood, inDomain } = comparison;
  const standing = standingOf([...idParts.folders.split('/'), name], basename(log.files[0]));
  const stated = new Set(log.reading?.filter(isStated).map(({ column, text }) => column ?? text)).size;
  const isGrowing = runs.some(({ growing, checkpoints }) => growing && checkpoints > 1);
  const sets = testedKeys(comparison).length;
  const needs = [
    isOwn,
    stated,
    ood.length > 0,
    isGrowing,
    ood.length > 0 && sets > 1,
    !questionOf({ runs }),
    groups.length > 1,
    standing !== 'aside',
  ].map(Number);
  const hints = [
    standing === 'main',
    log.reading?.some(({ meaning }) => meaning === 'set') || !areUnknown(ood.map(({ set }) => set)),
    !ood.some(({ isUndirected }) => isUndirected),
    !runs.every((run) => run.log.files[0] === log.files[0] && isOneRepeat(log.files[0])),
    guessBaseline(groups.map((group) => group.name)) >= 0,
    inDomain.length > 0,
    runs.some(({ checkpoints }) => checkpoints > 1),
    -log.files[0].split(sep).length,
    runs.length * Math.min(sets, ENOUGH_SETS),
    sets,
  ].map(Number);
  // A side table often leads only because the main one is harder to read, so how well it was read is no part of this.
  const isOfSets = runs.some((run) => run.comparison.ood.length > 0 || run.comparison.unread.length > 2);
  const likelihood = [
    isOwn,
    stated,
    isGrowing && ood.length > 0,
    // A leaderboard may be a copy of other people's, so it raises the question but does not lead.
    standing === 'main' || isLeaderboard(log.files[0]),
    isOfSets,
    standing !== 'aside',
  ].map(Number);
  const scores = sum(runs.map(({ checkpoints }) => Math.min(checkpoints, A_CURVE))) * Math.max(sets, 1);
  return { needs, hints, likelihood, scores };
}

const inTurn = (a: readonly number[], b: readonly number[]): number =>
  a.map((value, at) => b[at] - value).find(Boolean) ?? 0;

/** The main one first. It is contested unless it holds enough of the scores of the likeliest ones. */
export function rank(
  experiments: readonly Group[],
  groupsOf: (runs: readonly StudyRun[]) => Group[],
): { ranked: Group[]; isContested: boolean } {
  const all = experiments
    .map((entry) => ({ entry, ...standingsOf(entry, groupsOf(entry.runs)) }))
    .sort((a, b) => inTurn(a.needs, b.needs) || inTurn(a.hints, b.hints));
  const [best] = all.map(({ likelihood }) => likelihood).sort(inTurn);
  const held = all.map(({ likelihood, scores }) => (inTurn(likelihood, best) === 0 ? scores : 0));
  const share = held[0] / sum(held);
  return { ranked: all.map(({ entry }) => entry), isContested: share <= (all.length < MANY ? 1 / 6 : 1 / 2) };
}

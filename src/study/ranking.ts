/** Which of a workspace's experiments people come for. docs/cli.md lists the same criteria. */

import { basename, sep } from 'node:path';
import { isVendored, standingOf } from '../reading/guess/places';
import { areUnknown } from '../reading/names/fields';
import { isStated } from '../reading/reading';
import { guessBaseline } from './groups';
import { questionOf } from './question';
import { testedKeys } from './shapes';
import type { Group, StudyRun } from './study';

/** Among this many experiments, a hint in a name or a size no longer singles one out from several rivals. */
const MANY = 8;
const RIVALS = 3;
/** Past this many sets, more models make a table the main one, and more sets don't. */
const ENOUGH_SETS = 8;

/** Each list is compared in turn, and the first difference decides. More is better. */
function standingsOf({ name, runs }: Group, groups: readonly Group[]) {
  // One's own models may have others' beside them, in `external/`.
  const own = runs.filter(({ idParts }) => !isVendored(idParts.folders));
  const bySets = (own.length > 0 ? own : runs).toSorted(
    (a, b) => a.comparison.ood.length - b.comparison.ood.length,
  );
  const { comparison, idParts, log } = bySets[Math.floor(bySets.length / 2)];
  const { ood, inDomain } = comparison;
  const standing = standingOf([...idParts.folders.split('/'), name], basename(log.files[0]));
  const stated = new Set(log.reading?.filter(isStated).map(({ column, text }) => column ?? text)).size;
  const isGrowing = runs.some(({ growing, checkpoints }) => growing && checkpoints > 1);
  const hasCurves = runs.some(({ checkpoints }) => checkpoints > 1);
  const hasBaseline = guessBaseline(groups.map((group) => group.name)) >= 0;
  const sets = testedKeys(comparison).length;
  const needs = [
    own.length > 0,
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
    hasBaseline,
    inDomain.length > 0,
    hasCurves,
    -log.files[0].split(sep).length,
    runs.length * Math.min(sets || 1, ENOUGH_SETS),
    sets,
  ].map(Number);
  return {
    needs,
    hints,
    sets,
    mostSets: bySets[bySets.length - 1].comparison.ood.length,
    isSide: own.length === 0 || standing === 'aside',
    isVouchedFor:
      stated > 0 ||
      isGrowing ||
      (hasCurves && inDomain.length > 0 && ood.length > 1) ||
      hasBaseline ||
      standing === 'main',
  };
}

const inTurn = (a: readonly number[], b: readonly number[]): number =>
  a.map((value, at) => b[at] - value).find(Boolean) ?? 0;

/** The likeliest main one first, and whether the user has to be asked if it is. */
export function rank(
  experiments: readonly Group[],
  groupsOf: (runs: readonly StudyRun[]) => Group[],
): { ranked: Group[]; isContested: boolean } {
  const all = experiments
    .map((entry) => ({ entry, size: entry.runs.length, ...standingsOf(entry, groupsOf(entry.runs)) }))
    .sort((a, b) => inTurn(a.needs, b.needs) || inTurn(a.hints, b.hints));
  const [first] = all;
  const hasRivals = all.length >= MANY && inTurn(first.needs, all[RIVALS].needs) === 0;
  // A side table often leads only because the main one is harder to read.
  const tables = all.slice(1).filter(({ isSide, sets }) => !isSide && sets > 1);
  const isOutweighed =
    tables.length >= MANY ||
    all.some(({ isSide, mostSets }) => !isSide && mostSets > 1 && first.mostSets === 0) ||
    tables.some(
      ({ size, sets }) =>
        size >= first.size && sets >= first.sets && size * sets > 2 * first.size * first.sets,
    );
  return {
    ranked: all.map(({ entry }) => entry),
    isContested: hasRivals || (isOutweighed && !first.isVouchedFor),
  };
}

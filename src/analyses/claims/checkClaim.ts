import { bucketsOf } from '../../buckets';
import { memo } from '../../memo';
import { attempt, Refusal } from '../../refusal';
import { judgeClaim } from '../../stats/claimRule';
import { factsOf } from '../../study/facts/runFacts';
import { asFolder, folderOf } from '../../study/rules';
import { copiedSets } from '../../study/scores/copies';
import { readingNotes } from '../../study/scores/scoreTable';
import { inDomainLabelOf, inDomainKeys, keysOf, labelsOf } from '../../study/setLabels';
import type { SavedClaim, Study, KeyInfo } from '../../study/study';
import { probability } from '../../text/numbers';
import { count, listOf } from '../../text/phrases';
import type { Task } from '../analysis';
import { backedBy, type Finding } from '../finding';
import { scoreAxis } from '../shared/axes';
import { ruleFor, describeRule, RuleTable } from '../shared/checkpointRule';
import { describeMark, seedsOf, type Seeds } from '../shared/checkpointRule';
import { pairingNote } from '../shared/pairing';
import { COVERAGE } from '../shared/samples';
import { findSide, pinned, type Side } from '../shared/sides';
import { runNoun } from '../shared/runNoun';
import { compareSet, plainOn, unitOf, type SideRows } from './compareSet';
import { findSet, lineupOf, REST, sidesOf, type Lineup } from './lineup';
import type { ClaimResult, ClaimSide, Judgement, ClaimSet } from './result';
import { describeClaim, type SideNames } from './wording';

const BOTH = ['better', 'than'] as const;

function withoutSets(verdict: 'unchecked' | 'unresolved', gist: string, nextStep: string): Judgement {
  const summary = verdict === 'unchecked' ? `Can't be checked. ${gist}` : gist;
  return { verdict, summary, gist, nextStep, notes: [], sets: [], inDomain: null, ruleText: '' };
}

const isSound = ({ marks }: Seeds): boolean => marks.every(({ isLeftOut }) => isLeftOut);

/** A side of several models leaves out those with no finished run, unless it has no others. */
function finishedRows(models: readonly Seeds[]): number[] {
  return (models.some(isSound) ? models.filter(isSound) : models).flatMap(({ rows }) => rows);
}

/** One run's OOD set may be another's training domain, where its score says nothing of robustness. */
function holdingOut(sides: SideRows, { key, set }: KeyInfo): SideRows {
  const isHeldOut = (row: number): boolean => {
    const { inDomain, ood } = sides.table.runs[row].comparison;
    return !inDomain.some((info) => info.set === set) || ood.some((info) => info.key === key);
  };
  return { ...sides, better: sides.better.filter(isHeldOut), than: sides.than.filter(isHeldOut) };
}

/** Compares the two sides' finished models on the claimed set and on every other OOD set. */
export function judge({ better, than, others }: Lineup, on: KeyInfo, task: Task): Judgement {
  if (on.isUndirected) {
    const why = `Nothing shows whether higher or lower is better on ${on.set}.`;
    return withoutSets('unchecked', why, 'Say which with --direction, or in ood-lens.yaml.');
  }
  const names = { better: better[0].name, than: than[0].name };
  const table = new RuleTable([...better, ...than, ...others]);
  const rest = seedsOf(table);
  const seeds = { better: rest.splice(0, better.length), than: rest.splice(0, than.length) };
  const sides: SideRows = {
    table,
    better: finishedRows(seeds.better),
    than: finishedRows(seeds.than),
    others: rest.filter(isSound).map(({ rows }) => rows),
  };
  const early = BOTH.find((side) => seeds[side].every(({ isUnfinished }) => isUnfinished));
  const runs = [...better, ...than].flatMap((model) => model.runs);
  const shared = new Set(runs.map(inDomainKeys).filter(Boolean)).size === 1 ? table.inDomain : null;

  // Another metric of the claimed set is no second opinion.
  const ood = keysOf(runs, 'ood');
  const isOod = ood.some(({ key }) => key === on.key);
  const infos = [on, ...ood.filter(({ key, set }) => key !== on.key && (isOod || set !== on.set))];
  const compared = infos.map((info, at) => {
    task.progress('Checking a claim', at, infos.length);
    const heldOut = holdingOut(sides, info);
    const set = compareSet(heldOut, table.column(info), shared);
    const trained = BOTH.find((side) => heldOut[side].length === 0 && sides[side].length > 0);
    const reason = trained && `It is in-domain for ${names[trained]}, and so no OOD set.`;
    if (reason) return { ...set, isTrainedOn: true, reason };
    return early ? { ...set, reason: `${names[early]} has not finished training.` } : set;
  });
  const [labels, originals] = [labelsOf(infos), originalsOf(infos, table)];
  const tests = compared.map(({ difference, p, reason }) =>
    reason || difference === null ? null : { difference, p: p ?? 1 },
  );
  const judgement = judgeClaim(tests, originals);

  const sets = compared.map((set, at): ClaimSet => {
    const [{ stance, adjustedP }, { key, metric }] = [judgement.sets[at], infos[at]];
    const q = set.p === null ? null : adjustedP;
    const copyOf = originals[at] === key ? undefined : originals[at];
    const axis = scoreAxis(table.column(infos[at]), labels[at]);
    const named = { ...set, key, label: labels[at], metric, axis, claimed: at === 0, q, copyOf };
    if (stance !== 'leans-against') return { ...named, outcome: stance };
    const reason = `The interval lies below zero, but among ${count(infos.length, 'set')} that can happen by chance (q ${probability(q)}).`;
    return { ...named, outcome: 'unclear', reason };
  });
  const lead = shared && plainOn(sides, shared)?.lead;
  const inDomain = shared && lead ? { ...lead, unit: unitOf(shared) } : null;
  const named = (some: readonly ClaimSet[]): string => listOf(some.map(({ label }) => label).sort());
  const missing =
    sets[0].outcome !== 'undefined' && named(sets.filter(({ outcome }) => outcome === 'undefined'));
  const copied = named(sets.filter(({ key }) => sets.some(({ copyOf }) => copyOf === key)));
  const notes = [
    ...BOTH.flatMap((side) => seeds[side].flatMap(({ marks }) => marks.map(describeMark))),
    ...limitsOf(sides, names, sets[0]),
    missing && `Left out, as the sides can't be compared there: ${missing}.`,
    copied && `Near-copies of ${copied} count once.`,
    ...sets.map(({ pairing }, at) => pairingNote(infos[at].set, pairing)),
    ...readingNotes([table]),
  ].flatMap((note) => note || []);
  const ruleText = describeRule(table, better[0].rule, [...sides.better, ...sides.than]);
  const inDomainAxis = shared ? scoreAxis(shared, inDomainLabelOf(runs)) : undefined;
  return {
    ...describeClaim(judgement, sets, names, inDomain),
    notes,
    sets,
    inDomain,
    inDomainAxis,
    ruleText,
  };
}

/** For each set, the key that stands for it and its copies: the claimed one, or else the shortest. */
function originalsOf(infos: readonly KeyInfo[], table: RuleTable): string[] {
  const exact = copiedSets(table);
  const originalOf = ({ key }: KeyInfo): string => {
    const original = exact.get(key) ?? key;
    return infos.find((info) => info.key === original)?.copyOf ?? original;
  };
  const [claimed, ...rest] = infos;
  rest.sort((a, b) => a.key.length - b.key.length || (a.key < b.key ? -1 : 1));
  const families = bucketsOf([claimed, ...rest], originalOf);
  return infos.map((info) => families.get(originalOf(info))?.[0].key ?? info.key);
}

/** What the answer covers. */
function limitsOf(
  sides: SideRows,
  names: SideNames,
  { curve, points, source, plain }: ClaimSet,
): (string | false)[] {
  if (!plain) return [];
  if (!curve) {
    const lone = BOTH.flatMap((side) => (sides[side].length === 1 && source !== 'spread' ? names[side] : []));
    const about =
      lone.length > 1
        ? 'these two checkpoints and not about the method behind them'
        : 'that checkpoint and not about the method behind it';
    const limit = lone.length > 0 && `With one seed of ${listOf(lone)}, this is about ${about}.`;
    return [limit, source !== 'none' && COVERAGE[source]];
  }
  const compared = new Set(points().flatMap(({ run, distance }) => (distance === undefined ? [] : run)));
  const parts = BOTH.map((side) => {
    const runs = sides[side].map((row) => sides.table.runs[row]);
    const matched = runs.filter(({ id }) => compared.has(id)).map((run) => factsOf(run).family);
    const [configurations, bases] = [0, 1].map((level) => new Set(matched.map((kin) => kin[level])).size);
    const some = matched.length < runs.length ? `${matched.length.toLocaleString('en-US')} of the ` : '';
    const variants = bases < configurations ? ` (variants of ${count(bases, 'base model')})` : '';
    return {
      text: `${some}${count(runs.length, runNoun(runs))} of ${names[side]}${variants}`,
      isPlain: !some && !variants,
    };
  });
  return parts.every(({ isPlain }) => isPlain) ? [] : [`Compared: ${listOf(parts.map(({ text }) => text))}.`];
}

/** Kept with the first run of the better side, for as long as no run behind it changes. */
const judgementOf = memo(judge, ({ better, than, others }, { key }) => ({
  owner: better[0].runs[0],
  name: JSON.stringify([key, ...[better, than].map((side) => [side[0].name, side[0].rule, side.length])]),
  inputs: [...better, ...than, ...others].flatMap(({ runs }) => runs),
}));

/** The choices with which the page shows a claim. */
export function choicesFor({ better, than, on, at = '' }: SavedClaim): Record<keyof SavedClaim, string> {
  return { better, than, on, at };
}

/** Is `better` more robust than `than`, going by set `on`? A bad name gives the verdict "unresolved". */
export function checkClaim(
  study: Study,
  claim: SavedClaim,
  task: Task,
  savedIn: string | null = null,
  groups = study.groups,
): ClaimResult {
  const found = attempt((): [Side[], Judgement] => {
    const [better, than] = sidesOf(study, groups, claim, savedIn !== null);
    const runs = [...better.runs, ...than.runs];
    const on = findSet(claim.on, runs);
    const lineup = lineupOf(study, better, than, ruleFor(claim.at ?? 'last', runs));
    return [[better, than], judgementOf(lineup, on, task)];
  });
  const [sides, judgement] =
    found instanceof Refusal
      ? [[], withoutSets('unresolved', found.message, 'Correct the name in the claim.')]
      : found;

  const [better = null, than = null] = sides.map(({ name, runs, isPattern, rule }, at): ClaimSide => {
    const isRow = !factsOf(runs[0]).hasSteps || name.includes('=');
    const isPinned = savedIn === null && isRow && !isPattern && rule === undefined;
    const savedAs = (isPinned && pinned(runs, study.runs)) || [claim.better, claim.than][at];
    return { name, runs: runs.map(({ id }) => id), savedAs };
  });
  const { verdict, gist: message, nextStep, sets } = judgement;
  const runs = sides.flatMap((side) => side.runs);
  const provisional = runs.some(({ growing, checkpoints }) => growing && checkpoints > 1);
  const { evidence } = backedBy([...sides.map((side) => side.runs[0]), ...runs], 'claims', {
    groups: sides.map(({ name }) => name),
    keys: sets.filter((set) => set.claimed || set.outcome === 'opposes').map(({ key }) => key),
    selection: choicesFor(claim),
  });
  const findings: Finding[] =
    verdict === 'supported'
      ? []
      : [{ code: `claim-${verdict}`, severity: 'warning', message, nextStep, provisional, evidence }];
  const inDomainLabel = inDomainLabelOf(runs);
  return { ...judgement, claim, savedIn, provisional, better, than, inDomainLabel, findings };
}

/**
 * A saved claim's names are looked up among the runs at or below its file. If only part of the file's folder was
 * read, or a filter hides some runs, a name that is not found is no fault, and its claim is left out.
 */
export function checkSavedClaims(study: Study, task: Task): ClaimResult[] {
  return study.studyFiles.flatMap((file) => {
    const { path, claims: saved, isAbove } = file;
    if (saved.length === 0) return [];
    const folder = folderOf(file);
    const groups = study.groups.filter(({ runs }) =>
      runs.some(({ log, studyFile }) => studyFile?.path === path || asFolder(log.folder).startsWith(folder)),
    );
    const isAll = study.runs.length === (study.whole ?? study).runs.length;
    const isWhole = isAll && !isAbove && (!study.filteredOut || file.content.filters !== undefined);
    const isHere = (name: string): boolean =>
      isWhole || name === REST || !(attempt(() => findSide(name, groups)) instanceof Refusal);
    return saved
      .filter(({ better, than }) => isHere(better) && isHere(than))
      .map((claim) => checkClaim(study, claim, task, path, groups));
  });
}

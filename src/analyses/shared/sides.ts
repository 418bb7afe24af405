import { hparamNamed, isIncidental, isSeed } from '../../study/hparams';
import { factsOf } from '../../study/facts/runFacts';
import { compileGlob } from '../../study/glob';
import { groupsCalled } from '../../study/groups';
import { nearestSentence } from '../../study/nearestNames';
import { meetCondition } from '../../study/scores/filters';
import type { Group, StudyRun } from '../../study/study';
import { count, listOf } from '../../text/phrases';
import { attempt, Refusal } from '../../refusal';
import { type CheckpointRule, parseRule, ruleFor } from './checkpointRule';

export interface Side extends Group {
  /** True for a glob, a column's value or the rest: it means whichever models fit. */
  isPattern?: boolean;
  /** True when the name is only the start of a table row's, as "resnet50" is of "resnet50d". */
  isStartOfRow?: boolean;
  /** The checkpoint that its name asks for. */
  rule?: CheckpointRule;
}

export function noneNamed(name: string, groups: readonly Group[]): Refusal {
  const names = groups.flatMap((group) => [group.name, ...group.runs.map(({ id }) => id)]);
  return new Refusal(`No run or group is named "${name}".${nearestSentence(name, names)}`);
}

/** From the strictest to the loosest, so that "mlp-32" finds "mlp-32-seed0" first. None splits a number. */
function matchersFor(name: string): ((candidate: string) => boolean)[] {
  const escaped = name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const patterns = [
    new RegExp(`^${escaped}$`),
    new RegExp(`(^|[/:#])${escaped}($|[/:#]|\\.[a-z]+$|,[^,=]+=)`),
    new RegExp(`(?<![a-z\\d])${escaped}(?![a-z\\d])`, 'i'),
    new RegExp(`(?!(?<=\\d)\\d)${escaped}(?!(?<=\\d)\\d)`, 'i'),
  ];
  return name === '' ? [] : patterns.map((pattern) => (candidate) => pattern.test(candidate));
}

/**
 * A group's name, a run's id or path, a column's value, a glob, or a part that only one group or run has.
 * It may end in a checkpoint: "erm@2000", "erm@best", or "@2000" for every group.
 */
export function findSide(name: string, groups: readonly Group[]): Side {
  const runs = groups.flatMap((group) => group.runs);
  const exact = groups.find((group) => group.name === name);
  if (exact) return { name, runs: exact.runs };
  const own = runs.filter(({ id }) => id === name);
  if (own.length > 0) return { name, runs: own };

  const [, stem, checkpoint = ''] = /^(.*)@([^@]+)$/.exec(name) ?? [];
  if (parseRule(checkpoint) !== undefined) {
    const side = findSide(stem || '*', groups);
    const rule = ruleFor(checkpoint, side.runs);
    return { ...side, name: `${side.name}@${rule}`, rule };
  }

  const called = groupsCalled(name, groups);
  if (called.length === 1) return sideOf(name, called[0].runs, groups);
  const fitting = meetingAll(name, runs) ?? matchingGlob(name, groups);
  if (fitting?.length) return asOne(fitting, groups) ?? { name, runs: fitting, isPattern: true };
  if (fitting && compileGlob(name).literal !== null) throw new Refusal(`No run has ${name}.`);

  for (const [looseness, matches] of matchersFor(name).entries()) {
    const found = new Set([
      ...runs.filter(({ id }) => matches(id)),
      ...groups.filter((group) => matches(group.name)).flatMap((group) => group.runs),
    ]);
    if (found.size === 0) continue;
    const isStartOfRow =
      looseness > 1 &&
      [...found].every((run) => !factsOf(run).hasSteps && factsOf(run).ownName.startsWith(name));
    return { ...sideOf(name, [...found], groups), isStartOfRow };
  }

  const slashed = (place: string): string => `/${place.replaceAll('\\', '/')}`;
  const path = slashed(name)
    .replace(/^(\.{0,2}\/)+/, '/')
    .replace(/\/+$/, '');
  const atPath = runs.filter(({ log }) =>
    [log.folder, log.files[0]].some((at) => slashed(at).endsWith(path)),
  );
  if (path !== '' && atPath.length > 0) return sideOf(name, atPath, groups);
  // A name from a wider view begins with folders that hold every run here, and that ids leave out.
  const [, outer, rest] = /^(\/[^/]+\/)(.+)/.exec(path) ?? [];
  const isWider = rest && runs.every(({ log }) => `${slashed(log.folder)}/`.includes(outer));
  const inner = isWider && attempt(() => findSide(rest, groups));
  if (inner && !(inner instanceof Refusal)) return inner;
  throw noneNamed(name, groups);
}

/** The one run or the one group that these runs are, if they are. */
function asOne(found: readonly StudyRun[], groups: readonly Group[]): Side | undefined {
  if (found.length === 1) return { name: found[0].id, runs: found };
  const members = new Set(found);
  const whole = groups.find(
    ({ runs }) => runs.length === members.size && runs.every((run) => members.has(run)),
  );
  return whole && { name: whole.name, runs: whole.runs };
}

function sideOf(name: string, found: readonly StudyRun[], groups: readonly Group[]): Side {
  const side = asOne(found, groups);
  if (side) return side;
  const ids = listOf(found.map(({ id }) => `"${id}"`));
  const several = `${count(found.length, 'run')} that are not one group`;
  throw new Refusal(`"${name}" matches ${several}: ${ids}. To take them all, write "*${name}*".`);
}

/** More settings than this make no name that anyone could read. */
const MOST_PINNED = 8;
const BEFORE_A_CONDITION = /,\s*(?=[^,=<>!]+(?:[<>]|!?=))/;

/** The runs that meet "method=erm, lr<0.1". Null when the name is no list of conditions on these runs. */
export function meetingAll(name: string, runs: readonly StudyRun[]): StudyRun[] | null {
  if (!/[=<>]/.test(name)) return null;
  const met = attempt(() =>
    name.split(BEFORE_A_CONDITION).map((text) => {
      const [, column, value] = /^([^=<>!]+)=([^=]*[*?{].*)$/.exec(text) ?? [];
      if (!column) return meetCondition(runs, text);
      const glob = compileGlob(value.toLowerCase());
      return runs.map((run) => glob.matches(String(hparamNamed(run, column.trim()) ?? '').toLowerCase()));
    }),
  );
  return met instanceof Refusal ? null : runs.filter((_, at) => met.every((each) => each[at]));
}

/**
 * The runs whose name, or a folder of whose path, fits the glob in any case. A table's rows go by their own names
 * first, or "*clip*" would take every row of openclip_results.csv. Null when the name is no glob.
 */
export function matchingGlob(name: string, groups: readonly Group[]): StudyRun[] | null {
  const [glob, inside] = [name, `${name}/*`].map((text) => compileGlob(text.toLowerCase()));
  if (glob.literal !== null) return null;
  const fits = (text: string): boolean => glob.matches(text.toLowerCase());
  const lastPart = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
  const fitsPath = (path: string): boolean =>
    path.split('/').some((_, at, parts) => {
      const tail = parts.slice(at).join('/');
      return fits(tail) || inside.matches(tail.toLowerCase());
    });
  const matching = (test: (run: StudyRun, group: Group) => boolean): StudyRun[] =>
    groups.flatMap((group) => group.runs.filter((run) => test(run, group)));
  const anywhere = (run: StudyRun, group: Group): boolean =>
    fitsPath(run.id) || fitsPath(factsOf(run).idWithoutSeed) || fits(group.name);
  const byName = matching((run, group) =>
    !factsOf(run).hasSteps ? fits(factsOf(run).ownName) || fits(lastPart(run.id)) : anywhere(run, group),
  );
  return byName.length > 0 ? byName : matching(anywhere);
}

/**
 * A row's id and a group's name say only what tells it from today's other rows, so they change as rows come and go.
 * All its settings, as conditions, do not. Null if they would not single out these runs.
 */
export function pinned(side: readonly StudyRun[], all: readonly StudyRun[]): string | null {
  const settings = [...side[0].hparams].filter(
    ([name, value]) =>
      (name === 'name' || !isIncidental(name)) &&
      (side.length === 1 || !isSeed(name)) &&
      side.every(({ hparams }) => hparams.get(name) === value),
  );
  if (settings.length === 0 || settings.length > MOST_PINNED) return null;
  const text = settings.map(([name, value]) => `${name}=${value}`).join(', ');
  const found = meetingAll(text, all);
  return found?.length === side.length && side.every((run) => found.includes(run)) ? text : null;
}

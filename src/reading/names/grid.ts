/** Files that each hold one score, and whose names may be every model on every set: `cnn-histone`, `rnn-splice`. */

import { bucketsOf } from '../../buckets';
import { kindOfNames, mayBeSets } from '../guess/siblings';
import type { Decision } from '../reading';
import { decisionsOf, fieldsIn, matchTemplate } from '../template';

interface Scored {
  file: string;
  score: number;
}

/** As in `hans/bert/tuned/seed1/results.json`. */
const NAMES_SEARCHED = 5;
const NAMES_TRIED_FIRST = 40;
const FEWEST_FILES = 4;
/** Sets differ more than the models on them do. A method or a setting seldom accounts for this much. */
const LEAST_EXPLAINED = 0.5;

/** The ways in which a set may stand in some names, alone or beside a model, between the words that all of them have. */
function templatesFor(names: readonly string[]): string[] {
  const all = names.map((name) => name.split(/(__|[-_. ])/));
  const [first] = all;
  const shared = (partOf: (words: string[], at: number) => string | undefined): number =>
    2 * Math.floor(first.findIndex((_, at) => all.some((own) => partOf(own, at) !== partOf(first, at))) / 2);
  const [before, after] = [shared((own, at) => own[at]), shared((own, at) => own.at(-1 - at))];
  const middles = all.map((own) => own.slice(before, own.length - after).join(''));
  const [start, end] = [first.slice(0, before), first.slice(first.length - after)];
  const inner = first.slice(before, first.length - after).flatMap((part, at, parts) => {
    return at % 2 ? [part, parts.slice(at, at + 3).join('')] : [];
  });
  const joints = [...new Set(inner)].filter((joint) => middles.every((middle) => middle.includes(joint)));
  // CleanRL's `Hopper-v4__sac__1`.
  if (middles.every((middle) => /__.+__\d+$/.test(middle)))
    return [[...start, '{set}__{model}__{seed}', ...end].join('')];
  const pairs = joints.flatMap((joint) =>
    ['{set} {model}', '{model} {set}', '{model} {model} {set}', '{set} {model} {model}'].map((each) =>
      each.split(' ').join(joint),
    ),
  );
  return ['{set}', ...pairs].map((middle) => [...start, middle, ...end].join(''));
}

/** The share of the scores' variance that lies between the groups, less what chance would put there. */
function explainedBy(groups: readonly (readonly Scored[])[]): number {
  const squares = (some: readonly Scored[]): number => {
    const mean = some.reduce((sum, { score }) => sum + score, 0) / some.length;
    return some.reduce((sum, { score }) => sum + (score - mean) ** 2, 0);
  };
  const all = groups.flat();
  const within = groups.reduce((sum, group) => sum + squares(group), 0) / (all.length - groups.length);
  return 1 - within / (squares(all) / (all.length - 1));
}

/** The part of the files' paths that comes again under the rest, could name sets, and sways the scores most. */
export function setInNames(all: readonly Scored[]): Decision | undefined {
  const files = all.filter(({ score }) => Number.isFinite(score));
  const paths = files.map(({ file }) => file.split('/').slice(-NAMES_SEARCHED));
  if (new Set(files.map(({ file }) => file)).size < Math.max(FEWEST_FILES, files.length / 2))
    return undefined;
  const levels = paths[0].map((_, at) => [...new Set(paths.map((path) => path[at] ?? ''))]);
  const from = levels.findIndex(({ length }) => length > 1);
  let best: { text: string; explained: number } | undefined;
  for (const [level, names] of levels.entries())
    for (const template of names.length > 1 ? templatesFor(names) : []) {
      const cut = (name: string): Map<string, string> =>
        fieldsIn(name, matchTemplate(template, name, 'path') ?? []);
      const tried = [...new Set(names.slice(0, NAMES_TRIED_FIRST).map((name) => cut(name).get('set') ?? ''))];
      if (tried.some((set) => !/\p{L}{2}/u.test(set)) || !mayBeSets(tried)) continue;
      const cuts = new Map(names.map((name) => [name, cut(name)]));
      const partOf = (at: number, field: string): string => cuts.get(paths[at][level])?.get(field) ?? '';
      const sets = bucketsOf(files.keys(), (at) => partOf(at, 'set'));
      const models = bucketsOf(files.keys(), (at) => paths[at].with(level, partOf(at, 'model')).join('/'));
      const isGrid = models.size > 1 && !sets.has('') && 3 * files.length > sets.size * models.size;
      // One model's runs leave no variance within a set to measure, so known names stand in for it.
      const explained = isGrid
        ? explainedBy([...sets.values()].map((some) => some.map((at) => files[at])))
        : Number(models.size === 1 && kindOfNames([...sets.keys()]) === 'set');
      if (!(explained > (best?.explained ?? LEAST_EXPLAINED))) continue;
      const parts = levels.map((own, at) =>
        at === level ? template : own.length > 1 ? modelIn(own) : own[0],
      );
      best = { text: parts.slice(from).join('/'), explained };
    }
  const why = 'it comes again under each model, and the scores differ most by it';
  const fields = best ? decisionsOf({ place: 'path', text: best.text, by: 'evidence', why }) : [];
  const set = fields.find(({ meaning }) => meaning === 'set');
  return set && { ...set, meaning: 'model' };
}

const modelIn = (names: readonly string[]): string => templatesFor(names)[0].replace('{set}', '{model}');

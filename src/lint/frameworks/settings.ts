import type { Change } from '../fixes';
import { at, childrenOf, spanOf, textOf, type ConfigDocument, type ConfigNode } from '../syntax/node';
import type { DeclaredSet, Listed, Picker } from './training';

export const hasAll = (node: ConfigNode | undefined, ...paths: string[]): node is ConfigNode =>
  paths.every((path) => at(node, path));

export const isOn = (node: ConfigNode | undefined, path: string): boolean => at(node, path)?.value === true;

export const textsAt = (node: ConfigNode | undefined, ...paths: string[]): string[] =>
  paths.flatMap((path) => textOf(at(node, path)) ?? []);

/** Folders or names, as far as they are known. */
export const templatesAt = (node: ConfigNode | undefined, ...paths: string[]): string[] =>
  paths.flatMap((path) => textOf(at(node, path)) ?? at(node, path)?.template ?? []);

/** The settings, at any depth, that are given a value under such a name. */
export function settingsNamed({ nodes }: ConfigDocument, pattern: RegExp): ConfigNode[] {
  return nodes.filter(({ key, value }) => key && value !== null && pattern.test(key.name));
}

/** One of these settings shows that a file sets up a model's training or evaluation. */
const OF_TRAINING =
  /epochs$|^(max|num)_epoch|learning_rate|^lr$|weight_decay|^train(er$|ing_arg|_)|^model_(name_or_path|checkpoint)|^eval(uation)?_(strategy|steps|sets|files|tasks)|_best_model|early_?stop|save_top_k|^(_target_|init_args)$|(val|test|ood|domain)\w*dataset|ood_?((val|test|eval)_)?(sets?|files?)$/i;
/** Other tools have these too, so it takes two. */
const OFTEN_OF_TRAINING =
  /^(model(_name)?|arch|backbone|data|datasets?|(task|dataset)_name|train|training|optimi[sz]er|epoch|max_steps|batch_size|seed|loss|checkpoint|ckpt|scheduler|callbacks)$/i;

export function setsUpTraining(document: ConfigDocument): boolean {
  const usual = new Set(settingsNamed(document, OFTEN_OF_TRAINING).map(({ key }) => key?.name));
  return document.language === 'python' || usual.size > 1 || settingsNamed(document, OF_TRAINING).length > 0;
}

/** The class that a mapping builds, for Hydra, the Lightning CLI or a Python call. Empty if it builds none. */
export function classOf(scope: ConfigNode | undefined): string {
  const holder = scope?.key?.name === 'init_args' ? scope.key.owner : scope;
  return textsAt(holder, 'class_path', '_target_')[0] ?? '';
}

/** The mappings that build a class of this name, as their arguments. One that is given none has an empty mapping. */
export function builtAs({ nodes }: ConfigDocument, name: RegExp): ConfigNode[] {
  const holders = nodes.filter((node) => node.key?.name !== 'init_args' && name.test(classOf(node)));
  const scopes = holders.map((holder) => at(holder, 'init_args') ?? holder);
  return [...new Map(scopes.map((scope) => [scope.entries, scope])).values()];
}

/** Whether a callback that can't be read here may count evaluations. */
export function hasUnreadCallbacks(document: ConfigDocument): boolean {
  const trainer = at(document.root, 'trainer');
  if (document.isPartial || trainer?.isOpen || (document.language === 'python' && !trainer)) return true;
  const isUnread = ({ entries, value }: ConfigNode): boolean => !entries && value !== null;
  return settingsNamed(document, /^callbacks$/).some(
    (list) => list.isOpen || (!list.items && !list.entries) || childrenOf(list).some(isUnread),
  );
}

/** An argument of a callback, with the value that it must have. Null if that is not known. */
export function argument(owner: ConfigNode, name: string, value?: number | boolean): Change | null {
  const path = at(owner, 'class_path') ? ['init_args', name] : name;
  return value === undefined ? null : { owner, name: path, value };
}

/** A value as a run's record of its settings spells it. None if it is not known. */
export function recordedAs(node: ConfigNode | undefined): string[] {
  const items = node?.items?.map(({ value }) => value);
  if (items) return items.includes(undefined) ? [] : [JSON.stringify(items)];
  return [node?.value?.toString() ?? []].flat();
}

/** The setting, if it is written. Unless `known` says how the framework logs the metric, no log can refute it. */
export function pickerAt(
  owner: ConfigNode,
  setting: string,
  known: Partial<Picker> & Pick<Picker, 'direction'>,
): Picker[] {
  const node = known.node ?? at(owner, setting);
  const name = textOf(node) ?? '';
  const usual = { purpose: 'picks the best checkpoint', keys: [name], mayBeUnlogged: true };
  return node ? [{ owner, setting, name, node, ...usual, settingFor: (key) => key, ...known }] : [];
}

/** Reads a list of names, names joined by commas, a mapping by name, or a list of mappings with a name in `fields`. */
export function setsIn(node: ConfigNode | undefined, { text }: ConfigDocument, ...fields: string[]): Listed {
  const listed = (node?.items ?? (node ? [node] : [])).flatMap((item): Listed => {
    const named = fields.map((field) => at(item, field)).find(Boolean);
    if (item === node && item.entries && !named)
      return [...item.entries].map(([name, { key, span, origins }]) => ({
        name,
        span: key?.span ?? span,
        origins,
      }));
    // In a script's list of several, each set goes by its variable.
    if (Number(node?.items?.length) > 1 && item.origins?.[0] && !textOf(item))
      return [{ name: item.origins[0], span: item.span, origins: item.origins }];
    const written = named ?? item;
    const names = typeof written.value === 'number' ? [String(written.value)] : textOf(written)?.split(',');
    if (!names || (names.length > 1 && item !== node)) return [null];
    const span = spanOf(written);
    let from = span.start;
    return names.map((spaced) => {
      const name = spaced.trim();
      const start = from + (span.source?.text ?? text).slice(from, span.end).indexOf(name);
      if (name === '') return null;
      if (start < from) return { name, span };
      from = start + name.length;
      return { name, span: { ...span, start, end: from } };
    });
  });
  return node?.isOpen ? [...listed, null] : listed;
}

export const listedNames = (sets: Listed): string[] => sets.flatMap((set) => set?.name ?? []);

export const marked = (sets: Listed, known: Partial<DeclaredSet>): Listed =>
  sets.map((set) => set && { ...set, ...known });

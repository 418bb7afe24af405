/** What the log, the study file and the flags state about keys. Nothing is guessed here. */

import type { KeyHint, Role, RunHints } from '../../logs/run';
import type { KeyDraft } from '../../reading/keys/draft';
import type { SetFamily } from '../../reading/keys/families';
import { parseKey } from '../../reading/keys/parseKey';
import { givenSetName } from '../../reading/keys/setNames';
import { fieldsIn, matchTemplate } from '../../reading/template';
import { asList, type StudyChoices } from '../file/content';
import { selectKeys } from '../glob';
import { isTested } from '../study';

/** Choices from one place. Later layers override earlier ones. */
export interface Layer extends StudyChoices {
  source: 'file' | 'flag';
}

const SOURCE_NAMES = { file: 'ood-lens.yaml', flag: 'a flag' };

/** The set and metric of each key: from the log's hints, then the user's patterns, aliases and entries. */
export function describeKeys(drafts: readonly KeyDraft[], hints: RunHints, layers: readonly Layer[]): void {
  const patterns = layers.toReversed().flatMap((layer) => asList(layer.patterns));
  const aliases = new Map(layers.flatMap((layer) => Object.entries(layer.aliases ?? {})));
  for (const draft of drafts) {
    const { key } = draft;
    const hint = hints.keys?.get(key);
    if (hint) describe(draft, hint);
    if (hint?.isScore)
      Object.assign(draft, { isStated: true, nonScore: null, isPart: false, isSummary: false });
    draft.loggedRole = hint?.role ?? (draft.nonScore ? undefined : hints.sets?.get(draft.set)?.role);
    if (draft.loggedRole) draft.decide(draft.loggedRole, 'The log says so.', 'log');
    const slots = patterns.map((pattern) => matchTemplate(pattern, key, 'key')).find(Boolean);
    if (slots) describe(draft, Object.fromEntries(fieldsIn(key, slots)));
    if (aliases.has(draft.set)) describe(draft, { set: aliases.get(draft.set) });
  }
  for (const layer of layers) {
    const entries = Object.entries(layer.keys ?? {}).map(([name, own]) => ({
      own,
      ...selectKeys(name, drafts),
    }));
    for (const { own, by, items } of byExactness(entries)) {
      for (const draft of items) describe(draft, own);
      if (by === 'key' && own.set) items[0].nonScore = null;
    }
  }
  // The keys that the user calls test sets show what the others are.
  for (const { items } of layers.flatMap((layer) => selectionsOf(layer, drafts)).filter(isTested))
    for (const draft of items) draft.isStated = true;
}

function describe(draft: KeyDraft, { set, metric, direction }: Omit<KeyHint, 'role'>): void {
  if (direction) draft.direction = direction;
  if (metric) draft.metric = metric;
  if (!set) return;
  const name = givenSetName(set);
  // Naming `train_acc/dataloader_idx_0` must not turn it into a test set.
  draft.rename({ ...name, split: name.split ?? draft.split });
  Object.assign(draft, { isDescribed: true, isPart: false, followsMetric: false });
  // With the set's name known, its words can no longer be mistaken for a count or a spread.
  if (metric && draft.nonScore?.kind !== 'measure') draft.nonScore = parseKey(`test_${metric}`).nonScore;
}

/** The columns that the user calls hyperparameters, or groups by. */
export function markHparams(drafts: readonly KeyDraft[], layers: readonly Layer[]): void {
  for (const { source, hparams, analysis } of layers) {
    const reason = `A hyperparameter, as ${SOURCE_NAMES[source]} says.`;
    const names = [...asList(hparams), ...asList(analysis?.['group-by'])];
    for (const draft of names.flatMap((name) => selectKeys(name, drafts).items)) {
      draft.nonScore = { kind: 'hparam', reason, isChosen: true };
      draft.decide('ignored', reason, source);
    }
  }
}

/** The groups that the log or the study file gives. One of the log's that has no score only sorts the tasks. */
export function statedFamilies(
  scores: readonly KeyDraft[],
  hints: RunHints,
  layers: readonly Layer[],
): Map<string, SetFamily> {
  const logged = new Set(scores.map(({ set }) => set));
  const parents = new Map<string, SetFamily>();
  for (const [set, { group }] of hints.sets ?? [])
    if (group) parents.set(set, { name: group, kind: logged.has(group) ? 'average' : 'apart' });
  for (const [name, { group }] of layers.flatMap(({ sets = {} }) => Object.entries(sets)))
    for (const { set } of selectKeys(name, scores).items)
      if (group) parents.set(set, { name: group, kind: 'average' });
  return parents;
}

const EXACTNESS = ['glob', 'family', 'set', 'key'];

const byExactness = <Entry extends { by: string }>(entries: Entry[]): Entry[] =>
  entries.sort((a, b) => EXACTNESS.indexOf(a.by) - EXACTNESS.indexOf(b.by));

type Selection = ReturnType<typeof selectKeys<KeyDraft>> & { role: Role | 'guess' };

/** The roles that a layer gives, in the order in which each overrides the last. */
function selectionsOf(layer: Layer, drafts: readonly KeyDraft[]): Selection[] {
  const entries = [
    ...asList(layer.ood).map((name) => [name, 'ood'] as const),
    ...asList(layer['in-domain']).map((name) => [name, 'in-domain'] as const),
    ...asList(layer.ignore).map((name) => [name, 'ignored'] as const),
    ...Object.entries(layer.keys ?? {}).map(([name, { role }]) => [name, role] as const),
  ];
  return byExactness(entries.flatMap(([name, role]) => (role ? { role, ...selectKeys(name, drafts) } : [])));
}

/** Who listed the keys of a role, so that no other key has it. `exempt` keys are guessed even beside an OOD list. */
type Lists = Partial<Record<'in-domain' | 'ood', Layer['source']>> & { exempt: Set<KeyDraft> };

/** Gives the keys the roles that the study file and the flags chose. */
export function applyChoices(drafts: readonly KeyDraft[], layers: readonly Layer[]): Lists {
  const chosen = new Map<KeyDraft, { role: Role; source: Layer['source']; by: Selection['by'] }>();
  const lists: Lists = { exempt: new Set() };
  const release = (draft: KeyDraft): unknown => [chosen.delete(draft), lists.exempt.add(draft)];
  for (const layer of layers) {
    const { source } = layer;
    // A list replaces that of an earlier layer. One file may cover unlike runs, so its lists hold only where they match.
    for (const role of (['in-domain', 'ood'] as const).filter((list) => layer[list] !== undefined)) {
      const names = asList(layer[role]);
      if (source === 'file' && names[0] && !names.some((name) => selectKeys(name, drafts).items[0])) continue;
      lists[role] = source;
      for (const [draft, choice] of chosen) if (choice.role === role) release(draft);
      if (role === 'ood') lists.exempt.clear();
    }
    // A key may follow another metric of its set, unless it was given a role of another sort, or named in this layer.
    const mayFollow = (draft: KeyDraft, choice = chosen.get(draft)): boolean =>
      !draft.nonScore && (!choice || (isTested(choice) && (choice.by !== 'key' || choice.source !== source)));

    for (const { role, by, items } of selectionsOf(layer, drafts)) {
      if (by === 'key' && (role === 'in-domain' || (role === 'ood' && source === 'file'))) {
        const others = drafts.filter(({ set, metric }) => set === items[0].set && metric !== items[0].metric);
        for (const draft of others) if (mayFollow(draft)) chosen.set(draft, { role, source, by: 'set' });
      }
      // `eval_*` means the scores, not the runtimes or the training loss, unless it matches nothing else.
      const scores = items.filter(({ nonScore, split }) => !nonScore && split !== 'train');
      for (const draft of isTested({ role }) && scores.length > 0 ? scores : items) {
        // A wide OOD glob leaves alone what was said to be in-domain or ignored.
        if (by === 'glob' && role === 'ood' && (chosen.get(draft)?.role ?? role) !== role) continue;
        if (role === 'guess') release(draft);
        else chosen.set(draft, { role, source, by });
      }
    }
  }
  for (const [draft, { role, source, by }] of chosen) {
    draft.decide(role, `Chosen by ${SOURCE_NAMES[source]}.`, source);
    draft.chosenBy = by;
  }
  return lists;
}

/** Once roles are guessed: beside a list of OOD keys, no other is OOD. */
export function applyOodList(drafts: readonly KeyDraft[], { ood, exempt }: Lists): void {
  if (!ood) return;
  for (const draft of drafts.filter((each) => !each.chosenBy && !exempt.has(each))) {
    draft.leftOutAs = undefined;
    if (draft.role === 'ood')
      draft.decide('ignored', `Not among the OOD keys chosen by ${SOURCE_NAMES[ood]}.`, ood);
  }
}

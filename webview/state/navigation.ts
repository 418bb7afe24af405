/** Where the reader is, and what they have chosen. A page shows one view at a time. */
import { computed, signal } from '@preact/signals';
import type { Choices, Destination } from '../../src/page/controls';
import type { Selection } from '../../src/protocol';
import { onMessage, remembered, send } from './host';

type Subject = Pick<Selection, 'group' | 'run'>;

export const NO_SUBJECT = { group: '', run: '' };
export const NO_FILTERS = { where: '', runs: '', fromStep: '', toStep: '' };
const SHARED = ['experiment', 'group', 'run'] as const;

/** The extension keeps it for the workspace, and tells every page. */
export const selection = signal<Selection>({});
export const isSelectionKnown = signal(false);
export const view = remembered('view', 'overview');
/** The group or run that a link led to. It holds on that view alone, so that the reader's own choice stays. */
export const linked = remembered<Subject>('linked', {});
/** How many rows the view's tables have asked for, if more than came at first. */
export const mostRows = signal<number>();
const choicesByView = remembered<Partial<Record<string, Choices>>>('choices', {});
const scroll = remembered('scroll', 0);

/** The view's own choices. They outlast live updates, other tabs and reloads. */
export const choices = computed(() => choicesByView.value[view.value] ?? {});
export const chosenSubject = computed(() => subjectIn(selection.value));
/** The group or run that the view is about. */
export const subject = computed(() => (namedIn(linked.value) ? linked.value : chosenSubject.value));

export function namedIn({ group, run }: Subject): string | undefined {
  return run ?? group;
}

function subjectIn({ group, run }: Subject = {}): Subject {
  return run ? { run } : group ? { group } : {};
}

/** A view's own choices name the models and sets of one experiment, and a new choice of runs outweighs a link. */
function adopt(next: Selection): void {
  const changed = SHARED.filter((name) => isSelectionKnown.value && next[name] !== selection.value[name]);
  if (changed.includes('experiment')) choicesByView.value = {};
  if (changed.length > 0) linked.value = {};
  selection.value = next;
  isSelectionKnown.value = true;
}

let unconfirmed = 0;
onMessage('selection', (message) => {
  // The echo of an earlier change must not undo a later one.
  if (message.isEcho) unconfirmed--;
  if (unconfirmed === 0) adopt(message.selection);
});

/** Merges a change. An empty text clears a part, and a new subject takes the place of the last. */
export function select(change: Selection): void {
  const merged = { ...selection.value, ...(SHARED.some((name) => change[name]) && NO_SUBJECT), ...change };
  adopt(Object.fromEntries(Object.entries(merged).filter(([, text]) => text)));
  unconfirmed++;
  send({ kind: 'select', selection: selection.value });
}

function keep(all: Choices): void {
  const own = Object.entries(all).filter(([name, text]) => text && !SHARED.some((other) => other === name));
  choicesByView.value = { ...choicesByView.value, [view.value]: Object.fromEntries(own) };
}

/** Set by a choice whose result the reader should see. A heading with a `focus` takes it up. */
export const attention = { isDue: false };

/** Merges a change into the view's choices, or for what all views share, into the selection. */
export function choose(change: Choices): void {
  // Another group is read from the top.
  attention.isDue = Object.keys(change).some(
    (name) => change[name] && !(name in NO_SUBJECT) && name !== 'of',
  );
  if (change.experiment) select({ experiment: change.experiment });
  if (change.group || change.run) select(subjectIn(change));
  if (namedIn(change) !== undefined) linked.value = {};
  keep({ ...choices.value, ...change });
}

// Answers arrive after the first paint, so the old scroll position is taken up as the page grows to reach it.
const scrolledTo = scroll.value;
const growing = new ResizeObserver(() => {
  window.scrollTo(0, scrolledTo);
  if (window.scrollY >= scrolledTo - 1) growing.disconnect();
});
growing.observe(document.body);
for (const input of ['wheel', 'pointerdown', 'keydown']) addEventListener(input, () => growing.disconnect());
addEventListener('scrollend', () => (scroll.value = window.scrollY));

/** A selection replaces the view's own choices; without one, the view is as it was left. */
export function goTo({ view: id, selection: given }: Destination): void {
  if (given?.experiment) select({ experiment: given.experiment });
  view.value = id;
  if (given) keep(given);
  linked.value = subjectIn(given);
  mostRows.value = undefined;
  attention.isDue = false;
  growing.disconnect();
  window.scrollTo(0, 0);
}
onMessage('show', ({ destination }) => goTo(destination));

/** Opens the editor-area panel, from either page. */
export function show(destination: Destination): void {
  send({ kind: 'show', destination });
}

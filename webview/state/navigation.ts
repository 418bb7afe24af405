import type { Destination } from '../../src/analyses/finding';
import { onMessage, saved, send } from './host';
import { Store, useStore } from './store';

export type Selection = Partial<Record<string, string>>;

interface Place {
  view: string;
  selections: Partial<Record<string, Selection>>;
  scroll: number;
}

const place = new Store<Place>({
  view: 'agreement',
  selections: {},
  scroll: 0,
  ...(saved.read() as Partial<Place> | undefined),
});
place.subscribe(() => saved.write(place.value));

/** Goes to a view of this page. A selection replaces the view's own; without one, the view is as it was left. */
export function goTo({ view, selection }: Destination): void {
  const { selections } = place.value;
  place.set({ view, selections: selection ? { ...selections, [view]: selection } : selections, scroll: 0 });
  window.scrollTo(0, 0);
}

/** Opens the editor-area panel, from either page. */
export function show(destination: Destination): void {
  send({ kind: 'show', destination });
}

export function useView(): string {
  return useStore(place).view;
}

/** A view's choices. They outlast live updates, other tabs and reloads. The setter merges. */
export function useSelection(view: string): [Selection, (change: Selection) => void] {
  const change = (changed: Selection): void => {
    const { selections } = place.value;
    place.set({ ...place.value, selections: { ...selections, [view]: { ...selections[view], ...changed } } });
  };
  return [useStore(place).selections[view] ?? {}, change];
}

/** Answers arrive after the first paint, so the old scroll position is taken up as the page grows to reach it. */
function keepScroll(): void {
  const wanted = place.value.scroll;
  const growing = new ResizeObserver(() => {
    window.scrollTo(0, wanted);
    if (window.scrollY >= wanted - 1) growing.disconnect();
  });
  growing.observe(document.body);
  for (const input of ['wheel', 'pointerdown', 'keydown']) {
    window.addEventListener(input, () => growing.disconnect(), { once: true });
  }
  onMessage('show', () => growing.disconnect());
  window.addEventListener('scrollend', () => {
    place.value = { ...place.value, scroll: window.scrollY };
    saved.write(place.value);
  });
}

export function startNavigation(): void {
  onMessage('show', ({ destination }) => goTo(destination));
  keepScroll();
}

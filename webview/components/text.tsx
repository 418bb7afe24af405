import type { ComponentChildren, VNode } from 'preact';
import { send } from '../state/host';
import { Link } from './controls';

export function Provisional(): VNode {
  return (
    <span class="chip" title="A run is still growing, so this may change.">
      provisional
    </span>
  );
}

/** The answer in a sentence. Every view begins with one. */
export function Headline(props: { provisional?: boolean; children: ComponentChildren }): VNode {
  return (
    <p class="headline">
      {props.children} {props.provisional && <Provisional />}
    </p>
  );
}

export function Notes({ notes }: { notes: readonly string[] }): VNode | null {
  if (notes.length === 0) return null;
  return (
    <ul class="notes">
      {notes.map((note) => (
        <li key={note}>{note}</li>
      ))}
    </ul>
  );
}

export function Section(props: { title: string; children: ComponentChildren }): VNode {
  return (
    <section>
      <h2>{props.title}</h2>
      {props.children}
    </section>
  );
}

/** A verdict as a word. `tone` adds the heatmap's colour, which never carries the meaning alone. */
export function Chip(props: {
  tone?: 'positive' | 'negative';
  hint?: string;
  children: ComponentChildren;
}): VNode {
  return (
    <span class={`chip ${props.tone ?? ''}`} title={props.hint}>
      {props.children}
    </span>
  );
}

export function FileLink({ file, line }: { file: string; line?: number }): VNode {
  return (
    <Link hint={`Open ${file}`} onClick={() => send({ kind: 'open-file', file, line })}>
      {file.split(/[\\/]/).slice(-2).join('/')}
    </Link>
  );
}

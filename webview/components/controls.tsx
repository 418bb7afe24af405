import type { ComponentChildren, RenderableProps, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { send } from '../state/host';

type LinkProps = RenderableProps<{ hint?: string; expanded?: boolean; onClick: () => void }>;

/** An action that reads as a link, inside a sentence or a table. */
export function Link({ hint, expanded, ...rest }: LinkProps): VNode {
  return <button type="button" class="link" aria-expanded={expanded} title={hint} {...rest} />;
}

export function FileLink({ file, name, line }: { file: string; name: string; line?: number }): VNode {
  return (
    <Link hint={`Open ${file}`} onClick={() => send({ kind: 'open-file', file, line })}>
      {name}
    </Link>
  );
}

export function Chip({ alarming, ...rest }: RenderableProps<{ alarming?: boolean; title?: string }>): VNode {
  return <span class={alarming ? 'chip alarming' : 'chip'} {...rest} />;
}

/** Its content is built only once it is opened. */
export function Folded(props: { title: ComponentChildren; children: () => ComponentChildren }): VNode {
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{props.title}</summary>
      {open && props.children()}
    </details>
  );
}

export interface FieldProps<Value = string> {
  label: string;
  value: Value;
  hint?: string;
  onChange: (value: Value) => void;
}

export function Checkbox({ label, value, onChange }: FieldProps<boolean>): VNode {
  return (
    <vscode-checkbox
      checked={value}
      onChange={({ currentTarget: { checked } }) => checked !== value && onChange(checked)}
    >
      {label}
    </vscode-checkbox>
  );
}

const TYPING_PAUSE_MS = 350;

/**
 * Reports its text once typing pauses. What is being typed is never replaced by an answer that comes meanwhile.
 * `problem` says why the text is not used.
 */
export function TextField(props: FieldProps & { placeholder?: string; problem?: string }): VNode {
  const [typed, setTyped] = useState<string>();
  const timer = useRef<number>();
  const field = useRef<HTMLElement & { value: string; placeholder: string }>(null);
  useLayoutEffect(() => {
    if (document.activeElement !== field.current) setTyped(undefined);
  }, [props.value]);
  // Reported after a move to another view, the text would become a choice of that view.
  useLayoutEffect(() => () => window.clearTimeout(timer.current), []);
  return (
    <>
      <vscode-text-field
        ref={field}
        value={typed ?? props.value}
        title={props.hint}
        placeholder={props.placeholder}
        onInput={({ currentTarget: { value } }) => {
          setTyped(value);
          window.clearTimeout(timer.current);
          timer.current = window.setTimeout(() => props.onChange(value), TYPING_PAUSE_MS);
        }}
      >
        <span class="muted">{props.label}</span>
      </vscode-text-field>
      {props.problem && (
        <p class="notice warning problem" role="alert">
          {props.problem}
        </p>
      )}
    </>
  );
}

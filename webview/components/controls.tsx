import type { ComponentChildren, VNode } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';

export function Button(props: {
  onClick: () => void;
  secondary?: boolean;
  disabled?: boolean;
  hint?: string;
  children: ComponentChildren;
}): VNode {
  return (
    <vscode-button
      appearance={props.secondary ? 'secondary' : 'primary'}
      disabled={props.disabled}
      title={props.hint}
      onClick={props.onClick}
    >
      {props.children}
    </vscode-button>
  );
}

/** An action that reads as a link, inside a sentence or a table. */
export function Link(props: { onClick: () => void; hint?: string; children: ComponentChildren }): VNode {
  return (
    <button type="button" class="link" title={props.hint} onClick={props.onClick}>
      {props.children}
    </button>
  );
}

export interface Option {
  value: string;
  label: string;
}

const MOST_OPTIONS = 300;

export function Select(props: {
  label: string;
  value: string;
  options: readonly (Option | string)[];
  onChange: (value: string) => void;
  hint?: string;
  wide?: boolean;
}): VNode {
  const id = useId();
  const dropdown = useRef<HTMLElement & { value: string }>(null);
  const all = props.options.map((option) =>
    typeof option === 'string' ? { value: option, label: option } : option,
  );
  const options = all.filter(({ value }, at) => at < MOST_OPTIONS || value === props.value);
  // The toolkit's dropdown forgets a value that is set before it has taken in its options.
  useLayoutEffect(() => {
    const frame = requestAnimationFrame(() => dropdown.current && (dropdown.current.value = props.value));
    return () => cancelAnimationFrame(frame);
  });
  return (
    <div class={props.wide ? 'field wide' : 'field'} title={props.hint}>
      <span id={id}>{props.label}</span>
      <vscode-dropdown
        key={JSON.stringify(options)}
        ref={dropdown}
        aria-labelledby={id}
        onChange={() => {
          const value = dropdown.current?.value;
          if (value !== undefined && value !== props.value) props.onChange(value);
        }}
      >
        {options.map(({ value, label }) => (
          <vscode-option key={value} value={value} title={label}>
            {label}
          </vscode-option>
        ))}
      </vscode-dropdown>
    </div>
  );
}

export function Checkbox(props: {
  label: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
}): VNode {
  return (
    <vscode-checkbox
      checked={props.checked}
      onChange={({ currentTarget }) => {
        const { checked } = currentTarget as HTMLElement & { checked: boolean };
        if (checked !== props.checked) props.onChange(checked);
      }}
    >
      {props.label}
    </vscode-checkbox>
  );
}

export function TextField(props: {
  label: string;
  value: string | undefined;
  placeholder?: string;
  onInput: (value: string) => void;
}): VNode {
  return (
    <vscode-text-field
      value={props.value ?? ''}
      placeholder={props.placeholder}
      onInput={({ currentTarget }) => props.onInput((currentTarget as HTMLElement & { value: string }).value)}
    >
      <span class="muted">{props.label}</span>
    </vscode-text-field>
  );
}

export function Spinner({ label }: { label: string }): VNode {
  return (
    <div class="waiting" role="status">
      <vscode-progress-ring aria-hidden="true" />
      {label}
    </div>
  );
}

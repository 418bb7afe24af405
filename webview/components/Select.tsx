import type { VNode } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Option } from '../../src/page/controls';
import { count } from '../../src/text/phrases';
import { hasWords } from '../../src/text/search';
import type { FieldProps } from './controls';

const MOST_LISTED = 100;
const MOST_AT_ONCE = 24;
/** A choice shows at once. If it has not taken effect after so long, it was refused. */
const TAKES_EFFECT_MS = 8000;

export interface SelectProps extends FieldProps {
  options: readonly Option[];
  /** Text that is no option is taken too. */
  free?: boolean;
}

function labelOf(value: string, options: readonly Option[]): string {
  return options.find((option) => option.value === value)?.label ?? value;
}

function matching(options: readonly Option[], typed: string, free = false): Option[] {
  const found = options.filter(({ label }) => label && hasWords(label, typed));
  const exact = found.filter(({ label }) => label === typed);
  const asTyped = free && typed && exact.length === 0 ? [{ value: typed, label: `Use “${typed}”` }] : [];
  return [...new Set([...exact, ...found, ...asTyped])];
}

/**
 * A menu that finds among any number of options by typing, which the toolkit's can't. For picking `several`,
 * it stays open and offers all that match.
 */
function Combobox(
  props: Omit<SelectProps, 'onChange'> & { several?: true; onPick: (values: string[]) => void },
): VNode {
  const { label, value, options, several } = props;
  const id = useId();
  const input = useRef<HTMLInputElement>(null);
  /** Undefined while the list is closed. */
  const [typed, setTyped] = useState<string>();
  const [marked, setMarked] = useState<string>();
  const open = typed !== undefined;
  const found = open ? matching(options, typed, props.free) : [];
  const offersAll = several && typed && found.length > 1 && found.length <= MOST_AT_ONCE;
  const all = { value: '', label: `All ${found.length} that match` };
  const listed = offersAll ? [all, ...found] : found.slice(0, MOST_LISTED);
  const active = listed.find((option) => option.value === marked) ?? listed.at(0);
  const activeId = active && `${id}-${listed.indexOf(active)}`;
  const current = labelOf(value, options);
  const letters = options.reduce((most, option) => Math.max(most, option.label.length + 6), label.length);
  const width = Math.max(Math.min(44, letters), current.length + 6);

  useLayoutEffect(() => {
    if (activeId) document.getElementById(activeId)?.scrollIntoView({ block: 'nearest' });
  }, [activeId]);
  // Text that is typed after a choice, an Escape or a new label must replace what is shown, and not run on from it.
  useLayoutEffect(() => {
    if (!open && document.activeElement === input.current) input.current?.select();
  }, [open, current]);
  const begin = (text: string): void => {
    setTyped(text);
    setMarked(text ? undefined : value);
  };
  const take = (option?: Option): void => {
    const picked = option === all ? found : option ? [option] : [];
    if (!several || !option || picked.length === found.length) setTyped(undefined);
    if (option) props.onPick(picked.map((each) => each.value));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (move && !active) begin('');
    else if (move && active) setMarked(listed.at((listed.indexOf(active) + move) % listed.length)?.value);
    else if (open && ['Enter', 'Escape'].includes(event.key))
      take(event.key === 'Enter' ? active : undefined);
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  return (
    <div class="field" title={props.hint} style={{ '--width': `${width}ch` }}>
      <label for={id}>{label}</label>
      <input
        id={id}
        ref={input}
        role="combobox"
        autocomplete="off"
        spellcheck={false}
        aria-autocomplete="list"
        aria-expanded={open}
        aria-controls={open ? `${id}-list` : undefined}
        aria-activedescendant={activeId}
        value={typed ?? current}
        title={props.hint ?? current}
        placeholder={current || 'Type to find'}
        onFocus={({ currentTarget }) => currentTarget.select()}
        onClick={() => open || begin('')}
        onInput={({ currentTarget }) => begin(currentTarget.value)}
        onBlur={() => take()}
        onKeyDown={onKeyDown}
      />
      {open && (
        <div class="menu" onMouseDown={(event) => event.preventDefault()}>
          <ul id={`${id}-list`} role="listbox" aria-label={label}>
            {listed.map((option, at) => (
              <li
                id={`${id}-${at}`}
                role="option"
                aria-selected={option === active}
                onClick={() => take(option)}
              >
                {option.label}
              </li>
            ))}
          </ul>
          <p role="status">
            {found.length === 0 && 'Nothing matches.'}
            {found.length > listed.length &&
              `${count(found.length - listed.length, 'more', 'more')}: type to find them.`}
          </p>
        </div>
      )}
    </div>
  );
}

export function Select(props: SelectProps): VNode {
  const [pending, setPending] = useState<string>();
  useLayoutEffect(() => setPending(undefined), [props.value]);
  useLayoutEffect(() => {
    const timer = setTimeout(() => setPending(undefined), TAKES_EFFECT_MS);
    return () => clearTimeout(timer);
  }, [pending]);
  const value = pending ?? props.value;
  const onPick = ([picked]: string[]): void => {
    if (picked === value) return;
    setPending(picked);
    props.onChange(picked);
  };
  return <Combobox {...props} value={value} onPick={onPick} />;
}

/** Several options, each of which can be taken away again. */
export function MultiSelect(props: FieldProps<readonly string[]> & { options: readonly Option[] }): VNode {
  const { label, value: values, options, onChange } = props;
  const rest = options.filter(({ value }) => !values.includes(value));
  return (
    <>
      {rest.length === 0 ? (
        <span class="muted">{label}</span>
      ) : (
        <Combobox
          several
          label={label}
          value=""
          options={rest}
          onPick={(more) => onChange([...values, ...more])}
        />
      )}
      {values.map((value) => (
        <button
          key={value}
          type="button"
          class="chip removable"
          aria-label={`Remove ${labelOf(value, options)}`}
          onClick={() => onChange(values.filter((other) => other !== value))}
        >
          {labelOf(value, options)}
        </button>
      ))}
    </>
  );
}

/** The actions and controls that blocks describe. */
import type { VNode } from 'preact';
import type { Action, Control } from '../../src/page/controls';
import { Checkbox, Link, TextField } from '../components/controls';
import { Select, type SelectProps } from '../components/Select';
import { useSubjectOptions } from '../components/Toolbar';
import { execute, send } from '../state/host';
import { choices, choose, namedIn, show, subject, view } from '../state/navigation';

function perform(action: Action): void {
  if ('choose' in action) choose(action.choose);
  else if ('show' in action) show(action.show);
  else if ('edit' in action) send({ kind: 'edit', edits: [action.edit], run: action.run });
  else if ('file' in action) send({ kind: 'open-file', file: action.file, line: action.line });
  else if ('command' in action) execute(action.command);
  else
    send({
      kind: 'copy-table',
      view: view.value,
      choices: { ...choices.value, ...subject.value },
      format: action.copy,
    });
}

export function links(actions: readonly Action[] = []): VNode {
  const all = actions.map((action) => <Link onClick={() => perform(action)}>{action.label}</Link>);
  return <span class="actions inline">{all}</span>;
}

export function buttons(actions: readonly Action[] = []): VNode | null {
  const all = actions.map((action, at) => (
    <vscode-button appearance={at > 0 ? 'secondary' : 'primary'} onClick={() => perform(action)}>
      {action.label}
    </vscode-button>
  ));
  return all.length > 0 ? <p class="actions">{all}</p> : null;
}

/** The toolbar chooses among groups and runs, which leaves a page only its pools and tables to offer. */
function PoolPicker(props: SelectProps): VNode | null {
  const names = new Set(useSubjectOptions().flatMap(({ name, label }) => [name, label]));
  const options = props.options.filter(({ value }) => !names.has(value));
  if (names.size === 0) return null;
  if (options.length > 1 && !namedIn(subject.value))
    return <Select {...props} label="Pool" options={options} />;
  const shown = props.options.find(({ value }) => value === props.value);
  return <span class="muted">Showing: {shown?.label ?? props.value}</span>;
}

export function field(control: Control): VNode {
  const key = control.label;
  if (control.kind === 'setting') {
    const editsFor = (chosen: string) =>
      control.options.flatMap(({ value, edit }) => (value === chosen ? edit : []));
    const save = (value: string): void => send({ kind: 'edit', edits: editsFor(value), run: control.run });
    return <Select key={key} {...control} onChange={save} />;
  }
  const set = (value: string): void => choose({ [control.param]: value });
  if (control.kind === 'text') return <TextField key={key} {...control} onChange={set} />;
  if (control.kind === 'toggle') {
    const isOn = (choices.value[control.param] ?? control.value) === 'true';
    return <Checkbox key={key} {...control} value={isOn} onChange={(on) => set(on ? 'true' : '')} />;
  }
  const cleared = Object.fromEntries((control.clears ?? []).map((name) => [name, '']));
  const Picker = control.param === 'of' ? PoolPicker : Select;
  return (
    <Picker key={key} {...control} onChange={(value) => choose({ ...cleared, [control.param]: value })} />
  );
}

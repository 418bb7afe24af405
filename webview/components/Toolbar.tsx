/** The one selection that every view follows: experiment, runs and filters. */
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Option } from '../../src/page/controls';
import { describeFilters, type Selection } from '../../src/protocol';
import { parseStep } from '../../src/text/numbers';
import { count } from '../../src/text/phrases';
import { send } from '../state/host';
import {
  chosenSubject,
  linked,
  namedIn,
  NO_FILTERS,
  NO_SUBJECT,
  select,
  selection,
  subject,
} from '../state/navigation';
import { useAnswer, useResult } from '../state/queries';
import { Link, TextField } from './controls';
import { Select } from './Select';

/** A group and a run may have the same name, so an option's value is the subject itself, as JSON. */
export function useSubjectOptions(): (Option & { name: string })[] {
  const { groups = [], runs = [] } = useResult('subjects', {}) ?? {};
  return [
    ...groups.map(({ name, size, noun }) => ({
      name,
      value: JSON.stringify({ group: name }),
      label: `${name} (${count(size, noun)})`,
    })),
    ...runs.map(({ id, name }) => ({ name: id, value: JSON.stringify({ run: id }), label: name })),
  ];
}

function ExperimentPicker(): VNode | null {
  const { chosen = '', all = [] } = useResult('experiments', {}) ?? {};
  if (all.length < 2) return null;
  const isAutomatic = !selection.value.experiment && !namedIn(selection.value);
  return (
    <Select
      label="Experiment"
      hint="Files of one shape are one experiment. Every count, view and warning is about this one."
      value={isAutomatic ? '' : chosen}
      options={[
        { value: '', label: isAutomatic ? `Automatic: ${chosen}` : 'Automatic' },
        ...all.map(({ name, size }) => ({ value: name, label: `${name} (${size})` })),
      ]}
      onChange={(experiment) => select({ ...NO_SUBJECT, experiment })}
    />
  );
}

function RunsPicker(): VNode | null {
  const chosen = chosenSubject.value;
  const options = [{ value: '{}', label: 'Automatic' }, ...useSubjectOptions()];
  if (options.length < 3 && !namedIn(chosen)) return null;
  // A page may have chosen a lone run by its group's name, and a choice may outlast its run.
  const listed = options.find(
    ({ value, label }) => value === JSON.stringify(chosen) || label === chosen.group,
  );
  return (
    <Select
      label="Runs"
      hint="Automatic answers for all runs, and draws the one that was written last."
      value={listed?.value ?? namedIn(chosen) ?? ''}
      options={options}
      onChange={(picked) => select({ ...NO_SUBJECT, ...JSON.parse(picked) })}
    />
  );
}

/** Says so when a page shows other runs than the picker does. */
function OtherRuns(): VNode | null {
  const chosen = namedIn(chosenSubject.value);
  const { answer, outdated } = useAnswer('subject', chosenSubject.value);
  if (JSON.stringify(subject.value) !== JSON.stringify(chosenSubject.value))
    return (
      <p class="notice">
        This page shows {namedIn(subject.value)}.{' '}
        <Link onClick={() => select(subject.value)}>Show it on every page</Link>
        {' · '}
        <Link onClick={() => (linked.value = {})}>Back to {chosen ?? 'Automatic'}</Link>
      </p>
    );
  if (!chosen || outdated || answer?.state !== 'ready' || answer.result?.isChosen) return null;
  return (
    <p class="notice" role="status">
      {chosen} was renamed, removed or filtered out, so other runs are shown.{' '}
      <Link onClick={() => select(NO_SUBJECT)}>OK</Link>
    </p>
  );
}

function Grouping(): VNode | null {
  const grouping = useResult('grouping', subject.value);
  if (!grouping) return null;
  const { run, perRun, groupBy, hparams } = grouping;
  const option = (label: string, perRun: boolean, groupBy: readonly string[]): Option => ({
    label,
    value: JSON.stringify({ perRun, groupBy }),
  });
  const lists = [groupBy, ...hparams.filter((name) => name !== groupBy.join()).map((name) => [name])];
  return (
    <Select
      label="Group"
      hint="Which runs are pooled into one result. It is saved in ood-lens.yaml."
      value={option('', perRun, groupBy).value}
      options={[
        option('Seeds together', false, []),
        // The keys stay in the file, so that going back to them loses nothing.
        option('Each run alone', true, groupBy),
        ...lists.flatMap((names) => (names.length > 0 ? option(`By ${names.join(', ')}`, false, names) : [])),
      ]}
      onChange={(value) =>
        send({ kind: 'edit', run, edits: [{ kind: 'settings', settings: JSON.parse(value) }] })
      }
    />
  );
}

function filter(name: keyof Selection, label: string, placeholder: string): VNode {
  const [value = '', isStep] = [selection.value[name], name.endsWith('Step')];
  const isRefused = isStep && value && parseStep(value) === undefined;
  return (
    <TextField
      label={label}
      placeholder={placeholder}
      value={value}
      hint={isStep ? undefined : 'Put ; between several.'}
      problem={isRefused ? `"${value}" is not used: a step is a number, such as 2500 or 10k.` : undefined}
      onChange={(typed) => select({ [name]: typed.trim() })}
    />
  );
}

export function Toolbar({ canFilter }: { canFilter?: boolean }): VNode {
  const [filtersShown, setFiltersShown] = useState(false);
  // A filter changes every answer, so it is never out of sight.
  const filters = describeFilters(selection.value);
  return (
    <div class="selection">
      <div class="toolbar" role="group" aria-label="Selection">
        <ExperimentPicker />
        <RunsPicker />
        {canFilter && (
          <Link expanded={filtersShown} onClick={() => setFiltersShown(!filtersShown)}>
            Filter
          </Link>
        )}
        {filters && (
          <p class="notice">
            Only {filters}. <Link onClick={() => select(NO_FILTERS)}>Clear</Link>
          </p>
        )}
      </div>
      {filtersShown && (
        <div class="toolbar" role="group" aria-label="Filters">
          {filter('runs', 'Runs named', '410m; *resnet*')}
          {filter('where', 'Where', 'lr=0.1; width=32')}
          {filter('fromStep', 'From step', '10k')}
          {filter('toStep', 'To step', '10k')}
          <Grouping />
        </div>
      )}
      <OtherRuns />
    </div>
  );
}

/** What is said around an answer: how the logs were read, what was assumed, and what was found. */
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { assumedBy } from '../../src/page/assumed';
import { FINDING_TITLES } from '../../src/page/findingCatalogue';
import type { QueryParams, QueryResult } from '../../src/protocol';
import { count, listOf } from '../../src/text/phrases';
import { send } from '../state/host';
import { goTo, show } from '../state/navigation';
import { useResult } from '../state/queries';
import { Chip, FileLink, Folded, Link } from './controls';
import { Select } from './Select';

type Assumption = QueryResult<'assumptions'>['assumptions'][number];
type Finding = QueryResult<'findings'>[number];

const SEVERITY_NAMES = { error: 'Error', warning: 'Warning', info: 'Note' };
const CHANGES: Partial<Record<Assumption['kind'], string>> = {
  control: 'Choose the in-domain set',
  direction: 'Say which is better',
  families: 'Count each part',
  'left-out': 'Use as a test set',
  metric: 'Choose another metric',
  question: 'Choose the scores',
  scores: 'Leave some out',
};

export function Provisional(): VNode {
  return (
    <Chip title="A log behind this answer is still being written, so the answer may change.">
      still training
    </Chip>
  );
}

export function NextStep({ text }: { text?: string }): VNode | null {
  return text ? (
    <p>
      <strong>Next:</strong> {text}
    </p>
  ) : null;
}

export function ReadingLine(): VNode | null {
  const line = useResult('readingLine', {});
  if (!line) return null;
  return (
    <p class="muted">
      {line} <Link onClick={() => goTo({ view: 'reading' })}>Check the reading</Link>
    </p>
  );
}

export function ProblemCount(): VNode | null {
  const total = useResult('problems', { most: 0 })?.total;
  if (!total) return null;
  return <Link onClick={() => show({ view: 'files' })}>Open Files for {count(total, 'file problem')}</Link>;
}

function Assumed({ kind, text, choices, run }: Assumption & { run?: string }): VNode {
  const [open, setOpen] = useState(false);
  const options = choices.map(({ label }, at) => ({ value: String(at), label }));
  const question = kind === 'control' ? 'Which set is in-domain?' : 'Change it to';
  const save = (value: string): void => {
    send({ kind: 'edit', run, edits: [choices[Number(value)].edit] });
    setOpen(false);
  };
  return (
    <li>
      <p class="muted">
        {text}{' '}
        {choices.length > 0 && (
          <Link expanded={open} onClick={() => setOpen(!open)}>
            {CHANGES[kind] ?? 'Read it another way'}
          </Link>
        )}
      </p>
      {open && <Select label={question} value="" options={options} onChange={save} />}
    </li>
  );
}

/** What was taken for granted about the runs that are shown, each with the way to change it. */
export function Assumptions(props: {
  about: QueryParams<'assumptions'>;
  most?: number;
  view?: string;
}): VNode | null {
  const { assumptions = [], run } = useResult('assumptions', props.about) ?? {};
  const shown = assumedBy(props.view, assumptions).slice(0, props.most);
  if (shown.length === 0) return null;
  return (
    <ul class="assumptions" aria-label="Assumptions">
      {shown.map((assumption) => (
        <Assumed key={assumption.text} {...assumption} run={run} />
      ))}
    </ul>
  );
}

function Detail({ message, nextStep, provisional, evidence }: Finding): VNode {
  const page = useResult('views', {})?.find(({ id }) => id === evidence.destination.view);
  return (
    <div class="detail">
      <p>
        {message} {provisional && <Provisional />}
      </p>
      <p class="muted">{nextStep}</p>
      <p class="actions">
        <Link onClick={() => show(evidence.destination)}>Open {page?.title ?? 'Data'}</Link>
        {evidence.files[0] && <FileLink file={evidence.files[0]} name="Open the log" />}
      </p>
    </div>
  );
}

/** One line for each code, which opens to the findings that have it. */
export function Findings({
  findings,
  atFirst,
}: {
  findings: readonly Finding[];
  atFirst: number;
}): VNode | null {
  const [most, setMost] = useState(atFirst);
  const codes = [...new Set(findings.map(({ code }) => code))];
  if (codes.length === 0) return null;
  return (
    <ul class="findings" aria-label="Findings">
      {codes.slice(0, most).map((code) => {
        const alike = findings.filter((finding) => finding.code === code);
        const [{ severity, about }] = alike;
        const tally = Object.entries(SEVERITY_NAMES).flatMap(([level, name]) => {
          const { length } = alike.filter((each) => each.severity === level);
          return length > 0 ? count(length, name.toLowerCase()) : [];
        });
        const title = (
          <span title={code}>
            <span class={`severity ${severity}`} role="img" aria-label={SEVERITY_NAMES[severity]} />
            {FINDING_TITLES[code]}
            {alike.length > 1 ? ` (${listOf(tally)})` : about && `: ${about}`}
          </span>
        );
        return (
          <li key={code} data-code={code}>
            <Folded title={title}>{() => alike.map((finding) => <Detail {...finding} />)}</Folded>
          </li>
        );
      })}
      {codes.length > most && (
        <li>
          <Link onClick={() => setMost(Infinity)}>Show {count(codes.length - most, 'more finding')}</Link>
        </li>
      )}
    </ul>
  );
}

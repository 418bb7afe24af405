import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Finding } from '../../src/analyses/finding';
import { send } from '../state/host';
import { show } from '../state/navigation';
import { Link } from './controls';
import { Provisional } from './text';

const SEVERITY_NAMES = { error: 'Error', warning: 'Warning', info: 'Note' };

function FindingItem({ finding }: { finding: Finding }): VNode {
  const { code, severity, message, nextStep, provisional, evidence } = finding;
  const [file] = evidence.files;
  return (
    <li class={`finding ${severity}`} data-code={code}>
      <p>
        <strong>{SEVERITY_NAMES[severity]}:</strong> {message} {provisional && <Provisional />}
      </p>
      <p class="muted">{nextStep}</p>
      <p class="actions">
        <Link onClick={() => show(evidence.destination)}>Show evidence</Link>
        {file && (
          <Link hint={file} onClick={() => send({ kind: 'open-file', file })}>
            Open log
          </Link>
        )}
        <span class="muted">{code}</span>
      </p>
    </li>
  );
}

export function Findings({
  findings,
  atFirst = 4,
}: {
  findings: readonly Finding[];
  atFirst?: number;
}): VNode {
  const [all, setAll] = useState(false);
  return (
    <>
      <ul class="findings">
        {findings.slice(0, all ? undefined : atFirst).map((finding) => (
          <FindingItem finding={finding} />
        ))}
      </ul>
      {!all && findings.length > atFirst && (
        <Link onClick={() => setAll(true)}>Show {findings.length - atFirst} more</Link>
      )}
    </>
  );
}

import type { VNode } from 'preact';
import type { ClaimResult, ClaimVerdict } from '../../../src/analyses/claims/result';
import type { SavedClaim } from '../../../src/study/study';
import { Await } from '../../components/Await';
import { Button, Link, Select } from '../../components/controls';
import { DataTable } from '../../components/DataTable';
import { InDomainQuestion } from '../../components/InDomainQuestion';
import { Chip, Headline, Notes, Section } from '../../components/text';
import { send } from '../../state/host';
import { useSelection } from '../../state/navigation';
import { useResult } from '../../state/queries';
import { ClaimEvidence } from './ClaimEvidence';

function edit(kind: 'add-claim' | 'remove-claim', { claim, better, than }: ClaimResult): void {
  send({ kind: 'edit', run: (better ?? than)?.runs[0], edit: { kind, claim } });
}

function isSame(first: SavedClaim, second: SavedClaim): boolean {
  return first.better === second.better && first.than === second.than && first.on === second.on;
}

function ClaimChip({ verdict }: { verdict: ClaimVerdict }): VNode {
  const tones = { supported: 'positive', contradicted: 'negative', unsupported: undefined } as const;
  return <Chip tone={tones[verdict]}>{verdict}</Chip>;
}

function Checked({ result, isSaved }: { result: ClaimResult; isSaved: boolean }): VNode {
  return (
    <>
      <Headline provisional={result.provisional}>{result.summary}</Headline>
      <p>{result.nextStep}</p>
      {result.better && <InDomainQuestion run={result.better.runs[0]} />}
      <Notes notes={result.notes} />
      {result.sets.length > 0 && <ClaimEvidence {...result} />}
      {!result.unresolved && !isSaved && (
        <p>
          <Button
            hint="Adds it to ood-lens.yaml, to be rechecked as the logs grow."
            onClick={() => edit('add-claim', result)}
          >
            Save this claim
          </Button>
        </p>
      )}
    </>
  );
}

function SavedClaims(props: { saved: readonly ClaimResult[]; onSelect: (claim: SavedClaim) => void }): VNode {
  const describe = ({ claim }: ClaimResult): VNode => (
    <Link onClick={() => props.onSelect(claim)}>
      {claim.better} is more robust than {claim.than}, going by {claim.on}
    </Link>
  );
  return (
    <Section title="Saved claims">
      <DataTable
        label="Saved claims"
        rows={props.saved}
        columns={[
          { title: 'Claim', cell: describe },
          { title: 'Verdict', cell: ({ verdict }) => <ClaimChip verdict={verdict} /> },
          {
            title: 'Action',
            cell: (result) => <Link onClick={() => edit('remove-claim', result)}>Remove</Link>,
          },
        ]}
      />
    </Section>
  );
}

export function ClaimsView(): VNode {
  const [selection, select] = useSelection('claims');
  const saved = useResult('savedClaims', {}) ?? [];
  return (
    <Await query="claimChoices" params={{ better: selection.better }}>
      {({ sides, keys }) => {
        const names = sides.map(({ name }) => name);
        if (names.length < 2 && saved.length === 0) {
          return (
            <Headline>
              A claim compares two runs or groups that have OOD scores, and there are not yet two.
            </Headline>
          );
        }
        const better = selection.better ?? names[0] ?? '';
        const than = selection.than ?? names.find((name) => name !== better) ?? '';
        const claim = { better, than, on: selection.on ?? keys[0] ?? '' };
        const field = (label: string, name: keyof SavedClaim, options: string[]): VNode => (
          <Select
            wide
            label={label}
            value={claim[name]}
            options={[...new Set([...options, claim[name]])]}
            onChange={(value) => select({ ...claim, [name]: value, plotted: undefined })}
          />
        );
        return (
          <>
            <div class="toolbar">
              {field('This model', 'better', names)}
              {field('is more robust than', 'than', names)}
              {field('going by', 'on', keys)}
            </div>
            <Await query="claim" params={claim}>
              {(result) => (
                <Checked result={result} isSaved={saved.some((other) => isSame(other.claim, claim))} />
              )}
            </Await>
            {saved.length > 0 && <SavedClaims saved={saved} onSelect={(chosen) => select({ ...chosen })} />}
          </>
        );
      }}
    </Await>
  );
}

import type { Finding } from './finding';

const SEVERITIES: readonly Finding['severity'][] = ['error', 'warning', 'info'];

/** Within a severity: what overturns a conclusion, then what is missing, then what qualifies a result. */
const CODES = [
  'claim-contradicted',
  'claim-unsupported',
  'claim-unresolved',
  'selection-on-test',
  'label-mismatch',
  'selection-unresolved',
  'ood-conflict',
  'sign-flips-across-models',
  'measure-reverses',
  'single-ood',
  'one-kind-of-shift',
  'no-in-domain',
  'partial-input-explains-gain',
  'at-chance',
  'imbalance-flatters',
  'ood-unrelated',
  'measure-iid-only',
  'explained-by-in-domain',
  'few-checkpoints',
  'fragile',
];

function placeOf({ code }: Finding): number {
  const place = CODES.indexOf(code);
  return place < 0 ? CODES.length : place;
}

/** The gravest first. Findings of one code, and of codes not listed here, keep their order. */
export function rankFindings(findings: readonly Finding[]): Finding[] {
  return findings.toSorted(
    (a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) || placeOf(a) - placeOf(b),
  );
}

/**
 * Every finding's code, with a line for narrow places. Scripts and settings depend on the codes, and docs/findings.md
 * has a heading for each. The order is their weight: what overturns a conclusion, what is missing, what qualifies.
 */
export const FINDING_TITLES = {
  'set-falling': 'A set has fallen from its peak',
  'claim-contradicted': 'A saved claim is contradicted',
  'claim-unsupported': 'A saved claim is unsupported',
  'claim-unresolved': "A saved claim can't be checked",
  'claim-unchecked': "A saved claim's sides can't be compared",
  'winner-depends-on-set': 'The winner depends on the set',
  'winner-within-noise': "The winner's lead is within noise",
  'selection-on-test': 'The checkpoint was picked on a test set',
  'label-mismatch': "A set's labels don't match",
  'selection-unresolved': "The picking rule can't be checked",
  'ood-conflict': 'Two sets pull against each other',
  'no-carry-over': "One set can't stand in for another",
  'sign-flips-across-models': 'Sets relate differently by model',
  'measure-reverses': 'A measure reverses under shift',
  'single-ood': 'A run has only one OOD set',
  'one-kind-of-shift': 'Only one kind of shift',
  'no-in-domain': 'No in-domain set',
  'partial-input-explains-gain': 'Partial input explains the gain',
  'at-chance': 'No better than a guess',
  'imbalance-flatters': 'Class imbalance flatters accuracy',
  'ood-unrelated': 'Two sets are unrelated',
  'measure-iid-only': 'A measure works only in-domain',
  'explained-by-in-domain': 'A set only tracks in-domain',
  'run-diverged': 'A run diverged',
  'few-checkpoints': 'Too few checkpoints',
  fragile: 'A result rests on few points',
} as const;

export type FindingCode = keyof typeof FINDING_TITLES;

export const FINDING_CODES = Object.keys(FINDING_TITLES) as FindingCode[];

import type { ScorePair } from '../../stats/modelDifference';
import type { SavedClaim } from '../../study/study';
import type { Finding } from '../finding';
import type { ScoreAxis } from '../shared/axes';
import type { Contrast } from '../shared/samples';

/** A claim is unresolved when a name fits nothing or several things, and unchecked when its sides can't be compared. */
export type ClaimVerdict = 'supported' | 'unsupported' | 'contradicted' | 'unchecked' | 'unresolved';

/** How far the side that is said to be better is ahead. Positive favours it, also for a loss or an error rate. */
export type Lead = Pick<Contrast, 'difference' | 'ci' | 'p'>;

/** Percentage points for accuracies and the like; otherwise the metric's own unit. */
export type Unit = 'points' | 'logged';

/** A model on the plot of an OOD set against the in-domain one. Scores are on their logged scale. */
export interface ClaimPoint {
  run: string;
  side: 'better' | 'than' | 'others';
  inDomain: number;
  ood: number;
  /** In the range that was compared: the curve's height at the model, and how far above it the model lies. */
  expected?: number;
  distance?: number;
}

/** How the two sides compare on one OOD set. */
export interface SetComparison extends Pick<Contrast, 'ci' | 'p' | 'source' | 'pairing'> {
  difference: number | null;
  unit: Unit;
  /** The difference of the two sides' means, with nothing controlled for. */
  plain: Lead | null;
  /** Whether `difference` is the one at equal in-domain scores. If not, it is the plain one. */
  matched: boolean;
  /** Where it is not: how steep a trend with the in-domain score would explain it, and the steepest that `ci` allows for. */
  slope: number | null;
  steepest?: number;
  /** The in-domain scores that were compared, on the logged scale. */
  range: [number, number] | null;
  /** The curve through the models, where one was fitted. */
  curve?: ScorePair[];
  points(): ClaimPoint[];
  /** Why the set has no verdict, or why that is not what the interval suggests. */
  reason?: string;
  /** The set is in-domain for a whole side. */
  isTrainedOn?: boolean;
}

export interface ClaimSet extends SetComparison {
  key: string;
  label: string;
  metric: string;
  axis: ScoreAxis;
  /** True for the set that the claim goes by. */
  claimed: boolean;
  /** p after Holm's correction for the number of sets. A set must pass it to oppose the claim. */
  q: number | null;
  outcome: 'backs' | 'opposes' | 'unclear' | 'undefined';
  /** The key of the set that this one is a copy or near-copy of. The two count once. */
  copyOf?: string;
}

export interface Judgement {
  verdict: ClaimVerdict;
  /** The answer in plain words, with the numbers in it. */
  summary: string;
  /** Its main sentence, without the verdict. */
  gist: string;
  nextStep: string;
  /** Limits of the answer, such as one seed a side. */
  notes: string[];
  /** Null where the sides share no in-domain set: the claim is then judged as "better". */
  inDomain: (Lead & { unit: Unit }) | null;
  inDomainAxis?: ScoreAxis;
  /** Which checkpoints were compared, to follow "Scores are". */
  ruleText: string;
  /** The claimed set first. */
  sets: ClaimSet[];
}

export interface ClaimSide {
  /** The run or group that the claim's name resolved to, or the pattern as given. */
  name: string;
  runs: string[];
  /** The name to save, which goes on meaning these models as rows come and go. */
  savedAs: string;
}

/** "`better` is more robust than `than`, going by set `on`", checked on every OOD set. */
export interface ClaimResult extends Judgement {
  /** As it was asked or saved. */
  claim: SavedClaim;
  /** The path of the study file that holds it, for a saved claim. */
  savedIn: string | null;
  provisional: boolean;
  better: ClaimSide | null;
  than: ClaimSide | null;
  inDomainLabel: string;
  findings: Finding[];
}

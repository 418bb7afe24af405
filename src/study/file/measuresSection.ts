export type MeasureFamily =
  | 'norm'
  | 'margin'
  | 'sharpness'
  | 'optimization'
  | 'information-criteria'
  | 'output'
  | 'calibration'
  | 'other';

export interface MeasureChoice {
  family?: MeasureFamily;
  /** The test set whose labels it was computed with, or false for none. It overrides a guess from the name. */
  'uses-labels'?: string | false;
}

/** The `measures` section of `ood-lens.yaml`. */
export interface MeasuresSection {
  /** By key or glob. A key named here is a measure. */
  keys?: Record<string, MeasureChoice>;
  /** Logged gaps, in place of derived ones. */
  targets?: string | readonly string[];
  /** Conditions that a model must meet, such as "train/loss<0.1". */
  where?: string | readonly string[];
  'test-size'?: number;
  'loss-threshold'?: number;
  'keep-unconverged'?: boolean;
}

/** The `diagnostics` section of `ood-lens.yaml`: a severity for each code, for the configs at or below its folder. */
export interface DiagnosticsSection {
  readonly [code: string]: 'error' | 'warning' | 'info' | 'off';
}

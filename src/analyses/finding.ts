/** Where the panel shows a result. */
export interface Destination {
  view: string;
  /** The view's selection, such as a group's name and a pair of keys. */
  selection?: Record<string, string>;
}

/** Something that a researcher should know. Every surface shows the same findings. */
export interface Finding {
  /** Stable: scripts and settings depend on it. docs/findings.md has a heading for each. */
  code: string;
  severity: 'error' | 'warning' | 'info';
  /** One plain sentence, with the numbers in it. */
  message: string;
  nextStep: string;
  /** True while a run behind it is still growing. */
  provisional: boolean;
  evidence: {
    groups: string[];
    keys: string[];
    /** Absolute paths of the main logs behind it, at most a few. */
    files: string[];
    destination: Destination;
  };
}

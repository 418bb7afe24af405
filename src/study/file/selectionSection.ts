export interface SelectionSection {
  /** The key, or the set, whose best score decided which checkpoint was kept. */
  'picked-by'?: string;
}

import type { Direction, Role } from '../../logs/run';
import type { Scope } from '../file/content';
import { metricTraits, UNNAMED_METRIC } from '../keys/metrics';
import type { ParsedKey } from '../keys/parseKey';
import type { KeyInfo } from '../study';

/** Choices from one place. Later layers override earlier ones. */
export interface Layer {
  source: 'file' | 'flag';
  scope: Scope;
}

/** A key on its way to becoming a `KeyInfo`. Each stage fills in what it can and leaves the rest. */
export interface Draft extends ParsedKey {
  key: string;
  /** The name of its set, unique among the run's sets. */
  set: string;
  /** The log or the user named its set, so it needs no other evidence of being a score. */
  isDescribed: boolean;
  direction?: Direction;
  loggedRole?: Role;
  role: Role | null;
  source: KeyInfo['source'];
  reason: string;
  /** How the user's choice reached it: by its own name, through its set, or by a glob. */
  chosenBy?: 'key' | 'set' | 'glob';
}

export function guess(drafts: readonly Draft[], role: Role, reason: string): void {
  for (const draft of drafts) if (draft.role === null) Object.assign(draft, { role, reason });
}

export function kindOf({ metric }: Draft): string {
  return metricTraits(metric ?? UNNAMED_METRIC).kind;
}

export function isHeldOut({ name }: Draft): boolean {
  return name.split !== null && name.split !== 'train';
}

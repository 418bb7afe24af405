import type { BenchmarkMatch } from '../../benchmarks/catalogue';
import type { Direction, Role } from '../../logs/run';
import { OF_AN_ATTACK } from '../lexicon/metrics';
import { metricTraits, UNNAMED_METRIC, type MetricTraits } from './metrics';
import { parseKey, type NonScore } from './parseKey';
import type { SetName } from './setNames';
import { NO_VALUES } from './values';

const UNNAMED: MetricTraits = { ...metricTraits(UNNAMED_METRIC), direction: null };

/** A key on its way to becoming a `KeyInfo`. It starts from what its own name says, and each step fills in what it can. */
export class KeyDraft implements SetName {
  /** The name of its set, unique among the run's sets. */
  set = '';
  label = '';
  words: SetName['words'] = [];
  split: SetName['split'] = null;
  marker: SetName['marker'] = null;
  known?: BenchmarkMatch;
  private ownMetric: string | null = null;
  traits = UNNAMED;
  nonScore: NonScore | null;
  isSummary: boolean;
  isPart: boolean;
  followsMetric: boolean;
  /** The log or the user named its set. */
  isDescribed = false;
  /** The log or the user says that it is a score, so that no guess rules it out. */
  isStated = false;
  /** These are handed on to its `KeyInfo`, which explains them. */
  role: Role | null = null;
  source: 'guess' | 'log' | 'file' | 'flag' = 'guess';
  reason = '';
  direction?: Direction;
  directionGround?: string;
  isAssumed?: true;
  leftOutAs?: string;
  families?: readonly string[];
  copyOf?: string;
  loggedRole?: Role;
  /** How the user's choice reached it: by its own name, through its set or its family, or by a glob. */
  chosenBy?: 'key' | 'set' | 'family' | 'glob';

  constructor(
    readonly key: string,
    readonly values = NO_VALUES,
  ) {
    const parsed = parseKey(key);
    this.rename(parsed.name);
    this.metric = parsed.metric;
    this.nonScore = parsed.nonScore;
    this.isSummary = parsed.isSummary;
    this.isPart = parsed.isPart;
    this.followsMetric = parsed.followsMetric;
  }

  get metric(): string | null {
    return this.ownMetric;
  }

  set metric(metric: string | null) {
    [this.ownMetric, this.traits] = [metric, metric ? metricTraits(metric) : UNNAMED];
    if (OF_AN_ATTACK.test(this.key)) this.traits = { ...this.traits, direction: null };
  }

  get kind(): string {
    return this.traits.kind;
  }

  rename({ label, words, split, marker, known }: SetName): void {
    this.set = this.label = label;
    [this.words, this.split, this.marker, this.known] = [words, split, marker, known];
  }

  decide(role: Role, reason: string, source: KeyDraft['source'] = 'guess'): void {
    [this.role, this.reason, this.source] = [role, reason, source];
  }
}

export function ruleOut(drafts: readonly KeyDraft[], reason: string, leftOutAs?: string): void {
  for (const draft of drafts)
    if (!draft.nonScore) Object.assign(draft, { nonScore: { kind: 'other', reason }, leftOutAs });
}

export const kindOf = ({ kind }: KeyDraft): string => kind;
export const setOf = ({ set }: KeyDraft): string => set;
export const isHeldOut = ({ split }: KeyDraft): boolean => split !== null && split !== 'train';
export const countSets = (drafts: readonly KeyDraft[]): number => new Set(drafts.map(setOf)).size;

// How the panel, the command line and reports all order and name pairs of sets.

/** The weightiest first: conflicts are what a reader must not miss. */
export const VERDICTS = ['conflict', 'agree', 'unrelated', 'inconclusive', 'undefined'] as const;

type Verdict = (typeof VERDICTS)[number];

export function isUncertain(verdict: Verdict): boolean {
  return verdict === 'inconclusive' || verdict === 'undefined';
}

export function weightiestFirst<Pair extends { verdict: Verdict; partial: number | null }>(
  pairs: readonly Pair[],
): Pair[] {
  return [...pairs].sort(
    (a, b) =>
      VERDICTS.indexOf(a.verdict) - VERDICTS.indexOf(b.verdict) ||
      Math.abs(b.partial ?? 0) - Math.abs(a.partial ?? 0),
  );
}

export function labeller({
  sets,
}: {
  sets: readonly { key: string; label: string }[];
}): (key: string) => string {
  const labels = new Map(sets.map(({ key, label }) => [key, label]));
  return (key) => labels.get(key) ?? key;
}

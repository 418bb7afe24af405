import { setGroup } from '../../benchmarks/catalogue';
import { bucketsOf } from '../../buckets';
import { plainWordsOf } from '../../text/words';
import { SEVERITY } from '../lexicon/sets';
import { isHeldOut, setOf, type KeyDraft } from './draft';
import { hasCorruptionWord, isPlain, isShift } from './setNames';

export interface SetFamily {
  name: string;
  /**
   * - average: it is the average of its parts, and is compared in their place.
   * - variants: they are near-copies of it, and one stands for all.
   * - apart: they are sets in their own right, and its score, if logged, is left out.
   */
  kind: 'average' | 'variants' | 'apart';
}

const KINDS = { variants: 'variants', subsets: 'average', cases: 'average', domains: 'apart' } as const;
const MOST_LEVELS = 8;

const average = (name: string | undefined): SetFamily[] => (name ? [{ name, kind: 'average' }] : []);

/** Gives each score the families of its set, and says what kind each family is. `parents` are the stated ones. */
export function findFamilies(
  scores: readonly KeyDraft[],
  parents: ReadonlyMap<string, SetFamily>,
): ReadonlyMap<string, SetFamily['kind']> {
  const tested = scores.filter((draft) => draft.split !== 'train' && !isPlain(draft));
  const bySet = bucketsOf(tested, setOf);
  const sets = [...bySet.values()].map(([first]) => first);
  const hasPlainSplit = scores.some((draft) => isPlain(draft) && isHeldOut(draft));
  const [ofFolder, ofBenchmark] = [folderFamilies(sets, hasPlainSplit), benchmarkFamilies(sets)];
  const levelled = new Set(sets.flatMap((draft) => stemOfLevel(draft) ?? []));
  const lines = sets.map((draft) => {
    const { set, known } = draft;
    const guessed = [...average(ofFolder.get(draft)), ...(ofBenchmark.get(draft) ?? [])];
    // A log that groups a benchmark's parts knows best how, but may state no score for the whole.
    const given = lineOf(set, parents).map((each) => guessed.find(({ name }) => name === each.name) ?? each);
    const stem = withoutSeverity(draft) ?? (levelled.size > 1 ? stemOfLevel(draft) : undefined);
    const folds: SetFamily = { name: set.replace(FOLD_NUMBER, ''), kind: 'variants' };
    const families = [...(given.length > 0 ? given : guessed), ...average(stem), folds].filter(
      ({ name }, at, all) => name !== set && at === all.findIndex((other) => other.name === name),
    );
    const isWhole = known?.part.length === 0 || known?.benchmark.parts === 'variants';
    return { set, families, copyOf: isWhole ? known.benchmark.name : stem };
  });

  const all = lines.flatMap(({ families }) => families);
  const members = bucketsOf(all, ({ name }) => name);
  const copies = bucketsOf(lines, ({ copyOf }) => copyOf);
  for (const { set, families, copyOf } of lines) {
    const names = families
      .map(({ name }) => name)
      .filter((name) => bySet.has(name) || members.get(name)?.[1]);
    for (const draft of bySet.get(set) ?? []) {
      if (names.length > 0) draft.families = names;
      if (copies.get(copyOf)?.[1]) draft.copyOf = copyOf;
    }
  }
  return new Map(all.map(({ name, kind }) => [name, kind]));
}

function lineOf(set: string, parents: ReadonlyMap<string, SetFamily>): SetFamily[] {
  const line: SetFamily[] = [];
  for (let parent = parents.get(set); parent && line.length < MOST_LEVELS; parent = parents.get(parent.name))
    line.unshift(parent);
  return line;
}

/** A family goes by the name under which its own score was logged, or else by the start of its parts' names. */
function benchmarkFamilies(sets: readonly KeyDraft[]): Map<KeyDraft, SetFamily[]> {
  const matches = sets
    .flatMap((draft) => (draft.known ? { draft, ...draft.known } : []))
    .filter(({ benchmark, part }) => benchmark.parts ?? part.length === 0);
  const lines = new Map<KeyDraft, SetFamily[]>();
  const byPlace = bucketsOf(matches, ({ benchmark, prefix }) => `${benchmark.name}:${folderOf(prefix)}`);
  for (const alike of byPlace.values()) {
    const { benchmark, prefix } = alike[0];
    const kind = KINDS[benchmark.parts ?? 'variants'];
    // Neither of `piqa_0shot` and `piqa_5shot` stands for the other.
    const wholes = alike.filter(({ part }) => part.length === 0);
    const whole = wholes.length === 1 ? wholes[0] : wholes.find((each) => each.draft.label === each.prefix);
    const name = whole?.draft.set ?? (prefix || benchmark.name);
    for (const [group, some] of bucketsOf(alike, ({ part }) => setGroup(benchmark, part)?.name)) {
      const logged = some.find(({ part }) => setGroup(benchmark, part)?.isWhole)?.draft.set;
      const line = [name, ...(group ? [logged ?? `${name} ${group}`] : [])].map((name) => ({ name, kind }));
      for (const { draft } of some) lines.set(draft, line);
    }
  }
  // `fog` and `snow` beside `cifar10c` are its parts.
  const suites = matches.filter(
    ({ benchmark, part }) => benchmark.kind === 'corruption' && part.length === 0,
  );
  const corruptions = sets.filter(
    ({ known, words }) => suites.length === 1 && !known && hasCorruptionWord(words),
  );
  if (corruptions.length > 2) for (const draft of corruptions) lines.set(draft, average(suites[0].draft.set));
  return lines;
}

const folderOf = (name: string): string => /^(.*)(\/|::)/.exec(name)?.[1] ?? '';

/** `math` beside `math/algebra` and `math/geometry` is their average, unless they are shifts of it or the only other sets. */
function folderFamilies(sets: readonly KeyDraft[], hasPlainSplit: boolean): Map<KeyDraft, string> {
  const names = new Set(sets.map(setOf));
  const averages = [...bucketsOf(sets, ({ set }) => folderOf(set))]
    .filter(([folder, parts]) => names.has(folder) && parts.length > 1)
    .filter(([, parts]) => hasPlainSplit || parts.length + 1 < sets.length)
    .filter(([, parts]) => !parts.some(({ words }) => isShift(words)));
  return new Map(averages.flatMap(([folder, parts]) => parts.map((part) => [part, folder])));
}

/** Folds that stand among other sets, as `fold1` does beside `external`, are one set. */
const FOLD_NUMBER = /(?<=(?<![a-z])fold)[-_ ]?\d+/i;

/** "night" for `night/3`, which a column of levels makes. */
const stemOfLevel = ({ set, isDescribed }: KeyDraft): string | undefined =>
  isDescribed ? /^(.+)\/-?[\d.]+$/.exec(set)?.[1] : undefined;

/** "fog" for `fog_3` and for `severity_3/fog`. A bare number is a severity only beside the name of a corruption. */
function withoutSeverity({ label }: KeyDraft): string | undefined {
  const found = [...label.matchAll(SEVERITY)].at(-1);
  if (!found) return undefined;
  const before = label.slice(0, found.index);
  if (hasCorruptionWord(plainWordsOf(before))) return before;
  const rest = (before + label.slice(found.index + found[0].length)).replace(/^[-_./ ]+/, '');
  const isSeverity = /^(sev|eps)/i.test(found[1]) || (found[1] && hasCorruptionWord(plainWordsOf(rest)));
  return isSeverity && rest !== '' ? rest : undefined;
}

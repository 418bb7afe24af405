import { wordsOf, type Word } from '../text/words';
import { bucketsOf } from '../buckets';
import { memoByName } from '../memo';
import { COLLECTION, LANGUAGE, PROMPTING, splitNamed } from '../reading/lexicon/sets';
import data from './benchmarks.json';

/** What is known of a public test set, as written in benchmarks.json or under `benchmarks` in ood-lens.yaml. */
export interface BenchmarkEntry {
  task?: string;
  /** Other spellings. Case and punctuation never count. */
  names?: readonly string[];
  /** Spellings that count only beside a related benchmark, as "sketch" does beside ImageNet. */
  'short-names'?: readonly string[];
  /** The benchmarks whose models it was made, or is often used, to test. The usual one comes first. */
  of?: readonly string[];
  /** How it is shifted from them, such as "corruption". */
  kind?: string;
  /**
   * What the sets are whose names start with its name.
   * - variants: near-copies of it, folded into one set.
   * - subsets: parts that it is the average of, folded into one set.
   * - cases: the same, but each has a chance level of its own.
   * - domains: sets in their own right, which are never folded.
   */
  parts?: 'variants' | 'subsets' | 'cases' | 'domains';
  /** Averages between it and its parts, as STEM is in MMLU. `parts` are the words that their names start with. */
  groups?: readonly { names: readonly string[]; parts: readonly string[] }[];
  /** Examples in the split that is usually scored. */
  size?: number;
  /** Classes, or choices to a question. */
  classes?: number;
  /** Where it has as many classes as the first of `of`, but others: that one's class for each label, or null. */
  'label-map'?: readonly (number | null)[];
  /** Where it is not one over the classes. */
  chance?: number;
  /** The share of the commonest class, where always naming it beats chance by much. */
  majority?: number;
  /** The arguments of `datasets.load_dataset`. */
  dataset?: { path: string; config?: string; split?: string; revision?: string };
  /** By source, the facts that were taken from it. */
  sources?: Readonly<Record<string, readonly string[]>>;
}

export interface Benchmark extends BenchmarkEntry {
  name: string;
}

/** A set's name, read as a benchmark or as a part of one. */
export interface BenchmarkMatch {
  benchmark: Benchmark;
  /** The start of the name, up to the end of the benchmark's. */
  prefix: string;
  /** The words that name the part. None for the benchmark itself. */
  part: readonly string[];
}

/** A set from another domain, such as SICK, is as often trained on as tested on. */
export function isMadeAsShift(benchmark: Benchmark | undefined): boolean {
  return benchmark?.of !== undefined && benchmark.kind !== 'domain';
}

type Spellings = ReadonlyMap<string, Benchmark>;
/** A benchmark, and the place of the last word that names it. */
type Found = { benchmark: Benchmark; last: number } | undefined;

const MOST_WORDS = 6;

/** A name without its case and punctuation. */
export function squashed(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}+]/gu, '');
}

/** The benchmarks that can be recognised by name. */
export class Catalogue {
  private readonly byName: ReadonlyMap<string, Benchmark>;
  private readonly spellings = new Map<string, Benchmark>();
  private readonly shortSpellings = new Map<string, Benchmark>();
  private readonly matches = memoByName((name) => matchIn(this.spellings, name) ?? false);

  constructor(private readonly entries: Readonly<Record<string, BenchmarkEntry>>) {
    this.byName = new Map(Object.entries(entries).map(([name, entry]) => [name, { ...entry, name }]));
    for (const benchmark of this.byName.values()) {
      const short = (benchmark['short-names'] ?? []).map(squashed);
      for (const spelling of short) this.shortSpellings.set(spelling, benchmark);
      for (const spelling of [benchmark.name, ...(benchmark.names ?? [])].map(squashed))
        if (!short.includes(spelling)) this.spellings.set(spelling, benchmark);
    }
  }

  /** With a user's entries. One that names a known benchmark changes only the facts that it gives. */
  extendedBy(added: Readonly<Record<string, BenchmarkEntry>> | undefined): Catalogue {
    if (!added) return this;
    const merged = Object.entries(added).map(([name, entry]) => {
      const known = this.named(name);
      const names = [...(known?.names ?? []), ...(entry.names ?? [])];
      return [known?.name ?? name, { ...known, ...entry, names }];
    });
    return new Catalogue({ ...this.entries, ...Object.fromEntries(merged) });
  }

  get all(): Benchmark[] {
    return [...this.byName.values()];
  }

  /** The benchmark that a set, a `datasets` path or a folder is named after, or is a part of. */
  find(name: string): Benchmark | undefined {
    return this.match(name)?.benchmark;
  }

  match(name: string): BenchmarkMatch | undefined {
    return this.matches(name) || undefined;
  }

  /** As `match` for each name, and short names count where a related benchmark is among the others. */
  matchAll(names: readonly string[]): (BenchmarkMatch | undefined)[] {
    // `c4` in `c0` to `c9` is only a number, and so is `cifar10_1` in `cifar10_0` to `cifar10_4`.
    const stemOf = (name: string): string => name.replace(/\d+$/, '#');
    const unknown = bucketsOf(new Set(names.filter((name) => !this.match(name))), stemOf);
    const sure = names.map((name) =>
      (unknown.get(stemOf(name))?.length ?? 0) > 1 ? undefined : this.match(name),
    );
    const present = [...new Set(sure.flatMap((match) => match?.benchmark ?? []))];
    const hasKin = (benchmark: Benchmark): boolean =>
      present.some((other) =>
        benchmark.of
          ? this.isShiftOf(benchmark, other) || benchmark.of.some((name) => other.of?.includes(name))
          : other.task === benchmark.task,
      );
    if (present.length === 0) return sure;
    const withGroups = this.all.filter((each) => each.groups && each.of && hasKin(each));
    return names.map((name, index) => {
      if (sure[index]) return sure[index];
      const short = matchIn(this.shortSpellings, name);
      if (short && hasKin(short.benchmark)) return short;
      // HANS's cases are logged without its name.
      const part = partWords(wordsOf(name));
      const benchmark = part.length > 1 ? withGroups.find((each) => setGroup(each, part)) : undefined;
      return benchmark && { benchmark, prefix: '', part };
    });
  }

  /** The benchmarks that stand anywhere in a text, such as a run's path. */
  mentionedIn(text: string): Benchmark[] {
    const words = wordsOf(text);
    const found = new Set<Benchmark>();
    for (let first = 0; first < words.length; first++) {
      const longest = longestFrom(this.spellings, text, words, first);
      if (!longest) continue;
      found.add(longest.benchmark);
      first = longest.last;
    }
    return [...found];
  }

  isShiftOf({ of = [] }: Benchmark, source: Benchmark): boolean {
    return of.some((name) => this.named(name) === source);
  }

  /** The sets that test a model of this benchmark, or of this task, with the different kinds of shift first. */
  shiftsFor(source: Benchmark | { task: string }): Benchmark[] {
    const shifts = this.all.filter((each) =>
      'name' in source ? this.isShiftOf(each, source) : each.of && each.task === source.task,
    );
    const firsts = shifts.filter((each) => shifts.find(({ kind }) => kind === each.kind) === each);
    return [...new Set([...firsts, ...shifts])];
  }

  private named(name: string): Benchmark | undefined {
    return this.byName.get(name) ?? this.spellings.get(squashed(name));
  }
}

/** The benchmarks that come with OOD Lens. */
export const BENCHMARKS = new Catalogue(data.benchmarks as Record<string, BenchmarkEntry>);

/** The group that a part belongs to, or is the average of. */
export function setGroup(
  { groups = [] }: Benchmark,
  part: readonly string[],
): { name: string; isWhole: boolean } | undefined {
  const starts = part.map((_, index) => part.slice(0, index + 1).join(''));
  const whole = groups.find(({ names }) => names.some((name) => squashed(name) === starts.at(-1)));
  const group = whole ?? groups.find(({ parts }) => parts.some((name) => starts.includes(squashed(name))));
  return group && { name: group.names[0], isWhole: group === whole };
}

/** A name may follow folders or a collection's name. Other words before it, as in "mini_imagenet", make it another set. */
function matchIn(spellings: Spellings, name: string): BenchmarkMatch | undefined {
  // lighteval writes `suite|task|shots`.
  const words = wordsOf(name.replace(/\|\d+$/, ''));
  for (let first = 0; first < words.length; first++) {
    const before = words[first - 1];
    const isStart =
      !before ||
      before.segment < words[first].segment ||
      name[before.end] === '|' ||
      COLLECTION.test(before.text) ||
      splitNamed(before.text);
    const longest = isStart ? longestFrom(spellings, name, words, first) : undefined;
    if (!longest) continue;
    const part = partWords(words.slice(longest.last + 1));
    // `imagenet_r_200` is ImageNet-R in some form, while `imagenet_foggy` is not ImageNet.
    if (part.length > 0 && !longest.benchmark.parts && !longest.benchmark.of) continue;
    // A translation is a set of its own.
    if (longest.benchmark.parts === 'variants' && part.some((word) => word !== 'en' && LANGUAGE.test(word)))
      continue;
    return { benchmark: longest.benchmark, prefix: name.slice(0, words[longest.last].end), part };
  }
  return undefined;
}

function longestFrom(spellings: Spellings, name: string, words: readonly Word[], first: number): Found {
  let longest: Found;
  let spelling = '';
  for (let last = first; last < Math.min(words.length, first + MOST_WORDS); last++) {
    // `mnli_dev_mismatched` has its split in the middle.
    if (last > first && splitNamed(words[last].text) && !spellings.has(spelling + words[last].text)) continue;
    spelling += words[last].text + (name[words[last].end] === '+' ? '+' : '');
    const benchmark = spellings.get(spelling);
    if (benchmark) longest = { benchmark, last };
  }
  return longest;
}

function partWords(words: readonly Word[]): string[] {
  return words.map(({ text }) => text).filter((text) => !splitNamed(text) && !PROMPTING.test(text));
}

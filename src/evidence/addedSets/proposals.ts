import { BENCHMARKS, type Benchmark } from '../../benchmarks/catalogue';
import { bucketsOf } from '../../buckets';
import { testedIn, type Study } from '../../study/study';

export type Setup = 'trainer' | 'trl' | 'lightning' | 'loop' | 'saved';

export interface Proposals {
  /** For every benchmark that has known shifts. */
  all: ReturnType<typeof proposalFor>[];
  /** The one that the script, the config or the logs name. */
  likeliest: string | null;
  /** What the script trains with, or else what wrote the newest log. */
  trainer: Setup | null;
}

const MOST_RECOMMENDED = 3;
const MOST_RUNS = 20;

/** Comments, imports, and what names a benchmark for a model's sake, as `roberta-large-mnli` and `IMAGENET_MEAN` do. */
const OF_NO_DATA =
  /#.*|"{3}[^]*?"{3}|^(from|import) .*|\b\w*(pretrained|weights|model|checkpoint)\w* *[(=:]\s*[\w"'./-]+|\b\w+_(mean|std)\b/gim;
/** In a script, or in the name of a log's format. */
const SIGNS: readonly [Setup, RegExp][] = [
  ['trl', /^\s*(from|import) trl\b/m],
  ['lightning', /^\s*(from|import) (pytorch_)?lightning|^lightning/m],
  ['trainer', /TrainingArguments|^hf-trainer$/],
  ['loop', /\.backward\(/],
];

/** Its classes are not the training data's, so a plain accuracy on it would be wrong. */
export function hasOtherLabels(set: Benchmark, source: Benchmark | undefined): boolean {
  if (set.classes === undefined || source?.classes === undefined) return false;
  return set.classes !== source.classes || set['label-map'] !== undefined;
}

/** A set of new classes has no label that the model could give, and only a multilingual model reads another language. */
function proposalFor(source: Benchmark, scored: readonly Benchmark[]) {
  const shifts = BENCHMARKS.shiftsFor(source).filter(
    (set) => !scored.includes(set) && set.kind !== 'new classes',
  );
  const unfit = ['language', ...scored.map(({ kind }) => kind)];
  const fit = shifts
    // A set whose classes are not known may have others, which the scorer would refuse.
    .filter(
      (set) => source.classes === undefined || (set.classes !== undefined && !hasOtherLabels(set, source)),
    )
    .filter(({ kind = 'other' }) => !unfit.includes(kind))
    .sort((a, b) => Number(!a.dataset) - Number(!b.dataset));
  // One of each kind, among those that can be scored as they are.
  const recommended = [...bucketsOf(fit, ({ kind }) => kind).values()]
    .map(([set]) => set)
    .slice(0, MOST_RECOMMENDED);
  const sets = [...new Set([...recommended, ...shifts])].map((set) => ({
    name: set.name,
    kind: set.kind ?? 'other',
    hasOtherLabels: hasOtherLabels(set, source),
    isOnHub: set.dataset !== undefined,
    isRecommended: recommended.includes(set),
  }));
  return { source: source.name, task: source.task ?? '', sets };
}

/** The benchmarks in a script's statements about data, those that speak of training first. */
function loadedBy(script: string): Benchmark[] {
  const statements = script
    .replace(OF_NO_DATA, '')
    .replace(/([(,[])\s*\n\s*/g, '$1')
    .split('\n')
    .filter((each) => /data|load|task|folder|^\w+ *= *["']/i.test(each));
  return statements
    .toSorted((a, b) => Number(/train/i.test(b)) - Number(/train/i.test(a)))
    .flatMap((each) => BENCHMARKS.mentionedIn(each.replace(/DataModule|Dataset/g, '')));
}

/** `names` are those of the data in a config, the training data first. With none in it or in `script`, the newest runs' are used. */
export function proposeSets(study: Study, names: readonly string[] = [], script = ''): Proposals {
  const loaded = loadedBy(script);
  const isNamed = names.length + loaded.length > 0 || script.includes('load_dataset(');
  const runs = study.runs.toSorted((a, b) => b.log.modifiedAt - a.log.modifiedAt).slice(0, MOST_RUNS);
  const logged = runs.flatMap(({ comparison }) => testedIn(comparison).map(({ set }) => set));
  const scored = (isNamed ? names : logged).flatMap((name) => BENCHMARKS.find(name) ?? []);
  const mentioned = (isNamed ? [] : runs)
    .flatMap(({ id, hparams }) => [
      ...[...hparams].flatMap(([name, value]) => (/data|task/.test(name) ? String(value) : [])),
      id,
    ])
    .flatMap((text) => BENCHMARKS.mentionedIn(text));
  const sources = BENCHMARKS.all.filter((each) => BENCHMARKS.shiftsFor(each).length > 0);
  const shiftedFrom = [...scored, ...loaded].flatMap(({ of = [] }) =>
    of.flatMap((name) => BENCHMARKS.find(name) ?? []),
  );
  const likeliest = [...scored, ...loaded, ...mentioned, ...shiftedFrom].find((each) =>
    sources.includes(each),
  );
  const setupIn = (text = ''): Setup | undefined => SIGNS.find(([, sign]) => sign.test(text))?.[0];
  return {
    all: sources.map((source) => proposalFor(source, scored)),
    likeliest: likeliest?.name ?? null,
    trainer: setupIn(script) ?? setupIn(runs.at(0)?.log.format) ?? null,
  };
}

import { BENCHMARKS, isMadeAsShift, type Benchmark } from '../benchmarks/catalogue';
import type { LoggedKey, RunEvidence } from '../evidence/evidence';
import { parseKey } from '../reading/keys/parseKey';
import { givenSetName, identityOf, isShift, isShiftOf, isVague } from '../reading/keys/setNames';
import { mayBeRestored, type SetName } from '../reading/keys/setNames';
import type { Config } from './config';
import { benchmarksIn, originsOf, validationData } from './frameworks/dataNames';
import type { DeclaredSet, Picker } from './frameworks/training';

/** With the key that the runs log its metric under, if they do. */
export type LoggedPicker = Picker & { key?: LoggedKey };

/** What the rules look at: a config, the evidence of its runs, and what the two show of its sets. */
export interface Context extends Config, RunEvidence {
  pickers: LoggedPicker[];
  /** Each set that it lists, once, with its role where that is plain. */
  sets: (DeclaredSet & { parsed: SetName; key: LoggedKey | undefined })[];
  /** Whether it may score others too. */
  hasUnknownSets: boolean;
  roleByName(name: string): DeclaredSet['role'];
}

/** Comparing each set with every other is worth it only up to here. */
const MOST_SOURCES = 50;

export function contextOf(config: Config, evidence: RunEvidence): Context {
  const listed = config.evaluation?.sets ?? [];
  // The first mention of a set stands for all, and is the one that is scored during training.
  const unique = new Map<string, DeclaredSet>();
  for (const set of listed) if (set && !unique.has(set.name)) unique.set(set.name, set);
  const roleByName = rolesBeside(config, [...unique.keys()].slice(0, MOST_SOURCES));
  const known = { ...config, ...evidence, roleByName, hasUnknownSets: listed.includes(null) };
  const compared = evidence.logged.keys.filter((key) => key.compared);
  const sets = [...unique.values()].map((set, index): Context['sets'][number] => {
    const parsed = givenSetName(set.name);
    const key =
      index < MOST_SOURCES ? compared.find((each) => isSameSet(givenSetName(each.set), parsed)) : undefined;
    const role = key?.role === 'in-domain' ? key.role : (set.role ?? roleByName(set.name));
    const isOod = oodTestIn(known, originsOf(set)) !== undefined || (!role && key?.role === 'ood');
    return { ...set, parsed, key, role: isOod ? 'ood' : role };
  });
  const logged = new Map(evidence.logged.keys.map((each) => [each.key, each]));
  const keyOf = ({ keys }: Picker): LoggedKey | undefined => keys.map((key) => logged.get(key)).find(Boolean);
  return { ...known, sets, pickers: config.pickers.map((picker) => ({ ...picker, key: keyOf(picker) })) };
}

/** All splits of a set are the same one. With no name, only its split tells a set. */
export function isSameSet(a: SetName, b: SetName): boolean {
  return identityOf(a) === identityOf(b) && (a.words.length > 0 || a.split === b.split);
}

/** A validation split of OOD data is there to be picked by. */
export function isTestSet({ split }: SetName, isOod: boolean): boolean {
  return split === 'test' || (isOod && split !== 'val' && split !== 'train');
}

/**
 * A word such as "hard" does not make a set OOD: its name must say so, or it must be a known shift that is not
 * trained on. A denoiser is trained on noisy data, so "noisy" counts only beside the clean set's score.
 */
function rolesBeside({ trainedOn, document }: Config, scored: readonly string[]): Context['roleByName'] {
  const benchmarksOf = (names: readonly string[]): Benchmark[] =>
    names.slice(0, MOST_SOURCES).flatMap((name) => BENCHMARKS.find(name) ?? []);
  const trained = trainedOn.map(givenSetName).filter(({ words }) => words.length > 0);
  const { loaded, maybeTrained } = benchmarksIn(document, trainedOn.slice(0, MOST_SOURCES));
  const [sources, others] = [benchmarksOf(trainedOn), [...benchmarksOf(scored), ...loaded]];

  function isShifted(benchmark: Benchmark): boolean {
    // A translation is as often trained on, and so is a set from another domain.
    if (isMadeAsShift(benchmark) && benchmark.kind !== 'language' && !maybeTrained.includes(benchmark))
      return true;
    // Of two benchmarks that each test the other's models, only the training data tells which is shifted.
    const beside = others.filter((other) => !BENCHMARKS.isShiftOf(other, benchmark));
    // A model of several tasks is trained on each of them.
    const isOneTask = others.every(({ task }) => task === benchmark.task);
    // MNLI's mismatched set comes with it, and scoring it claims nothing.
    const comesWith = ({ dataset }: Benchmark): boolean =>
      !!dataset && dataset.path === benchmark.dataset?.path && dataset.config === benchmark.dataset.config;
    const origins = sources.length > 0 ? sources : isOneTask ? beside : [];
    return origins.some((source) => BENCHMARKS.isShiftOf(benchmark, source) && !comesWith(source));
  }

  return (name) => {
    const [parsed, benchmark] = [givenSetName(name), BENCHMARKS.find(name)];
    const { marker, words } = parsed;
    if (marker === 'ood' || marker === 'in-domain') return marker;
    if (words.length === 0 || trained.some((source) => isSameSet(source, parsed))) return 'in-domain';
    if (benchmark)
      return sources.includes(benchmark) ? 'in-domain' : isShifted(benchmark) ? 'ood' : undefined;
    // Outside the known benchmarks, a second version is a revision.
    if (words.at(-1) === 'v2' && !isShift(words)) return undefined;
    const beside = [...(mayBeRestored(parsed) ? [] : trained), ...scored.map(givenSetName)];
    return beside.some((source) => isShiftOf(words, source.words)) ? 'ood' : undefined;
  };
}

/** Of a script's names for some data, the first that is OOD decides. */
function oodTestIn({ trainedOn, roleByName }: Omit<Context, 'sets'>, origins: string[]): string | undefined {
  const isTrained = (set: SetName): boolean => trainedOn.some((name) => isSameSet(givenSetName(name), set));
  const set = origins
    .map(givenSetName)
    .find((each) => roleByName(each.label) === 'ood' && !isVague(each) && !isTrained(each));
  return set && isTestSet(set, true) ? set.label : undefined;
}

/** The test sets behind a plain validation score, such as `eval_loss`. */
export function testsBehind(context: Context, key: string): string[] {
  const { words, split } = parseKey(key).name;
  if (words.length > 0 || (split !== 'eval' && split !== 'val')) return [];
  const { evaluation, document } = context;
  const origins = validationData(document);
  if (document.language === 'python') {
    // A known benchmark's own test split counts too, but `train_test_split` calls any split "test".
    const isPublished = (name: string): boolean =>
      givenSetName(name).split === 'test' &&
      !!BENCHMARKS.find(name) &&
      !document.text.includes('train_test_split');
    return [oodTestIn(context, origins) ?? origins.find(isPublished) ?? []].flat();
  }
  const listed = context.sets.filter(({ isFinal }) => !isFinal);
  const isOfValidation = /^(eval|val)(?!.*ood)/.test(evaluation?.node.key?.name ?? '');
  const isOnlySet = listed.length === 1 && !context.hasUnknownSets && isOfValidation && origins.length === 0;
  const named = origins.map((name) => ({ name, role: context.roleByName(name) }));
  const sets = evaluation?.pooled || isOnlySet ? listed : named;
  return sets
    .filter(({ name, role }) => isTestSet(givenSetName(name), role === 'ood'))
    .map(({ name }) => name);
}

/** The listed sets that are fit to pick by: held out of the training data, or the source of a shift beside them. */
export function validationSets(context: Context): string[] {
  const sets = context.sets.filter(({ isFinal }) => !isFinal);
  const shifts = sets.flatMap(({ name, role }) => (role === 'ood' && BENCHMARKS.find(name)) || []);
  const isSource = (source?: Benchmark): boolean =>
    !!source && shifts.some((shift) => BENCHMARKS.isShiftOf(shift, source));
  return sets
    .filter(({ name, role }) =>
      role ? role === 'in-domain' : sets.length === 1 || isSource(BENCHMARKS.find(name)),
    )
    .filter(({ parsed: { split } }) => split !== 'test' && split !== 'train')
    .map(({ name }) => name);
}

import { Catalogue, type BenchmarkMatch } from '../../benchmarks/catalogue';
import { bucketsOf } from '../../buckets';
import type { RunHints, SetFacts } from '../../logs/run';
import { compileGlob, selectKeys } from '../glob';
import { isTested, type KeyInfo } from '../study';
import type { Layer } from './choices';

/** The catalogue's facts, then the log's under the sets' present names, then the study file's, where exact names win. */
export function setFactsOf(
  keys: readonly KeyInfo[],
  { layers, catalogue }: { layers: readonly Layer[]; catalogue: Catalogue },
  logged?: RunHints['sets'],
): ReadonlyMap<string, SetFacts> {
  const facts = new Map<string, SetFacts>();
  const add = (set: string, given: SetFacts | undefined): void => {
    // A stated size replaces the usual one.
    const { isUsualSize, ...known } = facts.get(set) ?? {};
    if (given) facts.set(set, { ...known, ...(isUsualSize && !given.size && { isUsualSize }), ...given });
  };
  const tested = [...new Set(keys.filter(isTested).map(({ set }) => set))];
  catalogue.matchAll(tested).forEach((match, at) => add(tested[at], match && benchmarkFacts(match)));
  for (const [set, given] of logged ?? []) add(set, given);
  for (const [name, alias] of layers.flatMap(({ aliases = {} }) => Object.entries(aliases)))
    add(alias, logged?.get(name));
  const isExact = ([name]: [string, unknown]): number => Number(compileGlob(name).literal !== null);
  const stated = layers.flatMap(({ sets = {} }) =>
    Object.entries(sets).sort((a, b) => isExact(a) - isExact(b)),
  );
  for (const [name, given] of stated) for (const { set } of selectKeys(name, keys).items) add(set, given);

  const parts = keys.flatMap(
    (info) => (info.role === 'ood' && info.families?.map((family) => ({ family, info }))) || [],
  );
  for (const [family, some] of bucketsOf(parts, (part) => part.family)) {
    if (keys.some(({ set }) => set === family)) continue;
    const each = [...new Set(some.map(({ info }) => info.set))].map((set) => facts.get(set) ?? {});
    const areCopies = some.some(({ info }) => info.copyOf !== undefined);
    facts.set(family, familyFacts(each, areCopies));
  }
  return facts;
}

/** A part has its benchmark's kind of shift, but not its size. */
function benchmarkFacts({ benchmark, part }: BenchmarkMatch): SetFacts {
  const { name, kind, size, classes, chance, majority, parts } = benchmark;
  const isWhole = part.length === 0;
  const facts = {
    benchmark: name,
    kind,
    ...(isWhole && { majority, size, isUsualSize: size && true }),
    ...((isWhole || (parts && parts !== 'cases')) && { classes, chance }),
  };
  return Object.fromEntries(Object.entries(facts).filter(([, fact]) => fact));
}

/** What a family's parts agree on holds for their mean. Its noise is that of a mean of independent sets. */
function familyFacts(parts: readonly SetFacts[], areCopies: boolean): SetFacts {
  const shared = (['benchmark', 'kind', 'classes', 'chance'] as const)
    .filter((fact) => parts[0][fact] !== undefined && parts.every((part) => part[fact] === parts[0][fact]))
    .map((fact) => [fact, parts[0][fact]]);
  const size = Math.round(parts.length ** 2 / parts.reduce((sum, part) => sum + 1 / (part.size ?? NaN), 0));
  return { ...Object.fromEntries(shared), ...(size > 0 && !areCopies && { size }) };
}

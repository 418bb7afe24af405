import { distance } from 'fastest-levenshtein';

const LONGEST_COMPARED = 200;

/** The names that were most likely meant, the best first. One that contains the wanted text counts as near. */
export function nearestNames(wanted: string, names: Iterable<string>, most = 3): string[] {
  const target = wanted.slice(0, LONGEST_COMPARED).toLowerCase().replaceAll('*', '');
  return [...new Set(names)]
    .map((name) => {
      const text = name.slice(0, LONGEST_COMPARED).toLowerCase();
      return { name, cost: distance(target, text) / (text.includes(target) ? 10 : 1) };
    })
    .sort((a, b) => a.cost - b.cost)
    .slice(0, most)
    .map(({ name }) => name);
}

import { memoByName } from '../memo';
import { isShortFor } from '../reading/keys/setNames';

/**
 * Globs over keys and run ids: `*`, `?`, `[a-c]`, `{a,b}`, and `\` to escape one of these. Glob libraries build
 * regular expressions, on which `*a*a*a*a*a*b` backtracks for hours; this takes pattern length × text length.
 */
export interface Glob {
  /** The one text that it matches, when it has no wildcard. */
  literal: string | null;
  matches(text: string): boolean;
}

const STAR = Symbol('any text');
type Atom = string | typeof STAR | ((character: string) => boolean);

const MOST_ALTERNATIVES = 256;
const TOKEN = /\\[\\*?[\]{}]|\[[^\][]{1,100}\]|\{[^{}]{1,1000}\}|[^]/gu;

export function escapeGlob(text: string): string {
  return text.replace(/[\\*?[{]/g, '\\$&');
}

export const compileGlob = memoByName((pattern): Glob => {
  const alternatives = alternativesOf(pattern);
  const [first] = alternatives;
  if (alternatives.length === 1 && first.every((atom) => typeof atom === 'string')) {
    const literal = first.join('');
    return { literal, matches: (text) => text === literal };
  }
  const fits = (characters: string[]): boolean => alternatives.some((atoms) => matchAtoms(atoms, characters));
  return { literal: null, matches: (text) => text === pattern || fits([...text]) };
});

function alternativesOf(pattern: string): Atom[][] {
  let alternatives: Atom[][] = [[]];
  for (const token of pattern.match(TOKEN) ?? []) {
    const options = token[0] === '{' && token.includes(',') ? token.slice(1, -1).split(',') : [];
    if (options.length > 0 && options.length * alternatives.length <= MOST_ALTERNATIVES) {
      const endings = options.map((option) => alternativesOf(option)[0]);
      alternatives = alternatives.flatMap((atoms) => endings.map((ending) => [...atoms, ...ending]));
    } else {
      const added = atomsOf(token);
      for (const atoms of alternatives) atoms.push(...added);
    }
  }
  return alternatives;
}

function atomsOf(token: string): Atom[] {
  if (token === '*') return [STAR];
  if (token === '?') return [() => true];
  if (token.length > 1 && token[0] === '\\') return [token[1]];
  if (token.length === 1 || token[0] !== '[') return [...token];
  const isNegated = /^\[[!^]./.test(token);
  const ranges = [...token.slice(isNegated ? 2 : 1, -1).matchAll(/([^])(?:-([^]))?/gu)];
  return [(each) => isNegated !== ranges.some(([, low, high = low]) => each >= low && each <= high)];
}

/** On a mismatch only the latest star takes one more character, which is enough. */
function matchAtoms(atoms: readonly Atom[], characters: readonly string[]): boolean {
  let [next, position, star, starEnd] = [0, 0, -1, 0];
  while (position < characters.length) {
    const atom = atoms[next];
    if (atom === STAR) [star, starEnd, next] = [next, position, next + 1];
    else if (typeof atom === 'function' ? atom(characters[position]) : atom === characters[position]) {
      next += 1;
      position += 1;
    } else if (star >= 0) [next, position, starEnd] = [star + 1, starEnd + 1, starEnd + 1];
    else return false;
  }
  return atoms.slice(next).every((atom) => atom === STAR);
}

interface Named {
  key: string;
  set: string;
  families?: readonly string[];
  loggedAs?: Named;
}

/** What a name in a flag or in the study file refers to: a key, or else a set, a family, or a glob over keys and sets. */
export function selectKeys<Item extends Named>(
  name: string,
  items: readonly Item[],
): { by: 'key' | 'set' | 'family' | 'glob'; items: Item[] } {
  const glob = compileGlob(name);
  const exact = glob.literal ?? name;
  const keys = items.filter(({ key, loggedAs }) => key === exact || loggedAs?.key === exact);
  if (keys.length > 0) return { by: 'key', items: keys };
  const named = items.filter(({ set, loggedAs }) => set === exact || loggedAs?.set === exact);
  const sets = named.length > 0 ? named : items.filter(({ set }) => isShortFor(exact, set));
  const parts = sets.length > 0 ? [] : items.filter(({ families }) => families?.includes(exact));
  if (parts.length > 0) return { by: 'family', items: parts };
  if (sets.length > 0 || glob.literal !== null) return { by: 'set', items: sets };
  const matches = ({ key, set, loggedAs }: Item): boolean =>
    [key, set, loggedAs?.key ?? key].some(glob.matches);
  return { by: 'glob', items: items.filter(matches) };
}

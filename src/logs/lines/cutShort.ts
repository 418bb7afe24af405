import { quoted } from '../../text/phrases';
import type { LogProblem } from '../format';
import { problemAt } from '../problemList';

/** The last value of a file with no final line end is compared with this many before it. */
export const VALUES_COMPARED = 40;

const NUMBER = /^[-+]?(\d*)(?:[.,](\d*))?(e[-+]?\d*)?$/i;
/** From here on, a lost digit changes a value by less than a thousandth. */
const ENOUGH_DECIMALS = 3;

function digitsOf(text: string): { whole: number; decimals: string; exponent?: string } | undefined {
  const [found, whole, decimals = '', exponent] = NUMBER.exec(text) ?? [];
  return found && /\d/.test(text) ? { whole: whole.length, decimals, exponent } : undefined;
}

/**
 * Whether the text that ends a file with no final line end is whole, judged by how the earlier values of its
 * key are written. Only the file's content decides, so a live view and a single read agree.
 */
export function judgeEnding(text: string, earlier: readonly string[]): 'whole' | 'doubtful' | 'cut' {
  const last = text.trim();
  const before = earlier.map((other) => other.trim()).filter(Boolean);
  if (last === '' || before.includes(last)) return 'whole';
  const own = digitsOf(last);
  if (!own) return before.some((other) => other.startsWith(last)) ? 'cut' : 'whole';
  if (!/\d$/.test(last)) return 'cut';
  const others = before.flatMap((other) => digitsOf(other) ?? []);
  const doubt = (decimals: number): 'doubtful' | 'whole' =>
    own.decimals.length < Math.min(decimals, ENOUGH_DECIMALS) ? 'doubtful' : 'whole';
  if (others.length === 0) return doubt(ENOUGH_DECIMALS);
  if (others.every(({ exponent }) => exponent)) return own.exponent ? 'doubtful' : 'cut';
  const lengths = others.map(({ decimals }) => decimals.length);
  const missing = Math.min(...lengths) - own.decimals.length;
  // A writer that keeps a final zero gives every value the same length. One that drops it seldom drops two.
  const keepsZeros = new Set(lengths).size === 1 && others.some(({ decimals }) => decimals.endsWith('0'));
  if (!own.exponent && missing >= (keepsZeros ? 1 : 2)) return 'cut';
  if (own.decimals === '' && others.length > 1) {
    const isShorter = others.every(({ whole }) => own.whole < whole);
    if (isShorter || (last === '0' && Math.max(...lengths) > 0)) return 'cut';
  }
  return doubt(others.length > 1 ? Math.max(...lengths) : ENOUGH_DECIMALS);
}

/** The cause of the message on a last value that was kept, though it may be cut short. */
export const DOUBTFUL_ENDING = 'doubtful ending';

export function describeEnding(verdict: 'doubtful' | 'cut', text: string, line: number): LogProblem {
  const fate = verdict === 'cut' ? 'looks cut short, so it was left out' : 'may be cut short';
  const predicate = `has no line end, and its last value, ${quoted(text.trim())}, ${fate}`;
  const problem = problemAt(line, `${predicate}. If it is whole, end the line`);
  return verdict === 'cut' ? { ...problem, leftOut: 1 } : { ...problem, cause: DOUBTFUL_ENDING };
}

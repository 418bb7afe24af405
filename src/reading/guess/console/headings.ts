/** A line with no score may say what the lines below it are about. */

import { COUNT_WORD, isPlainlySet, stepNameFor } from '../../lexicon/columns';
import type { JsonObject } from '../../../logs/json/parseJson';
import { mayNameSet, WORD } from './printedPairs';

/** A time, and any levels, loggers and ranks that follow it, as "2024-03-01 10:02:11,123 - INFO - __main__ - ". */
const LOGGERS_PREFIX =
  /^.{0,24}\d\d:\d\d:\d\d[\d.,]*(?:[^[\]]{0,40}\])?(?:[\s|:-]|\[(?![Ss]tep|[Ee]poch|[Ii]ter)[^\]]{0,60}\]|(?:INFO|DEBUG|root|(?:__main__|\w+\.\w)[\w.:<>]*)(?![\w.])|\w+(?= (?:- )?INFO))*|^\[?INFO\]?[: ]+(?:[\w.]+:(?! ))?/;
const LONGEST_HEADING = 300;
/** "Epoch 3/10", "=== Starting epoch [3/10] ===" or "[step=500/2000]". */
const COUNT_ALONE =
  /^\W*(?:(?:start(?:ing)?|begin(?:ning)?|train(?:ing)?|new)(?: of)? )?(epoch|step|iter(?:ation)?)[ :#=[]+(\d+)(?: ?(?:\/|of) ?\d+)?(?:\]? (?:start(?:s|ed)?|begins))?\W*$/i;
/** "Evaluating out/checkpoint-500" or "Validation at step 500". */
const EVALUATED = new RegExp(
  String.raw`^\W*(?:evaluat|validat|test)(?:e|ing|ion)\b[^|,]*?(?<![a-z])(${COUNT_WORD})[-_= ]?(\d+)(?:\.[a-z]+|/)?(?: on \S+(?: set)?)?[\s.:*=-]*$`,
  'i',
);
const SET = String.raw`(?: the)? \*?(${WORD})\*?(?: (?:test ?|data ?)?set)?[\s.:*=-]*$`;
const ANNOUNCEMENTS = [
  new RegExp(
    String.raw`\b(?:(?:evaluat|validat|test)(?:e|ing|ion)?|eval|results)(?: results)?(?: on| for|:|(?<=results))${SET}`,
    'i',
  ),
  new RegExp(String.raw`^\W*(?:evaluat|validat|test)ing(?: (?:\S+ ){1,3}on)?${SET}`, 'i'),
  new RegExp(String.raw`^\W*(?:data ?set|domain|split|benchmark|task|corruption)[:=]${SET}`, 'i'),
];
/** "sketch", "--- sketch ---" or "Validation (OOD):". */
const NAME_ALONE = new RegExp(String.raw`^[\s=*#>[-]*(${WORD}?)(?: \((\w+)\))?([\s=*#:\]-]*)$`, 'i');
const NO_NAME = new RegExp(
  String.raw`^(on|for|now|started|complete|network|data(set)?)$|(${COUNT_WORD})[-_]?(\d|$)`,
  'i',
);

/** A lone word is as likely "Done" or "Saving:", so it must be a known name, or be written as code writes one. */
function setAlone(text: string): string | undefined {
  const [, name, kind, ending] = NAME_ALONE.exec(text) ?? [];
  if (name === undefined) return undefined;
  const isCode = /^[a-z][a-z\d_-]*$/.test(name) && !/(ing|ed|done)$/.test(name);
  const isName = isPlainlySet(name) || (isCode && (ending.trim() !== '' || text === name));
  return isName ? [kind, name].filter(Boolean).join(' ') : undefined;
}

/** The epoch or step that a line announces, and the set, as in "Evaluating on sketch...". */
export function announcedIn(line: string): { heading?: JsonObject; set?: string; isUnsure?: boolean } {
  if (line.length > LONGEST_HEADING) return {};
  const text = line.replace(LOGGERS_PREFIX, '');
  const [, word, count] = COUNT_ALONE.exec(text) ?? EVALUATED.exec(text) ?? [];
  const sets = ANNOUNCEMENTS.map((pattern) => pattern.exec(text)?.[1].replace(/\.+$/, ''));
  const set = sets.find(Boolean) ?? setAlone(text) ?? '';
  return {
    heading: word ? { [stepNameFor(word)]: Number(count) } : undefined,
    isUnsure: !sets.some(Boolean) && !isPlainlySet(set),
    set: mayNameSet(set) && !NO_NAME.test(set) ? set : undefined,
  };
}

/** What follows from the columns' meanings, for their names and for what is done with their cells. */

import { plainWordsOf } from '../../text/words';
import type { ColumnDecision } from '../apply/layout';
import * as words from '../lexicon/columns';
import { namesSpread, spreadNamed } from '../lexicon/metrics';
import { SHIFT_LEVEL } from '../lexicon/siblings';
import { describesRun, isStated } from '../reading';
import type { SheetProfile } from './table';

const { RUN_COLUMNS } = words;
const OTHER_HEADING = '*';
const SET_ORDER = [...words.LIKELY_SET_NAMES, OTHER_HEADING, ...words.SET_NAMES, 'severity', 'key'];

export function completed(table: SheetProfile, decision: ColumnDecision, form: Form): ColumnDecision {
  const { at, meaning } = decision;
  const [name, own, stated] = [table.names[at], table.nameOf(at), isStated(decision)];
  if (meaning === 'set') {
    const prefix = words.NUMBERED_SET_NAMES.includes(name) ? own : SHIFT_LEVEL.test(name) ? `${own} ` : '';
    return { ...decision, as: table.sheet.columns[at].texts === 0 ? prefix : '' };
  }
  if (meaning === 'score') {
    const as = table.dialect.isObject && form.isLong ? own.replace(words.WRAPPER, '') : undefined;
    // The mean of `correct` over examples is an accuracy.
    const isOutcome = words.OUTCOME.test(name) && table.meaning('example').length > 0;
    if (!isOutcome && !stated) return as === undefined ? decision : { ...decision, as };
    const metric = name.endsWith('1') ? 'pass@1' : 'accuracy';
    const hint = {
      ...(isOutcome && { metric }),
      ...(stated && { isScore: true as const }),
      ...decision.hint,
    };
    return { ...decision, as, hint };
  }
  if (meaning === 'spread') {
    // A spread that names no score belongs to the one before it.
    const score = table.meaning('score').findLast((other) => other < at);
    const isNameless = plainWordsOf(name).length === 1 || !namesSpread(name);
    const isOwn = score !== undefined && isNameless && (stated || table.meaning('metric').length > 0);
    return isOwn
      ? { ...decision, as: `${table.nameOf(score)}_${spreadNamed(name) === 'se' ? 'stderr' : 'std'}` }
      : decision;
  }
  if (!describesRun(meaning)) return decision;
  const tellsRuns = decision.tellsRuns ?? meaning !== 'setting';
  const mayBeLogged = form.listsModels || (form.hasSteps && !tellsRuns && !words.CONFIGURATION.test(name));
  const isLogged =
    decision.isLogged ??
    (mayBeLogged && table.isNumeric(at) && !stated && !(form.settingsAreLabels && table.isSetting(at)));
  const isName =
    (words.holdsNames(name) && meaning !== 'seed') ||
    name === words.ROW_LABEL ||
    (meaning === 'model' && !RUN_COLUMNS.includes(name));
  // The study knows a seed and a training set by their usual names.
  const usual =
    meaning === 'seed' && !/seed/.test(name) ? 'seed' : meaning === 'trained-on' ? 'trained_on' : undefined;
  const mayName = tellsRuns || (form.listsModels && !form.isPlain && !words.CLOCK.test(name));
  return {
    ...decision,
    tellsRuns,
    isLogged,
    as:
      name === 'run' && !usual
        ? ''
        : isLogged
          ? own
          : ((stated || (!words.SEED_NAMES.includes(name) && meaning === 'seed') ? usual : undefined) ??
            own.replace(/^(config|args|hparams)\//, '')),
    names: !mayName ? undefined : isName || (tellsRuns && form.spellsNames) ? 'always' : 'if-needed',
    isKnownSetting: table.isSetting(at) || (stated && meaning !== 'model'),
  };
}

interface Form {
  hasSteps: boolean;
  isLong: boolean;
  listsModels: boolean;
  /** Only a `run` column tells runs apart. */
  isPlain: boolean;
  settingsAreLabels: boolean;
  /** Names are the same in other files, whichever models those hold. */
  spellsNames: boolean;
}

/** Sets in the order of their key, and then what names a run: the names, other text, and numbers. */
export function inOrder(table: SheetProfile, decisions: ColumnDecision[], form: Form): ColumnDecision[] {
  const hasName = decisions.some(({ names, tellsRuns }) => tellsRuns && names === 'always');
  const firstModel = Math.min(...table.meaning('model'));
  const first =
    form.listsModels &&
    !hasName &&
    decisions.find(
      ({ at, names, tellsRuns, isLogged }) => names && !tellsRuns && !isLogged && at < firstModel,
    );
  if (first && !isStated(first) && table.isText(first.at))
    Object.assign(first, { meaning: 'model', text: 'model', why: 'it is the first column of text' });
  const rankOf = (decision: ColumnDecision): number => {
    const { at, meaning, tellsRuns, isLogged } = decision;
    if (meaning === 'set')
      return decision.cells || SHIFT_LEVEL.test(table.names[at])
        ? SET_ORDER.length
        : SET_ORDER.indexOf(SET_ORDER.includes(table.names[at]) ? table.names[at] : OTHER_HEADING);
    if (decision === first) return -2;
    if (!tellsRuns) return RUN_COLUMNS.length + 1 + Number(isLogged ?? false);
    const rank = RUN_COLUMNS.indexOf(decision.as === 'seed' ? 'seed' : table.names[at]);
    return rank < 0 && meaning !== 'model' ? RUN_COLUMNS.length : rank;
  };
  const ranks = new Map(decisions.map((decision) => [decision, rankOf(decision)]));
  const sorted = decisions.sort((a, b) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0));
  // One name is enough.
  const naming = sorted.filter(({ names }) => names);
  for (const decision of naming.slice(1))
    if (!(form.spellsNames && decision.tellsRuns)) decision.names = 'if-needed';
  return sorted;
}

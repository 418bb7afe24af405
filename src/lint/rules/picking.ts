import { bucketsOf } from '../../buckets';
import type { LoggedKey, LoggedRuns } from '../../evidence/evidence';
import type { Direction } from '../../logs/run';
import { metricTraits, sureDirection } from '../../reading/keys/metrics';
import { parseKey } from '../../reading/keys/parseKey';
import { setScoredBy } from '../../reading/keys/pickedKeys';
import { isRecognised, isVague } from '../../reading/keys/setNames';
import { meantName, nearestNames } from '../../study/nearestNames';
import { listOf } from '../../text/phrases';
import { isSameSet, isTestSet, testsBehind, validationSets } from '../context';
import type { Context, LoggedPicker } from '../context';
import { evidenceOf, type Diagnostic } from '../diagnostic';
import { fixBy, isOwn, type Change, type Fix } from '../fixes';
import type { Picker } from '../frameworks/training';
import { at, given, spanOf } from '../syntax/node';

/** A metric as a picker's setting spells it, with its key where the runs log it. */
type Option = Pick<LoggedPicker, 'name' | 'key'>;

const MOST_OFFERED = 3;

export function wrongDirection(context: Context, picker: LoggedPicker): Diagnostic | null {
  const { name, key, direction, purpose } = picker;
  const [better, inForce] = [betterDirection(picker), directionInForce(picker, name)];
  if (!better || !inForce || better === inForce) return null;
  const { owner, setting } = direction;
  const node = at(owner, setting);
  const isWritten = node?.value === direction[inForce];
  // A merged entry stands in its anchor, and one from another file there, where it may be right for other metrics.
  const isSetHere = isWritten && isOwn(node, owner) && (!node.span.source || picker.node.span.source);
  const canTurn = turnTo(picker, name, better) !== null;
  const title = `Set ${setting} to ${direction[better]}`;
  const advice = canTurn
    ? title
    : `This framework does not pass ${setting}: ${direction[better]} on, so pick by eval_loss`;
  // Settings that share the metric turn together.
  const wrong = context.pickers.filter(
    (each) => each.name === name && directionInForce(each, name) === inForce,
  );
  const turns = wrong.map((each) => turnTo(each, name, better));
  return {
    code: 'wrong-direction',
    severity: 'warning',
    span: spanOf(isSetHere ? node : picker.node),
    message: `${name} ${purpose}, and ${better} is better, but ${setting} ${isWritten ? 'is' : 'defaults to'} ${direction[inForce]}, so the worst value wins. ${advice}.`,
    ...evidenceOf('curves', key),
    fixes: canTurn ? fixBy(context.document, title, turns) : pickBy(context, picker, { name: 'eval_loss' }),
  };
}

export function selectionOnTest(context: Context, picker: LoggedPicker): Diagnostic | null {
  const scored = setScoredBy(picker.name);
  if (!scored) return null;
  const common = { code: 'selection-on-test', severity: 'warning', span: spanOf(picker.node) } as const;
  const subject = `${picker.name} ${picker.purpose}`;
  const tests = testsBehind(context, picker.keys[0]);
  if (tests.length > 0) {
    const message = `${subject}, and is scored on ${listOf(tests)}, so a result on that data is no longer held out. Evaluate on a validation split of the training data.`;
    return { ...common, message };
  }
  const [{ name, nonScore }, key] = [parseKey(picker.name), picker.key];
  const declared = context.sets.find(({ parsed }) => isSameSet(parsed, name))?.role;
  const role =
    key && key.role !== 'undecided'
      ? key.role
      : (declared ?? (!isVague(name) && context.roleByName(name.label)));
  if (nonScore?.kind === 'measure' || role === 'measure' || !isTestSet(scored, role === 'ood')) return null;
  const carryOver = context.conclusions.carryOver.find((each) => each.key === key?.key);
  return {
    ...common,
    message: `${subject}, so the score on this ${role === 'ood' ? 'OOD' : 'test'} set is no longer held out and will flatter the model. ${carryOver ? `${carryOver.sentence} ` : ''}Pick by an in-domain validation score.`,
    ...evidenceOf('selection', key),
    fixes: pickInDomain(context, picker),
  };
}

/** The set that picks conflicts with another, or the measure that picks reverses under shift. */
export function pickFindings(context: Context, picker: LoggedPicker): Diagnostic[] {
  return context.conclusions.remarks
    .filter(({ keys }) => keys[0] === picker.key?.key)
    .map((remark) => ({
      ...remark,
      span: spanOf(picker.node),
      message: `${picker.name} ${picker.purpose}. ${remark.message}`,
      fixes: pickInDomain(context, picker),
    }));
}

export function unknownMetric(context: Context, picker: LoggedPicker): Diagnostic | null {
  const { name, owner, setting, prefixes, keys } = picker;
  const [wanted] = keys;
  const written = name === wanted ? wanted : `${name} stands for ${wanted}, which`;
  const subject = at(owner, setting)?.value ? written : `${setting} defaults to ${wanted}, which`;
  const prefix = prefixes ? prefixes.find((each) => wanted.startsWith(each)) : '';
  if (prefix === undefined) return unprefixed(context, picker, subject);
  // A set that was only just added to the config is in no log yet.
  const isNew = !context.logged.keys.some(({ key }) => picker.settingFor(key)?.startsWith(prefix));
  const mayBeRight = isNew || picker.mayBeUnlogged || picker.loggedByScript?.includes(name);
  return mayBeRight ? null : neverLogged(context, picker, subject);
}

/** The config alone shows that the key can't exist. */
function unprefixed(context: Context, picker: LoggedPicker, subject: string): Diagnostic {
  const { name: set, metric } = parseKey(picker.keys[0]);
  const [listed, fit] = [context.sets.map(({ name }) => name), validationSets(context)];
  const namesSet =
    isRecognised(set) || set.split !== 'eval' || listed.some((name) => meantName(set.label, [name]));
  const ending = (namesSet && metric) || picker.keys[0].slice('eval_'.length);
  const names = (fit.length > 0 ? fit : listed)
    .slice(0, MOST_OFFERED)
    .map((name) => `eval_${name}_${ending}`);
  return {
    code: 'unknown-metric',
    severity: 'error',
    span: spanOf(picker.node),
    message: `${subject} won't be logged: each set is scored under its own name, as in ${listOf(names)}. Training will fail when it first looks for the metric.`,
    fixes: (fit.length > 0 ? names : []).flatMap((name) => pickBy(context, picker, { name })),
  };
}

function neverLogged(context: Context, picker: LoggedPicker, subject: string): Diagnostic | null {
  const [{ logged }, [wanted]] = [context, picker.keys];
  // A logger's prefix is joined on with a dash.
  const isLogged = picker.key ?? logged.keys.some(({ key }) => key.endsWith(`-${wanted}`));
  if (isLogged || !logged.hasAllKeys) return null;
  const usable = bucketsOf(pickableKeys(picker, logged), ({ name }) => name);
  const options = nearestNames(wanted, usable.keys(), usable.size).flatMap(
    (name) => usable.get(name)?.[0] ?? [],
  );
  const scores = options.filter(({ key }) => ['in-domain', 'ood', 'undecided'].includes(key.role));
  // A run that is in its first evaluation may have yet to reach the set.
  const isSettled =
    !logged.growing || scores.some(({ key }) => key.points > 1) || parseKey(wanted).name.words.length === 0;
  const meant = meantName(wanted, usable.keys());
  const alike = options.filter(({ name }) => name === meant || isSameMetric(name, wanted));
  // Runs that merely have like parameters may be of another task, so only a near miss counts.
  if (scores.length === 0 || !isSettled || (logged.linkedBy === 'parameters' && alike.length === 0))
    return null;
  const isValidation = ({ name, key }: Option): boolean =>
    key?.role === 'in-domain' || (key?.role === 'undecided' && parseKey(name).name.split === 'val');
  // A slip of the finger first, then the scores that are there to be picked by.
  const merit = (option: Option): number => (option.name === meant ? 2 : Number(isValidation(option)));
  const nearest = (alike.length > 0 ? alike : scores)
    .sort((a, b) => merit(b) - merit(a))
    .slice(0, MOST_OFFERED);
  return {
    code: 'unknown-metric',
    severity: 'warning',
    span: spanOf(picker.node),
    message: `${subject} is never logged by ${logged.description}, yet it ${picker.purpose}. The nearest ${nearest.length === 1 ? 'is' : 'are'} ${listOf(nearest.map(({ name }) => name))}.`,
    ...evidenceOf('sets', ...nearest.map(({ key }) => key)),
    fixes: nearest.flatMap((each) =>
      merit(each) > 0 && isFitToPick(context, each) ? pickBy(context, picker, each) : [],
    ),
  };
}

/** Which way a metric improves, if its name or the user leaves no doubt. */
function betterDirection({ name, key }: Option): Direction | undefined {
  const isStated = key && key.direction !== (metricTraits(key.metric).direction ?? 'higher');
  return isStated ? key.direction : sureDirection(name);
}

/** The direction that would be in force if the metric had this name. */
function directionInForce({ direction, dropped, byDefault }: Picker, name: string): Direction | undefined {
  const node = given(direction.owner, direction.setting);
  const written = (['higher', 'lower'] as const).find((each) => direction[each] === node?.value);
  return !node || (written && written === dropped) ? byDefault?.(name) : written;
}

/** Null if the framework would not heed the setting. */
function turnTo(picker: Picker, name: string, better: Direction): Change | null {
  const { direction, dropped, byDefault, node } = picker;
  if (better === dropped && byDefault?.(name) !== better) return null;
  return { owner: direction.owner, name: direction.setting, value: direction[better], after: node };
}

/** Names another metric, with its direction and all else that goes with it. */
export function changesToPickBy(picker: Picker, name: string, key?: LoggedKey): (Change | null)[] {
  const better = betterDirection({ name, key });
  // A direction that is set elsewhere was right for the old metric.
  const mustTurn = better && (directionInForce(picker, name) ?? sureDirection(picker.name)) !== better;
  const rename = { owner: picker.owner, name: picker.setting, value: name, after: picker.node };
  return [rename, ...(mustTurn ? [turnTo(picker, name, better)] : []), ...(picker.goesWith?.(name) ?? [])];
}

/** A checkpoint and an early stop that follow one metric move together. */
function pickBy({ pickers, document }: Context, picker: Picker, { name, key }: Option): Fix[] {
  const changes = pickers.flatMap((each) =>
    each.name === picker.name ? changesToPickBy(each, name, key) : [],
  );
  return fixBy(document, `Pick by ${name}`, changes);
}

/** What the setting may name among the logged keys. The probe's own scores never reach the trainer. */
export function pickableKeys(picker: Picker, logged: LoggedRuns): Required<Option>[] {
  const { settingFor, prefixes = [''] } = picker;
  return logged.keys.flatMap((key) => {
    const name = key.isProbed ? null : settingFor(key.key);
    return name && prefixes.some((prefix) => name.startsWith(prefix)) ? { name, key } : [];
  });
}

/** A score that is taken during training, on no OOD or test set. */
function isFitToPick(context: Context, { name, key }: Option): boolean {
  const { label, split } = parseKey(name).name;
  const isTakenOnce =
    key?.points === 1 && context.logged.keys.some(({ role, points }) => role === key.role && points > 1);
  const isOod = key?.role === 'ood' || context.roleByName(label) === 'ood';
  return !isOod && !isTakenOnce && split !== 'test' && testsBehind(context, name).length === 0;
}

function isSameMetric(a: string, b: string): boolean {
  const [first, second] = [a, b].map((name) => parseKey(name).metric);
  return first !== null && second !== null && metricTraits(first).kind === metricTraits(second).kind;
}

/** Picks by an in-domain validation score that the config's runs, or else the file itself, show to exist. */
function pickInDomain(context: Context, picker: Picker): Fix[] {
  const inLogs = pickableKeys(picker, context.logged)
    .filter(({ key }) => key.role === 'in-domain')
    .sort((a, b) => Number(b.key.compared) - Number(a.key.compared));
  // The Trainer scores each listed set on the same metrics, as `eval_<set>_<metric>`.
  const [prefix] = context.sets
    .map(({ name }) => `eval_${name}_`)
    .filter((each) => picker.keys[0].startsWith(each))
    .sort((a, b) => b.length - a.length);
  const onOtherSets = prefix
    ? validationSets(context).map((set) => `eval_${set}_${picker.keys[0].slice(prefix.length)}`)
    : [];
  // Other settings of its kind watch keys that exist.
  const watched = context.pickers.flatMap(({ name, setting }) => (setting === picker.setting ? name : []));
  const inFile = [...(picker.loggedByScript ?? []), ...watched].filter((each) => {
    const { name, metric } = parseKey(each);
    const isHeldOut = name.split === 'val' || (name.marker && name.split !== 'train');
    return metric && isHeldOut && context.roleByName(name.label) === 'in-domain';
  });
  const likeness = ({ name }: Option): number => Number(isSameMetric(name, picker.name));
  const best = [inLogs, [...onOtherSets, ...inFile].map((name): Option => ({ name }))]
    .flatMap((options) => options.toSorted((a, b) => likeness(b) - likeness(a)))
    .find((option) => option.name !== picker.name && isFitToPick(context, option));
  return best ? pickBy(context, picker, best) : [];
}

import type { Evidence, LoggedKey } from '../../analyses/configEvidence/evidence';
import type { Direction } from '../../logs/run';
import { isMetricWord, metricTraits } from '../../study/keys/metrics';
import { anyOf, wordsOf } from '../../study/keys/words';
import type { Config } from '../config';
import { fixBy, type Diagnostic } from '../diagnostic';
import type { Pick } from '../frameworks/framework';
import { loggedKeyOf, whereLogged } from '../keyFacts';
import { isOwn, type Change } from '../syntax/edits';
import { isUnset, placeOf } from '../syntax/node';

/** Words that turn a metric round, make it something else, or score what the model should fail at. */
const UNSETTLING = anyOf(`
  neg negative negated minus inv inverse one 1 gap diff difference delta drop gain ratio reduction improvement change
  std var variance stderr scale weight rank count time vs
  forget forgetting unlearn attack attacker adversary asr mia backdoor poison toxic toxicity disc discriminator
  domain self copy`);
/** Also language codes and parts of names, so they count only at the end. */
const SHORT = anyOf('em ap ar ce map mae mc[12] success returns?');

/** Which way a metric improves, if its name or the user leaves no doubt. */
function betterDirection(name: string, logged?: LoggedKey): Direction | undefined {
  if (logged && logged.direction !== metricTraits(logged.metric).direction) return logged.direction;
  const words = wordsOf(name).map(({ text }) => text);
  if (words.some((word) => UNSETTLING.test(word)) || /^-|neg[a-z]/i.test(name)) return undefined;
  const telling = words.filter(
    (word, index) =>
      isMetricWord(word) && !/^scores?$/.test(word) && (!SHORT.test(word) || index === words.length - 1),
  );
  const directions = new Set(telling.map((word) => metricTraits(word).direction));
  return directions.size === 1 ? [...directions][0] : undefined;
}

/** The direction that would be in force if the metric had this name. */
function directionInForce({ direction }: Pick, name: string): Direction | undefined {
  const node = direction.owner.entries?.get(direction.setting);
  if (isUnset(node)) return direction.byDefault?.(name);
  return (['higher', 'lower'] as const).find((each) => direction.values[each] === node?.value);
}

function turnTo({ direction: { owner, setting, values }, node }: Pick, direction: Direction): Change {
  return { owner, name: setting, value: values[direction], after: node };
}

/** Names another metric, and turns the direction round with it where needed. */
export function changesToPickBy(pick: Pick, name: string, logged?: LoggedKey): Change[] {
  const [better, inForce] = [betterDirection(name, logged), directionInForce(pick, name)];
  const rename = { owner: pick.owner, name: pick.setting, value: name, after: pick.node };
  return better && inForce && better !== inForce ? [rename, turnTo(pick, better)] : [rename];
}

export function wrongDirection({ picks, document }: Config, { logged }: Evidence): Diagnostic[] {
  return picks.flatMap((pick): Diagnostic[] => {
    const { name, direction, purpose } = pick;
    if (name === undefined) return [];
    const key = loggedKeyOf(pick, logged);
    const [better, inForce] = [betterDirection(name, key), directionInForce(pick, name)];
    if (!better || !inForce || better === inForce) return [];
    const { setting, values, owner } = direction;
    const node = owner.entries?.get(setting);
    // A merged entry stands in its anchor, where it may be right for other metrics.
    const isSetHere = node && !isUnset(node) && isOwn(node, owner);
    const cause = `${setting} ${isUnset(node) ? 'defaults to' : 'is'} ${values[inForce]}`;
    return [
      {
        code: 'wrong-direction',
        severity: 'warning',
        span: placeOf(isSetHere ? node : pick.node),
        message: `${name} ${purpose}, and ${better} is better, but ${cause}, so the worst value wins. Set ${setting} to ${values[better]}.`,
        related: whereLogged([key]),
        destination: key && { view: 'curves', selection: { run: key.run } },
        fixes: fixBy(document, `Set ${setting} to ${values[better]}`, [turnTo(pick, better)]),
      },
    ];
  });
}

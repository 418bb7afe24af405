import { FEWEST_CHECKPOINTS, type LoggedRuns } from '../../evidence/evidence';
import { count } from '../../text/phrases';
import type { Context } from '../context';
import { evidenceOf, type Diagnostic } from '../diagnostic';
import { fixBy, type Change, type Fix } from '../fixes';
import type { Schedule } from '../frameworks/training';
import { at, spanOf } from '../syntax/node';

const ROUND_INTERVALS = Array.from({ length: 39 }, (_, n) => [1, 2, 5][n % 3] * 10 ** Math.floor(n / 3));
/** A decimal writes one such part of a run or an epoch exactly. */
const PARTS = [2, 4, 5, 10, 20, 25, 40, 50, 100, 200];
const MOST_OVERSHOOT = 2.5;
const MOVE_TOGETHER = 'Whatever counts evaluations, such as patience or saving the best, must move with it.';

/** Three times a third is one, whatever floating point says. */
const roundedUp = (number: number): number => Math.ceil(Number(number.toFixed(6)));

export function checkpointsOf({ interval = NaN, length = NaN, atStart }: Schedule): number {
  return interval > 0 && length > 0 ? roundedUp(length / interval) + Number(atStart ?? false) : NaN;
}

function every(interval: number, unit: Schedule['unit']): string {
  if (unit === 'run') return `every ${interval} of the run`;
  if (unit !== 'epoch' || interval > 1) return `every ${interval === 1 ? unit : count(interval, unit)}`;
  return `${interval === 1 ? 'once' : `${Math.round(1 / interval)} times`} an epoch`;
}

/** `interval` is in the schedule's units, `value` sets it, and `words` follow "Evaluate". */
type Pace = { interval: number; value: number | string; words: string };

/** The slowest pace that the setting can write and that gives so many evaluations, or else its quickest. */
function paceFor({ interval = 1, length = 1, unit, fractionOf, suffix }: Schedule, wanted: number): Pace {
  if (fractionOf) {
    const whole = fractionOf === 'run' ? length : 1;
    const parts = PARTS.find((each) => (each * length) / whole >= wanted) ?? Math.max(...PARTS);
    return { interval: whole / parts, value: 1 / parts, words: every(1 / parts, fractionOf) };
  }
  const enough = ROUND_INTERVALS.filter((each) => Math.ceil(length / each) >= wanted);
  // A divisor of the old interval keeps every old evaluation, so it comes first.
  const divisor = enough.findLast(
    (each) => interval % each === 0 && length / each <= MOST_OVERSHOOT * wanted,
  );
  const better = divisor ?? enough.at(-1) ?? 1;
  return { interval: better, value: suffix ? better + suffix : better, words: every(better, unit) };
}

/** The ways to a quicker pace that lose nothing. */
function fixesFor({ document }: Context, schedule: Schedule, { interval, value, words }: Pace): Fix[] {
  const { owner, node: after, setting, saving, goesWith } = schedule;
  const factor = Number(schedule.interval) / interval;
  const stretched = (change: Change | null): Change | null =>
    typeof change?.value === 'number' && change.value > 0
      ? { ...change, value: roundedUp(change.value * factor) }
      : change;
  const changes = [{ owner, name: setting, value, after }, ...goesWith.map(stretched)];
  if (!saving) return fixBy(document, `Evaluate ${words}`, changes);
  changes.push({ owner, name: saving.interval, value, after });
  const title = `Evaluate and save ${words}`;
  if (!saving.limit) return fixBy(document, title, changes);
  const [all, few] = [checkpointsOf({ ...schedule, interval }), Math.max(2, checkpointsOf(schedule))];
  const limit = { owner, name: saving.limit, value: few, after };
  return [
    ...fixBy(document, `${title}, keeping all ${all} on disk`, changes),
    ...fixBy(document, `${title}, keeping ${few} on disk: the best and the latest`, [...changes, limit]),
  ];
}

function duration(seconds: number): string {
  if (seconds < 90) return count(Math.max(1, Math.round(seconds)), 'second');
  return seconds < 5400 ? count(Math.round(seconds / 60), 'minute') : `${(seconds / 3600).toFixed(1)} hours`;
}

function costOf(more: number, { seconds }: LoggedRuns): string {
  const whole = seconds?.run ? ` to a run of ${duration(seconds.run)}` : '';
  return seconds ? ` By the logs, that adds about ${duration(more * seconds.evaluation)}${whole}.` : '';
}

/** Only where OOD sets are scored during training: a plain validation curve needs no verdict. */
export function fewCheckpoints(context: Context): Diagnostic | null {
  const { evaluation, logged, conclusions, schedule: written } = context;
  const isDeclared =
    !evaluation?.pooled && context.sets.some(({ role, isFinal }) => role === 'ood' && !isFinal);
  const followed = logged.keys.find(
    (key) => key.compared && key.role === 'ood' && key.points > 1 && !key.isProbed,
  );
  const node = written && (written.node ?? at(written.owner, written.setting));
  // So many runs get their verdict across models.
  if (!written || !node || !(isDeclared || followed) || logged.runs >= FEWEST_CHECKPOINTS) return null;
  const { interval = NaN, unit, atStart, isDefaultLength, caution = MOVE_TOGETHER } = written;
  const length = written.length ?? (unit === 'step' ? logged.steps : undefined) ?? NaN;
  const schedule = { ...written, node, length };
  const checkpoints = checkpointsOf(schedule);
  if (!(checkpoints < FEWEST_CHECKPOINTS)) return null;

  const pace = paceFor(schedule, conclusions.checkpoints - Number(atStart ?? false));
  const more = checkpointsOf({ ...schedule, interval: pace.interval });
  const isEnough = more >= FEWEST_CHECKPOINTS;
  // The configs that share an option of a Hydra group each have callbacks of their own.
  const fixes =
    isEnough && !context.document.composed?.isGroupOption ? fixesFor(context, schedule, pace) : [];
  const lasting = unit === 'run' ? '' : ` for ${isDefaultLength ? 'the default ' : ''}${count(length, unit)}`;
  const otherwise =
    unit === 'epoch' ? every(1 / Math.ceil(conclusions.checkpoints / length), unit) : 'over a longer run';
  const advice = isEnough
    ? `${pace.words}, which gives about ${more}.${costOf(more - checkpoints, logged)}`
    : `${otherwise}.`;
  // Advice that is followed by hand must be as safe as the fix.
  const care = fixes[0]?.edits.length === 1 ? '' : ` ${caution}`;
  return {
    code: 'few-checkpoints',
    severity: evaluation?.isImplied && !followed ? 'info' : 'warning',
    span: spanOf(node),
    message: `Evaluating ${every(interval, unit)}${lasting} gives at most ${count(checkpoints, 'checkpoint')}, and a verdict on OOD sets needs ${FEWEST_CHECKPOINTS} or more. Evaluate ${advice}${care}`,
    ...evidenceOf('curves', followed),
    fixes,
  };
}

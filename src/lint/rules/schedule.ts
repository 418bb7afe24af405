import { FEWEST_CHECKPOINTS, type Evidence } from '../../analyses/configEvidence/evidence';
import { count } from '../../text/phrases';
import type { Config } from '../config';
import { fixBy, type Diagnostic } from '../diagnostic';
import { whereLogged } from '../keyFacts';
import { placeOf } from '../syntax/node';
import { judgeSets, loggedOodSets } from './setRoles';

/** Only where OOD sets are scored during training: a plain validation curve needs no verdict. */
export function fewCheckpoints(config: Config, { logged }: Evidence): Diagnostic[] {
  const { evaluation, document } = config;
  const isOwn = logged.linkedBy !== 'nearby';
  const declared = evaluation?.pooled
    ? []
    : judgeSets(evaluation, logged).filter(({ role }) => role === 'ood');
  const inLogs = isOwn ? loggedOodSets(logged) : [];
  const followed = inLogs.filter(({ points }) => points > 1);
  // So many runs get their verdict across models.
  if (declared.length + followed.length === 0 || (isOwn && logged.runs >= FEWEST_CHECKPOINTS)) return [];
  const schedule = config.schedule(isOwn ? (logged.steps ?? undefined) : undefined);
  if (!schedule || schedule.checkpoints >= FEWEST_CHECKPOINTS) return [];
  const { node, checkpoints, pace, remedy } = schedule;
  const gives = remedy.checkpoints ? `, which gives about ${remedy.checkpoints}` : '';
  return [
    {
      code: 'few-checkpoints',
      severity: evaluation?.isImplied && followed.length === 0 ? 'info' : 'warning',
      span: placeOf(node),
      message: `Evaluating ${pace} gives at most ${count(checkpoints, 'checkpoint')}, and a verdict on OOD sets needs ${FEWEST_CHECKPOINTS} or more. Evaluate ${remedy.pace}${gives}.`,
      related: whereLogged(followed.slice(0, 1)),
      destination: followed[0] && { view: 'curves', selection: { run: followed[0].run } },
      fixes: fixBy(document, `Evaluate ${remedy.pace}`, remedy.changes),
    },
  ];
}

import type { Evidence } from '../../analyses/configEvidence/evidence';
import { listOf } from '../../text/phrases';
import type { Config } from '../config';
import { fixBy, type Diagnostic } from '../diagnostic';
import { identityOf, whereLogged } from '../keyFacts';
import { placeOf, type Span } from '../syntax/node';
import { judgeSets, loggedOodSets } from './setRoles';

export function singleOodAt(span: Span, name: string): Diagnostic {
  return {
    code: 'single-ood',
    severity: 'warning',
    span,
    message: `${name} is the only OOD set, so nothing will show whether a conclusion drawn from it holds under another shift. Score the same checkpoints on at least one more, with a different kind of shift.`,
  };
}

export function singleOod({ evaluation }: Config, { logged }: Evidence): Diagnostic[] {
  if (!evaluation || evaluation.hasUnknown || loggedOodSets(logged).length > 1) return [];
  const sets = judgeSets(evaluation, logged);
  const ood = sets.filter(({ role }) => role === 'ood');
  // Two splits of one set are one shift.
  if (new Set(ood.map(({ parsed }) => identityOf(parsed))).size !== 1) return [];
  // One set of unknown role can be taken for the in-domain one. A second may be OOD.
  const open = sets.filter(({ role }) => role === undefined).length;
  if (open > (sets.some(({ role }) => role === 'in-domain') ? 0 : 1)) return [];
  const [{ span, name, logged: key }] = ood;
  return [
    {
      ...singleOodAt(span, name),
      severity: evaluation.isImplied ? 'info' : 'warning',
      related: whereLogged([key]),
      destination: key && { view: 'sets', selection: { run: key.run } },
    },
  ];
}

export function noInDomain({ evaluation, document }: Config, { logged }: Evidence): Diagnostic[] {
  if (!evaluation?.listsInDomain || evaluation.hasUnknown) return [];
  const sets = judgeSets(evaluation, logged);
  const ood = sets.filter(({ role }) => role === 'ood').map(({ name }) => name);
  const { node, pooled, isImplied } = evaluation;
  if (ood.length === 0) return [];
  const common = {
    code: 'no-in-domain',
    severity: isImplied ? 'info' : 'warning',
    span: node.key?.span ?? placeOf(node),
  } as const;
  if (ood.length < sets.length) {
    if (!pooled) return [];
    const remedy = pooled.separate
      ? `Set ${pooled.separate.name} to true.`
      : 'Score the OOD data in a separate pass.';
    return [
      {
        ...common,
        message: `These sets are joined into one score, so there is no in-domain score apart from that on ${listOf(ood)}. ${remedy}`,
        fixes: fixBy(document, 'Score each set on its own', pooled.separate && [pooled.separate]),
      },
    ];
  }
  // A joined set is logged as plain `eval_loss`, which passes for in-domain.
  if (!pooled && logged.keys.some(({ role }) => role === 'in-domain')) return [];
  return [
    {
      ...common,
      message: `No held-out split of the training data is scored beside ${listOf(ood)}, so robustness can't be told from plain progress. Add one to this evaluation.`,
    },
  ];
}

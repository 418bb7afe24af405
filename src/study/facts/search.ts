import type { StudyRun } from '../study';

/** A DomainBed run, with what places it in its sweep. */
export interface SearchRun {
  source: StudyRun;
  /** Every domain that it scores, and those that it was not trained on. */
  domains: string[];
  heldOut: string[];
  keyOf(domain: string, split: 'in' | 'out'): string | undefined;
  /** Its hyperparameters, apart from seeds and held-out domains. */
  settings: string;
}

const PLACING = ['test_envs', 'test_env', 'trial_seed', 'seed'];

/** Domains differ only by their numbers. */
export const byNumber = (a: string, b: string): number => a.length - b.length || (a < b ? -1 : 1);

/** Null if it holds out no domain. */
export function findSearchRun(source: StudyRun): SearchRun | null {
  const scores = [...(source.log.hints.keys ?? [])].flatMap(([key, { set, metric, role }]) =>
    // The format gives these two roles to a domain's "in" split.
    set && metric === 'acc'
      ? { key, set, role, split: role === 'train' || role === 'ood' ? 'in' : 'out' }
      : [],
  );
  const setsOf = (...roles: string[]): string[] =>
    scores.flatMap(({ set, role = '' }) => (roles.includes(role) ? set : [])).sort(byNumber);
  const [domains, heldOut] = [setsOf('train', 'ood'), setsOf('ood')];
  if (heldOut.length === 0) return null;
  const settings = [...source.hparams].filter(([name]) => !PLACING.includes(name));
  return {
    source,
    domains,
    heldOut,
    keyOf: (domain, split) => scores.find((score) => score.set === domain && score.split === split)?.key,
    settings: JSON.stringify(settings.sort(([a], [b]) => (a < b ? -1 : 1))),
  };
}

import { listOf } from '../../text/phrases';
import { isSameSet, validationSets, type Context } from '../context';
import { evidenceOf, type Diagnostic } from '../diagnostic';
import { fixBy } from '../fixes';
import { numberOf, spanOf } from '../syntax/node';
import { changesToPickBy } from './picking';

export function singleOod(context: Context): Diagnostic | null {
  const { evaluation, sets, hasUnknownSets, trainedOn, logged } = context;
  const [only, ...others] = sets.filter(({ role }) => role === 'ood');
  if (!only || hasUnknownSets || others.some(({ parsed }) => !isSameSet(parsed, only.parsed))) return null;
  // One set of unknown role can be taken for the in-domain one. A second may be OOD.
  const open = sets.filter(({ role }) => role === undefined).length;
  if (open > (sets.some(({ role }) => role === 'in-domain') ? 0 : 1)) return null;
  if (logged.keys.filter(({ role, compared }) => compared && role === 'ood').length > 1) return null;
  const names = [...trainedOn, ...sets.map(({ name }) => name)];
  const command = { id: 'oodLens.addOodSets', argument: { names } };
  return {
    code: 'single-ood',
    severity: evaluation?.isImplied ? 'info' : 'warning',
    span: only.span,
    message: `${only.name} is the only OOD set, so nothing will show whether a conclusion drawn from it holds under another shift. Score the same checkpoints on at least one more, with a different kind of shift.`,
    ...evidenceOf('sets', only.key),
    fixes: [{ title: 'Add OOD sets to this training…', edits: [], command }],
  };
}

export function noInDomain(context: Context): Diagnostic | null {
  const { evaluation, sets, logged } = context;
  const ood = sets.filter(({ role }) => role === 'ood').map(({ name }) => name);
  if (!evaluation?.listsInDomain || context.hasUnknownSets || ood.length === 0) return null;
  const { node, pooled, isImplied } = evaluation;
  const span = node.key?.span ?? spanOf(node);
  const common = { code: 'no-in-domain', severity: isImplied ? 'info' : 'warning', span } as const;
  if (ood.length === sets.length) {
    const message = `No held-out split of the training data is scored beside ${listOf(ood)}, so robustness can't be told from plain progress. Add one to this evaluation.`;
    // A joined set is logged as plain `eval_loss`, which passes for in-domain.
    return pooled || !logged.keys.some(({ role }) => role === 'in-domain') ? { ...common, message } : null;
  }
  if (!pooled) return null;
  const { separate = null } = pooled;
  // Once the sets are apart there is no joint score, so whatever picks by it moves to the in-domain set.
  const [set] = validationSets(context);
  const moved = context.pickers.flatMap((picker) =>
    set && picker.name ? changesToPickBy(picker, `eval_${set}_${picker.name.replace(/^eval_/, '')}`) : null,
  );
  const remedy = separate ? `Set ${separate.name} to true.` : 'Score the OOD data in a separate pass.';
  return {
    ...common,
    message: `These sets are joined into one score, so there is no in-domain score apart from that on ${listOf(ood)}. ${remedy}`,
    fixes: fixBy(context.document, 'Score each set on its own', [separate, ...moved]),
  };
}

export function tunedOnTest({ evaluation }: Context): Diagnostic | null {
  if (!evaluation?.tunedOn) return null;
  const { name, span } = evaluation.tunedOn;
  const message = `Settings are tuned on the same examples as ${name} is tested on, so its score is no longer held out. Tune on a separate list.`;
  return { code: 'selection-on-test', severity: 'warning', span, message };
}

/** Settings that choose between methods. A grid over anything else is tuning, which one seed may serve. */
const METHOD =
  /(^|[._/+])(method|alg(o|orithm)?|model(_name|_type)?|arch(itecture)?|backbone|loss|objective|augment(ation)?)$/i;
const SEED = /(^|[._+])(seeds?|seed_everything|random_state)$/i;
/** A setting that repeats a run without being called a seed. */
const REPEAT = /(^|[._+])(trial|fold|rep(eat|licate)?s?|run(_id)?)$/i;

export function singleSeed({ grid = [], document }: Context): Diagnostic | null {
  const compared = grid.find(({ name, options }) => METHOD.test(name) && new Set(options).size > 1);
  const { fixed: node, owner, name = '' } = grid.find((each) => SEED.test(each.name)) ?? {};
  const repeats = grid.filter((each) => SEED.test(each.name) || REPEAT.test(each.name));
  if (!compared || !node || repeats.some(({ fixed }) => numberOf(fixed) === undefined)) return null;
  const seeds = [0, 1, 2].map((offset) => String(Number(numberOf(node)) + offset));
  return {
    code: 'single-seed',
    severity: 'info',
    span: spanOf(node),
    message: `This sweep compares ${listOf(compared.options)} with one seed each, so a difference between them can't be told from the luck of a seed. Run three seeds or more.`,
    fixes: owner && fixBy(document, `Run seeds ${listOf(seeds)}`, [{ owner, name, value: seeds.join(',') }]),
  };
}

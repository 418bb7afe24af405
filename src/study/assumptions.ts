import { bucketsOf } from '../buckets';
import { DOUBTFUL_OMISSIONS } from '../reading/keys/findScores';
import { OTHER_SPLIT } from '../reading/keys/guessRoles';
import { numberedModels } from '../reading/names/checkpoints';
import { asFlag } from '../reading/reading';
import { count, listOf } from '../text/phrases';
import { factsOf } from './facts/runFacts';
import { fieldsOf, globFor } from './fields';
import { meaningChoice, otherReading, roleChoices, type Choice } from './otherChoices';
import { questionOf } from './question';
import { MOST_SETS } from './roles/resolveRoles';
import type { Comparison, KeyInfo, Study, StudyEdit, StudyRun } from './study';

type OfKeys = 'question' | 'scores' | 'direction' | 'left-out' | 'respelled' | 'metric';

/** Something that was taken for granted so that there could be an answer, and how to change it. */
export interface Assumption {
  kind: OfKeys | 'reading' | 'control' | 'families' | 'too-many-sets' | 'numbered-models';
  /** One short sentence. */
  text: string;
  /** What is left of it for an analysis that puts nothing in the place of an in-domain set. */
  uncontrolledText?: string;
  /** The flag that changes it, such as "--id KEY". */
  flag?: string;
  /** The other choices, likeliest first. Each edit is limited to the runs that the assumption is about. */
  choices: readonly Choice[];
}

const MOST_CONTROLS = 3;

export const tooManySetsMessage = (sets: number): string =>
  `${count(sets, 'test set')} are too many to compare: the limit is ${MOST_SETS}.`;

/** What was assumed of these runs, with what is controlled for first. */
export function assumptionsOf(study: Pick<Study, 'runs' | 'isUnchosen'>): Assumption[] {
  const all = study.runs;
  // A zero-shot baseline is a yardstick for the other runs, and nothing is controlled for in it.
  const studied = all.filter(
    (run) => !run.comparison.control.isAssumed || factsOf(run).origin.baseline !== 'zero-shot',
  );
  const runs = studied.length > 0 ? studied : all;
  const comparisons = [...new Set(runs.map(({ comparison }) => comparison))];
  const compared = runs.filter(({ comparison }) => comparison.ood.length > 0);
  const tested = comparisons.flatMap(({ inDomain, ood }) => (ood.length > 0 ? [...inDomain, ...ood] : []));
  const assumptions: Assumption[] = [];
  const say = (kind: Assumption['kind'], text: string, flag?: string, choices: Choice[] = []): unknown =>
    assumptions.push({ kind, text, flag, choices });

  const question = questionOf(study);
  if (question) say('question', question.text, question.flag, question.choices);
  const tooMany = comparisons.find(({ tooManySets }) => tooManySets)?.tooManySets;
  if (tooMany) say('too-many-sets', tooManySetsMessage(tooMany), '--ood GLOB');
  for (const field of fieldsOf(all)) {
    if (field.by !== 'assumption' || !field.otherwise || field.name === question?.field) continue;
    const { subject, is, or, flag } = otherReading(field, field.otherwise, all);
    say('reading', `Taking ${subject} as ${is}, not as ${or}.`, flag, [
      meaningChoice(field, field.otherwise),
    ]);
  }
  assumptions.push(...controls(compared));

  const assumed = tested.filter(({ isAssumed, isUnknown }) => isAssumed ?? isUnknown);
  if (assumed.length > 0) {
    const what = keysIn(assumed).length === 1 ? 'a score on a test set' : 'scores on test sets';
    const choices = roleChoices('ignored', keysIn(assumed.flatMap((info) => info.members ?? info)));
    say('scores', `Taking ${listOf(keysIn(assumed))} as ${what}.`, '--ood KEY', choices);
  }
  const open = tested.filter(({ isUndirected, directionGround }) => isUndirected || directionGround);
  for (const [ground, some] of bucketsOf(open, ({ directionGround }) => directionGround)) {
    const text = ground
      ? `Taking ${some[0].direction} as better for ${listOf(keysIn(some))}, because ${ground}.`
      : `Nothing shows whether higher or lower is better for ${listOf(keysIn(some))}.`;
    say('direction', text, '--direction higher|lower', [directionChoice('higher'), directionChoice('lower')]);
  }
  const turned = keysIn(
    tested.flatMap(({ loggedAs, direction }) => (loggedAs?.direction !== direction && loggedAs) || []),
  );
  if (turned.length > 0)
    say('respelled', `Some runs log ${listOf(turned)}, which are compared as 100% minus their value.`);

  // Checkpoints that pass for independent models give intervals that are too narrow.
  const { rows, statement } = numberedModels(compared) ?? {};
  if (rows) {
    const edit: StudyEdit = { kind: 'read', files: globFor(rows.map(({ log }) => log.files[0])), statement };
    const text = `Taking ${rows[0].id} and the like as separate models, not as checkpoints.`;
    const choices = statement && [{ label: 'They are checkpoints', edit }];
    say('numbered-models', text, statement && asFlag(statement), choices);
  }

  const folded = tested.filter(({ members }) => members).sort((a, b) => sizeOf(b) - sizeOf(a));
  const families = [...bucketsOf(folded, ({ set }) => set)];
  if (families.length > 0) {
    const named = listOf(families.map(([set, [widest]]) => `${set} (${count(sizeOf(widest), 'part')})`));
    const choices = families.map(([set]): Choice => ({ label: `Open ${set}`, edit: { kind: 'open', set } }));
    const verb = families.length === 1 ? 'counts' : 'each count';
    say('families', `${named} ${verb} as one set.`, '--open SET', choices);
  }
  const partial = comparisons.find(({ ood, withoutMetric }) => ood.length > 0 && withoutMetric.length > 0);
  if (partial) {
    const [has, is] = partial.withoutMetric.length === 1 ? ['has', 'is'] : ['have', 'are'];
    const text = `${listOf(partial.withoutMetric, 2)} ${has} no ${partial.metric} and ${is} left out.`;
    say('metric', text, '--metric NAME', partial.otherMetrics.map(metricChoice));
  }
  // Where nothing is scored, or only a loss, what was left out may be the OOD sets.
  const isDoubtful = ({ leftOutAs }: KeyInfo): boolean =>
    DOUBTFUL_OMISSIONS.includes(leftOutAs) || leftOutAs === OTHER_SPLIT;
  const leftOut = comparisons.flatMap(({ ood, kind, unread, leftOut: keys }) =>
    ood.length > 0 || kind === 'loss' || (!kind && !unread[0]) ? keys : keys.filter(isDoubtful),
  );
  for (const [what, some] of bucketsOf(leftOut, ({ leftOutAs }) => leftOutAs)) {
    const keys = keysIn(some);
    say('left-out', `Left out as ${what}: ${listOf(keys, 2)}.`, '--ood KEY', roleChoices('ood', keys));
  }
  return assumptions;
}

const keysIn = (infos: readonly KeyInfo[]): string[] => [...new Set(infos.map(({ key }) => key))];
const nameOf = ({ set, key }: KeyInfo): string => set || key;
const sizeOf = ({ members = [] }: KeyInfo): number => members.length;

function directionChoice(direction: KeyInfo['direction']): Choice {
  return { label: `Take ${direction} as better`, edit: { kind: 'direction', direction } };
}

const metricChoice = (metric: string): Choice => ({
  label: `Compare on ${metric}`,
  edit: { kind: 'metric', metric },
});

function controls(runs: readonly StudyRun[]): Assumption[] {
  const byComparison = [...bucketsOf(runs, ({ comparison }) => comparison).values()];
  const byText = [...bucketsOf(byComparison, controlText)].map(([text, all]) => [text, all.flat()] as const);
  const assumed = byText.filter(([text]) => text).sort(([, a], [, b]) => b.length - a.length);
  return assumed.slice(0, MOST_CONTROLS).map(([text, some]) => {
    const { comparison } = some[0];
    const ids = byText.length > 1 ? some.map(({ id }) => id) : undefined;
    const end = ids ? ` (${count(ids.length, 'run')}).` : '.';
    const uncontrolledText = comparison.control.kind === 'in-domain' ? undefined : `No in-domain set${end}`;
    const choices = controlChoices(comparison, ids);
    return { kind: 'control', text: text + end, uncontrolledText, flag: '--id KEY', choices };
  });
}

function controlText(runs: readonly StudyRun[]): string {
  const { control, inDomain, ood } = runs[0].comparison;
  if (!control.isAssumed) return '';
  if (control.kind === 'in-domain') return `Taking ${listOf(inDomain.map(nameOf))} as the in-domain set`;
  const isByStep = control.kind === 'step' && runs.some(({ checkpoints }) => checkpoints > 1);
  if (!isByStep && ood.length < 3) return 'No in-domain set, and nothing else to control for';
  return `No in-domain set: correlations control for the ${isByStep ? 'training step' : 'mean of the other sets'}`;
}

function controlChoices({ control, inDomainCandidates, ood }: Comparison, runs?: string[]): Choice[] {
  const choices: Choice[] = [];
  for (const info of inDomainCandidates.length > 0 ? inDomainCandidates : ood)
    choices.push({ label: nameOf(info), edit: { kind: 'in-domain', keys: [info.key], runs } });
  for (const other of (['level', 'step'] as const).filter((kind) => kind !== control.kind)) {
    const label = `None: control for the ${other === 'step' ? 'step' : 'mean of the other sets'}`;
    choices.push({ label, edit: { kind: 'control', control: other, runs } });
  }
  return choices;
}

import { bucketsOf } from '../../buckets';
import type { Block, Figure, Item } from '../../page/blocks';
import { controlRow, details, remarks, table, type TableColumn } from '../../page/build';
import type { Interval, IntervalPlot, Point, Scatter } from '../../page/charts';
import type { Action, Control, Option } from '../../page/controls';
import type { SavedClaim, Study } from '../../study/study';
import { digitsFor, interval, probability, signed, significant } from '../../text/numbers';
import { qualified, sentences } from '../../text/phrases';
import { ruleControl } from '../shared/checkpointRule';
import { thinned } from '../thinning';
import { choicesFor } from './checkClaim';
import { REST, setOptions, sideOptions } from './lineup';
import type { ClaimPoint, ClaimResult, ClaimSet } from './result';
import { digitsOf, VERDICT_WORDS } from './wording';

const MOST_SETS = 24;
/** More lines to the curve than this hide the points. */
const MOST_STEMS = 80;
const OUTCOMES: readonly ClaimSet['outcome'][] = ['opposes', 'unclear', 'backs', 'undefined'];

const labelOf = ({ label, claimed }: ClaimSet): string => (claimed ? `${label} (claimed)` : label);

/** The claimed set, then those that speak most against the claim. */
export function weightiestFirst(sets: readonly ClaimSet[]): ClaimSet[] {
  const rank = ({ claimed, outcome }: ClaimSet): number => (claimed ? -1 : OUTCOMES.indexOf(outcome));
  return sets.toSorted((a, b) => rank(a) - rank(b));
}

function intervalOf(set: ClaimSet): Interval {
  const mark = set.outcome === 'backs' ? 'yes' : set.outcome === 'opposes' ? 'no' : undefined;
  const { difference: value, ci, key } = set;
  const note = mark ? (mark === 'yes' ? 'ahead' : 'behind') : 'unclear';
  return { label: labelOf(set), value, ci, mark, uncertain: !mark, note, choose: { plotted: key } };
}

/** One chart for each unit, as points and a loss can't share an axis. A near-copy is drawn only if it opposes. */
export function intervalCharts({ sets, better, than }: ClaimResult, most = MOST_SETS): IntervalPlot[] {
  const drawn = weightiestFirst(sets).filter(
    ({ ci, copyOf, outcome, claimed }) =>
      (ci ?? (claimed && outcome !== 'undefined')) && (!copyOf || outcome === 'opposes'),
  );
  if (!drawn.some(({ ci }) => ci)) return [];
  const quantityOf = ({ unit, metric }: ClaimSet): string =>
    `Lead of ${better?.name}, in ${unit === 'points' ? unit : metric || 'the score'}`;
  const title = `Against ${than?.name}, on each OOD set`;
  return [...bucketsOf(drawn.slice(0, most), quantityOf)].map(([quantity, alike]) => {
    const digits = Math.min(digitsFor(alike[0]) + 1, Math.max(...alike.map(digitsFor)));
    return { kind: 'intervals', title, quantity, digits, estimates: alike.map(intervalOf) };
  });
}

function scatterOf(
  { better, than, inDomainAxis: across }: ClaimResult,
  { label, axis: up, curve, points }: ClaimSet,
): Scatter[] {
  if (!across) return [];
  const placed = (inDomain: number, ood: number): Point => ({
    x: across.factor * inDomain,
    y: up.factor * ood,
  });
  const sides = bucketsOf(points(), ({ side }) => side);
  const seriesOf = (side: ClaimPoint['side'], name?: string): Scatter['series'] => {
    const own = sides.get(side) ?? [];
    const hasStems = side !== 'others' && own.length <= MOST_STEMS;
    const drawn = thinned(own).map(({ inDomain, ood, run: label, expected }) => {
      const from = hasStems && expected !== undefined ? up.factor * expected : undefined;
      return { ...placed(inDomain, ood), label, hollow: curve && expected === undefined, from };
    });
    return own.length > 0 ? [{ name, points: drawn }] : [];
  };
  const series = [
    ...seriesOf('better', better?.name),
    // In a colour of its own, and over the larger side, or it would be lost among a thousand points.
    ...(curve
      ? [{ name: 'Curve through the models', points: [], line: curve.map(({ x, y }) => placed(x, y)) }]
      : []),
    ...seriesOf('than', than?.name),
    ...seriesOf('others', 'Other models'),
  ];
  const title = `${label} against in-domain`;
  return sides.size > 0 ? [{ kind: 'scatter', title, xTitle: across.title, yTitle: up.title, series }] : [];
}

export function figureOf(result: ClaimResult, plotted: ClaimSet): Figure[] {
  const [scatter, intervals] = [scatterOf(result, plotted), intervalCharts(result)];
  const drawn = intervals.flatMap(({ estimates }) => estimates).length;
  const some = drawn < result.sets.length ? ` on ${drawn} of the ${result.sets.length} sets` : '';
  const caption = sentences(
    scatter[0] && `${plotted.label} against ${result.inDomainLabel}.`,
    plotted.curve &&
      'A model’s distance from the curve is its effective robustness. Hollow points lie outside the compared range.',
    drawn > 0 &&
      `${scatter[0] ? 'Then how' : 'How'} far ${result.better?.name} is ahead of ${result.than?.name}${some}${plotted.curve ? ' at equal in-domain scores' : ''}, with 95% intervals.`,
  );
  return caption ? [{ kind: 'figure', name: 'claim', caption, charts: [...scatter, ...intervals] }] : [];
}

const SIDE_HINT = 'A run or group, a glob such as *clip*, or a column’s value such as method=erm.';

const ADJUSTED = 'At equal in-domain';
const SET_COLUMNS: TableColumn<ClaimSet>[] = [
  ['Set', 'text', labelOf],
  ['Plain difference', 'number', ({ plain }) => signed(plain?.difference, plain ? digitsOf(plain) : 0)],
  [ADJUSTED, 'number', (set) => signed(set.curve ? set.difference : null, digitsOf(set))],
  ['Unit', 'text', ({ unit }) => (unit === 'points' ? 'points' : 'as logged')],
  ['95% interval', 'number', (set) => interval(set.ci, digitsFor(set))],
  ['p', 'number', ({ p }) => probability(p)],
  ['q', 'number', ({ q }) => probability(q)],
  [
    'Outcome',
    'text',
    ({ outcome, copyOf }) =>
      `${outcome === 'undefined' ? 'not tested' : outcome}${copyOf ? ' (near-copy)' : ''}`,
  ],
];

function setTable({ sets, inDomainAxis: axis, ruleText, better }: ClaimResult): Block {
  const range = sets[0].range?.map((end) => significant(end * (axis?.factor ?? 1), 3)).join(' to ');
  const isAdjusted = sets.some(({ curve }) => curve);
  const columns = SET_COLUMNS.filter(([title]) => isAdjusted || title !== ADJUSTED);
  const caption = sentences(
    isAdjusted && `Matched on ${axis?.title}${range ? `, from ${range}` : ''}.`,
    ruleText !== 'as logged' && `Scores are ${ruleText}.`,
    `A positive difference favours ${better?.name}. The claim needs a lead (p < 0.05) on the claimed set and on most others. A clear loss on any set (q < 0.05) contradicts it; q is p corrected for the number of sets, by Holm's method.`,
    sets.some(({ steepest }) => steepest !== undefined) && 'Intervals allow for the difference in-domain.',
  );
  return table(caption, weightiestFirst(sets), columns, { choose: ({ key }) => ({ plotted: key }) });
}

/** The answer, the picture, then the details. */
function claimBlocks(result: ClaimResult, plottedKey?: string, actions: Action[] = []): Block[] {
  const { sets, summary, provisional, notes, nextStep } = result;
  const answer: Block = { kind: 'answer', text: qualified(summary, provisional), nextStep, actions };
  if (sets.length === 0) return [answer];
  const plotted = sets.find(({ key }) => key === plottedKey) ?? sets[0];
  return [
    answer,
    ...figureOf(result, plotted),
    setTable(result),
    ...remarks(weightiestFirst(sets).map(({ label, reason }) => reason && `${label}: ${reason}`)),
    ...remarks(notes),
  ];
}

function controlsFor(study: Study, claim: SavedClaim): Block[] {
  const sides = sideOptions(study);
  const control = (label: string, param: 'better' | 'than' | 'on', options: Option[]): Control => {
    const typed = param !== 'on' && { free: true, hint: SIDE_HINT };
    return { kind: 'choice', label, param, value: claim[param], options, clears: ['plotted'], ...typed };
  };
  return controlRow(
    [
      control('This', 'better', sides),
      control('is more robust than', 'than', [{ value: REST, label: 'the rest' }, ...sides]),
      control('going by', 'on', setOptions(study, claim.better)),
    ],
    study.runs.some(({ checkpoints }) => checkpoints > 1) ? [ruleControl(claim.at ?? 'last')] : [],
  );
}

function statementOf({ claim, better, than }: ClaimResult): string {
  return `${better?.name ?? claim.better} is more robust than ${than?.name ?? claim.than}, going by ${claim.on}`;
}

/** Equal for claims that name the same runs and set in other words. */
function meaningOf({ better, than, sets, claim }: ClaimResult): string {
  const on = sets.at(0)?.key ?? claim.on;
  return JSON.stringify([better?.runs ?? claim.better, than?.runs ?? claim.than, on, claim.at ?? 'last']);
}

function savedItem(result: ClaimResult, study: Study): Item {
  const { claim, better, savedIn, verdict } = result;
  // The edit goes to the study file that governs a run, so name one that this claim's file governs.
  const run = study.runs.find(({ studyFile }) => studyFile?.path === savedIn)?.id ?? better?.runs[0];
  const actions: Action[] = [
    { label: 'Show', choose: { ...choicesFor(claim), plotted: '' } },
    { label: 'Remove', edit: { kind: 'remove-claim', claim }, run },
  ];
  return { lead: VERDICT_WORDS[verdict], text: statementOf(result), actions };
}

/** One claim with its controls, and the saved ones under it. */
export function claimPage(
  study: Study,
  shown: ClaimResult,
  saved: readonly ClaimResult[],
  plotted?: string,
): Block[] {
  const { better, than, claim } = shown;
  const others = saved.filter((other) => meaningOf(other) !== meaningOf(shown));
  const actions: Action[] = [];
  if (better && than && others.length === saved.length) {
    const { on, at } = claim;
    const pinned = { better: better.savedAs, than: than.savedAs, on, ...(at && { at }) };
    const edit = { kind: 'add-claim', claim: pinned } as const;
    actions.push({ label: 'Save this claim', edit, run: better.runs[0] });
  }
  const list: Block[] = [
    { kind: 'heading', text: 'Saved claims' },
    { kind: 'list', items: saved.map((result) => savedItem(result, study)) },
  ];
  return [
    ...controlsFor(study, claim),
    ...claimBlocks(shown, plotted, actions),
    ...(saved.length > 0 ? list : []),
    ...others.flatMap((other) => details(statementOf(other), claimBlocks(other))),
  ];
}

import type { Block } from '../../page/blocks';
import { choice, controlRow, details, heatmapCells, remarks, table } from '../../page/build';
import type { TableColumn } from '../../page/build';
import type { Heatmap, Scatter, ScatterPoint } from '../../page/charts';
import { bucketsOf } from '../../buckets';
import { rowsWith } from '../../study/scores/columns';
import { fixed, interval, percent, probability, signed, significant } from '../../text/numbers';
import { count, listOf, qualified, sentences } from '../../text/phrases';
import type { Card, Lack, PageRequest } from '../analysis';
import { axisOf } from '../shared/axes';
import { thinned } from '../thinning';
import type { AddedValue, MeasureDecision } from './addedValue';
import type { ModelChoice, PickerScore } from './modelChoice';
import {
  scoresAskedBy,
  type MeasuresAnswer,
  type MeasureParams,
  type NoRanking,
  type Ranking,
} from './ranking';
import { profilesOf, type MeasureScore, type Models, type Profile } from './scores';
import { sweepsOf } from './sweep';
import { targetName, ofKind, type Target } from './targets';
import { fitCaution, leftOutText, rankNotes, summaryOf, tauText } from './wording';

type Asked = PageRequest<MeasureParams>;

const MOST_MEASURES = 20;
const MOST_TARGETS = 16;
const MOST_SHIFT_COLUMNS = 8;
const MOST_COLOURS = 8;

export const NO_SWEEP: Lack = {
  needs: 'a sweep with measures',
  action: { label: 'Add the logging script', command: 'addProbe' },
};

const A_MEASURE =
  'A measure is a number that is computed from a trained model, such as its confidence or sharpness, and may predict how it generalizes.';

function nextStepOf({ choice, models }: Ranking): string {
  if (choice?.recommendation) return 'You have OOD scores, so choose the model by the results table.';
  return models.measures.length > 1 && models.targets.length < 2
    ? 'Score the sweep under a shift.'
    : 'Choose a model by the results table. To get measures such as sharpness, add the logging script.';
}

const isGrowing = ({ runs }: Models): boolean => runs.some(({ growing }) => growing);

/** Each measure's τ in-domain, beside those under shift. The shifts on which most of them reverse are never cut. */
function profileChart(
  profiles: readonly Profile[],
  targets: readonly Target[],
  mostTargets: number,
): Heatmap {
  const reversing = profiles.flatMap(({ reversals }) => reversals);
  const places = [...new Set([0, ...reversing, ...targets.keys()])]
    .slice(0, mostTargets)
    .sort((a, b) => a - b);
  const { kind, higherIs } = targets[0].info;
  const [low, high] = kind === 'gap' ? ['smaller gap', 'larger gap'] : ['lower score', 'higher score'];
  return {
    kind: 'heatmap',
    title: `Kendall’s τ with the ${kind === 'gap' ? 'gap between training and test scores' : kind}, on each set`,
    rows: profiles.map(({ measure }) => measure.info.label),
    columns: places.map((at) => (targets[at].info.inDomain ? 'in-domain' : targets[at].setLabel)),
    scale: {
      quantity: 'Either colour is good: a measure holds if its row is dark and of one colour',
      low: `more of it: ${low}`,
      high,
      uncertain: 'unclear',
      no: reversing.length > 0 ? 'reverses its in-domain order' : undefined,
    },
    cells: heatmapCells(profiles, places, ({ measure: { info }, scores, isClear }, at) => {
      const { tau, ci, stability, reason } = scores[at];
      const isSure = at === 0 ? isClear : stability === 'holds' || stability === 'reverses';
      // A score that runs the other way is turned, so that one colour is one order of the models.
      const value = tau && (targets[at].info.higherIs === higherIs ? tau : -tau);
      return {
        ...{ value, text: fixed(value), uncertain: tau !== null && !isSure },
        mark: stability === 'reverses' ? 'no' : undefined,
        hint: [
          `${info.label} on ${targetName(targets[at])}`,
          tau === null ? (reason ?? '') : `${interval(ci)} ${stability ?? ''}`,
        ],
        choose: { measure: info.key, target: targets[at].info.name },
      };
    }),
  };
}

export function measuresCard({ whole }: MeasuresAnswer): Card | Lack {
  if (!whole.models) return NO_SWEEP;
  const { name, models, leading, profiles } = whole;
  return {
    summary: summaryOf(whole),
    chart:
      leading.length > 1 && profiles.length > 0 ? profileChart(profiles.slice(0, 3), leading, 3) : undefined,
    nextStep: nextStepOf(whole),
    selection: { sweep: name },
    provisional: isGrowing(models),
  };
}

function profileFigure({ models, target }: Ranking, { task }: Asked): Block[] {
  const targets = ofKind(models.targets, target.info.kind);
  const all = profilesOf(models, targets, task);
  if (targets.length < 2 || all.length === 0) return [];
  const clear = all.filter(({ isClear }) => isClear);
  const drawn = (clear.length > 0 ? clear : all).slice(0, MOST_MEASURES);
  const caption = sentences(
    `Kendall’s τ over ${count(models.runs.length, 'run')} between each measure and ${target.parts.length > 1 ? 'the gap from the training score to the score' : `the ${target.info.kind}`} on each set.`,
    drawn.length < all.length &&
      `Of ${all.length} measures, these ${drawn.length} have the clearest in-domain order, and those that reverse come first.`,
    targets.length > MOST_TARGETS && `${MOST_TARGETS} of the ${targets.length} sets are drawn.`,
    'A hatched cell is not clear, given how many were tested.',
    drawn[0].reversals.length > 0 && 'A cross marks a clear reversal of the in-domain order.',
    fitCaution(targets[0]),
  );
  const charts = [profileChart(drawn, targets, MOST_TARGETS)];
  return [{ kind: 'figure', name: 'stability', caption, charts }];
}

/** The models of one measure against one target. */
function measureBlocks({ models, target, scoresOn }: Ranking, { params }: Asked): Block[] {
  const [key, another] = [params.measure].flat();
  const row = another ? -1 : models.measures.findIndex(({ info }) => info.key === key);
  if (row < 0) return [];
  const { info, values } = models.measures[row];
  const axis = models.axes.find((each) => each.name === params.by && each.count <= MOST_COLOURS);
  const levels = [
    ...bucketsOf(rowsWith({ values }, target), (at) => axis && `${axis.name}=${axis.values[at]}`),
  ];
  const up = axisOf(target.info.definition, target);
  const pointOf = (at: number): ScatterPoint => ({
    x: values[at],
    y: up.factor * target.values[at],
    label: models.runs[at].id,
  });
  const series = levels.map(([name, some]) => ({ name, points: thinned(some, levels.length).map(pointOf) }));
  const title = `${info.label} against ${target.info.label}`;
  const charts: Scatter[] = [{ kind: 'scatter', title, xTitle: info.label, yTitle: up.title, series }];
  const caption = sentences(
    `${info.label} against ${targetName(target)}, one point a model (${tauText(scoresOn(target)[row])}). A large sweep is thinned for drawing only.`,
    info.source && `Source: ${info.source}.`,
  );
  return [
    { kind: 'heading', text: info.label, focus: `${info.key} ${target.info.name}` },
    ...(info.definition ? [{ kind: 'paragraph', text: `${info.label}: ${info.definition}` } as const] : []),
    { kind: 'figure', name: 'measure', caption, charts },
  ];
}

function readingOf(measure: AddedValue): string {
  if (measure.reverses) return 'reverses under shift';
  if (measure.tellsMore) return measure.holdsEverywhere ? 'holds under every shift' : 'on average';
  return measure.ci && measure.ci[0] * measure.ci[1] > 0 ? 'could be luck' : 'not shown';
}

function addedValueBlocks({ measures, controls, heldOut }: MeasureDecision): Block[] {
  const ranking = table(
    `Measures against the models’ mean rank over the shifts, raw and with ${controls} controlled for. Positive: a larger value goes with a better model.`,
    measures,
    [
      ['Measure', 'text', ({ label }) => label],
      ['Raw τ', 'number', ({ tau }) => signed(tau)],
      ['Controlled τ', 'number', ({ tauControlled }) => signed(tauControlled)],
      ['95% interval', 'number', ({ ci }) => interval(ci)],
      ['q', 'number', ({ q }) => probability(q), 'The false discovery rate over the measures.'],
      ['Tells more', 'text', readingOf],
    ],
    { choose: ({ key }) => ({ measure: key }) },
  );
  const check = table(
    'For each shift, the measure and direction that the other shifts choose, and its controlled τ on the one held out.',
    heldOut,
    [
      ['Held out', 'text', ({ shift }) => shift],
      ['Chosen', 'text', ({ key }) => key],
      ['τ', 'number', ({ tau }) => signed(tau)],
      ['95% interval', 'number', ({ ci }) => interval(ci)],
    ],
  );
  return details('What each measure adds to validation', heldOut.length > 0 ? [ranking, check] : [ranking]);
}

function choiceBlocks({ summary, notes, rules, shifts, recommendation: pick }: ModelChoice): Block[] {
  if (rules.length === 0) return [];
  const perShift = shifts.length > 1 && shifts.length <= MOST_SHIFT_COLUMNS ? shifts : [];
  const caption = `How far each way to pick falls short, on ${count(shifts.length, 'shift')} that it was not set up on: 0 is the best model and 1 the worst.`;
  const columns: TableColumn<PickerScore>[] = [
    ['Pick by', 'text', ({ name, kind }) => (kind === 'family' ? `family: ${name}` : name)],
    ['Mean', 'number', ({ regret }) => fixed(regret)],
    ['Top 20%', 'number', ({ hitRate }) => percent(hitRate), 'How often the pick is among the best fifth.'],
  ];
  perShift.forEach((shift, at) => columns.push([shift, 'number', (rule) => fixed(rule.shifts[at].regret)]));
  const settings = listOf(pick?.hparams.map(({ name, value }) => `${name} = ${value}`) ?? [], 12);
  const standing = table(
    `The pick, ${pick?.run}${settings && ` (${settings})`}, on each set.`,
    pick?.standing ?? [],
    [
      ['Set', 'text', ({ target }) => target],
      ['As logged', 'number', ({ value }) => significant(value)],
      ['Place', 'number', ({ place, of }) => (place === null ? fixed(null) : `${place} of ${of}`)],
    ],
  );
  const singles = rules.filter(({ kind }) => kind === 'family' || kind === 'measure');
  const main = rules.filter((rule) => !singles.includes(rule));
  singles.sort((a, b) => a.regret - b.regret);
  return [
    { kind: 'heading', text: 'Picking a model without OOD scores' },
    ...(pick ? [standing] : []),
    { kind: 'paragraph', text: summary, actions: pick ? [{ label: 'Open its log', file: pick.file }] : [] },
    table(caption, main, columns),
    ...details('Other ways to pick', [table(caption, singles, columns), ...remarks(notes)]),
  ];
}

/** Read in the direction of the measure's τ. */
function signErrorOf(figure: 'mean' | 'max', { signError, tau }: MeasureScore): number | null | undefined {
  return (signError && signError.mean !== null && (tau ?? 0) < 0 ? signError.negated : signError)?.[figure];
}

/** Each is shown where some measure has it. */
const FURTHER_SCORES: [string, (score: MeasureScore) => number | null | undefined, typeof fixed, string][] = [
  ['Ψ', ({ psi }) => psi, signed, 'The mean τ among models that differ in one hyperparameter.'],
  ['τ adjusted', ({ tauAdjusted }) => tauAdjusted, signed, 'τ with the hyperparameters regressed out.'],
  ['CMI', ({ cmi }) => cmi, fixed, 'The share of the order that it explains, given any two hyperparameters.'],
  ['Sign error', (score) => signErrorOf('mean', score), fixed, 'The share of neighbours that it misorders.'],
  ['Worst', (score) => signErrorOf('max', score), fixed, 'The sign error where it is largest.'],
];

/** The ranking against one target. CMI and the sign error are read only if they will show. */
function rankingBlocks(
  { models, decision, target, scoresOn }: Ranking,
  { params, withDetails }: Asked,
): Block[] {
  const isFolded = (!!decision || models.measures.length < 2) && params.score === undefined;
  const inFull = !isFolded || withDetails || params.everyScore === 'true';
  const names = inFull ? scoresAskedBy(params).filter((name) => name !== 'controlled') : ['psi'];
  const all = scoresOn(target, names).map((score, row) => ({
    ...score,
    info: models.measures[row].info,
  }));
  const rows = all.filter(({ rank }) => rank !== null).sort((a, b) => Number(a.rank) - Number(b.rank));
  const further = FURTHER_SCORES.flatMap(([title, read, text, hint]): TableColumn<MeasureScore>[] =>
    rows.some((row) => typeof read(row) === 'number')
      ? [[title, 'number', (row) => text(read(row)), hint]]
      : [],
  );
  const ranking = table(
    `Against ${targetName(target)}${target.parts.length > 1 ? ` (${target.info.definition})` : ''}, by the size of τ.`,
    rows,
    [
      ['Rank', 'number', ({ rank }) => String(rank)],
      ['Measure', 'text', ({ info }) => info.label],
      ['τ', 'number', ({ tau }) => signed(tau), 'Kendall’s τ: +1 is the same order, −1 the opposite.'],
      ['95% interval', 'number', ({ ci }) => interval(ci)],
      ...further,
    ],
    { choose: ({ key }) => ({ measure: key, target: target.info.name }) },
  );
  const reasons = all.flatMap(({ info, reason, signError }) => {
    const texts = info.reason
      ? [info.reason]
      : [info.note, reason, signError?.mean === null && signError.reason];
    return [...new Set(texts)].flatMap((text) => (text ? { label: info.label, text } : []));
  });
  const byText = [...bucketsOf(reasons, ({ text }) => text)];
  const value = params.everyScore ?? '';
  const toggle = { kind: 'toggle', label: 'CMI and sign error', param: 'everyScore', value } as const;
  const blocks = [
    ...controlRow(isFolded ? [toggle] : []),
    ...(rows.length > 0 ? [ranking] : []),
    ...remarks(byText.map(([text, some]) => `${listOf(some.map(({ label }) => label))}: ${text}`)),
  ];
  return isFolded ? details('The full ranking', blocks) : blocks;
}

function regimeBlocks(regime: Ranking | NoRanking, asked: Asked): Block[] {
  return [
    { kind: 'heading', text: regime.name },
    { kind: 'paragraph', text: summaryOf(regime) },
    ...(regime.models ? profileFigure(regime, asked) : []),
  ];
}

export function presentMeasures({ whole, regimes, refusal }: MeasuresAnswer, asked: Asked): Block[] {
  const { by = '', measure } = asked.params;
  const names = sweepsOf(asked.study).map(({ name }) => name);
  const axes = whole.models?.axes.map(({ name }) => name) ?? [];
  const scope = [
    ...choice('Sweep', 'sweep', whole.name, names, ['by', 'measure', 'target']),
    ...choice('Split by', 'by', by, [
      { value: '', label: 'Nothing' },
      ...new Set([...axes, by || []].flat()),
    ]),
  ];
  if (!whole.models) {
    const actions = refusal ? [] : [{ label: 'Add the measure probe', command: 'addProbe' as const }];
    return [...controlRow(scope), { kind: 'answer', text: whole.reason, actions }];
  }

  const { name, models, decision, target } = whole;
  const targets = models.targets.map((each) => ({ value: each.info.name, label: each.info.definition }));
  const measures = models.measures.map(({ info }) => ({ value: info.key, label: info.label }));
  const hasSeeds = models.runs.length > models.grid.seeds.length;
  const basis = sentences(
    `${name}: ${hasSeeds ? `${count(models.runs.length, 'run')} of ` : ''}${count(models.grid.seeds.length, hasSeeds ? 'configuration' : 'model')}${axes.length > 0 ? `, which differ in ${listOf(axes, 8)}` : ''}.`,
    hasSeeds && 'Each run is ranked on its own.',
    leftOutText(whole),
  );
  const drawn = typeof measure === 'string' ? measure : '';
  const lookAt = choice('Look at', 'measure', drawn, [{ value: '', label: 'All measures' }, ...measures]);
  return [
    ...controlRow(scope, choice('Against', 'target', target.info.name, targets), lookAt),
    { kind: 'answer', text: qualified(summaryOf(whole), isGrowing(models)), nextStep: nextStepOf(whole) },
    { kind: 'paragraph', text: A_MEASURE },
    ...profileFigure(whole, asked),
    ...(regimes ?? []).flatMap((regime) => regimeBlocks(regime, asked)),
    ...measureBlocks(whole, asked),
    ...(whole.choice && !regimes ? choiceBlocks(whole.choice) : []),
    ...(decision ? addedValueBlocks(decision) : []),
    ...rankingBlocks(whole, asked),
    { kind: 'paragraph', text: basis },
    ...details('Notes', remarks(rankNotes(whole))),
  ];
}

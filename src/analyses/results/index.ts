import { bucketsOf } from '../../buckets';
import { memo } from '../../memo';
import { assumedBy } from '../../page/assumed';
import type { Block } from '../../page/blocks';
import { controlRow, leftOut } from '../../page/build';
import { attempt, Refusal } from '../../refusal';
import { assumptionsOf } from '../../study/assumptions';
import { experimentsOf, studyOf } from '../../study/experiments';
import type { Study } from '../../study/study';
import { namesOf, count, sentences } from '../../text/phrases';
import type { Analysis } from '../analysis';
import { backedBy, type Finding } from '../finding';
import { RULE_FLAG, ruleControl } from '../shared/checkpointRule';
import type { IntervalSource } from '../shared/samples';
import { tablesOf } from '../shared/tables';
import { resultsTables, type Asked } from './compare';
import { changesJson, changesOn, presentChanges, type Changes } from './examples';
import { awaitedBy, describeCloseCall, describeFlip, headlineOf, nextStepOf } from './headline';
import { estimatesOf, sheetOf, tableJson } from './json';
import { answerOf, controlsOf, tableOf } from './present';
import { isDirected, type ResultsTable } from './result';

interface Params extends Asked {
  failOn: 'behind';
  experiment: string;
  /** The set whose examples are shown, and in the panel for which row. */
  examples: string;
  row: string;
}

interface Results {
  /** The main one first. */
  tables: readonly ResultsTable[];
  changes?: Changes;
  refusal?: string;
}

const ON_A_CARD = { rows: 8, sets: 10 };
const MOST_TABLES = 3;

const METHODS: Record<IntervalSource, string> = {
  seeds:
    'Differences were tested by a moderated t test: the two models’ seed variances were pooled with the mean variance of the other models on that set, which counted for at most four degrees of freedom.',
  spread: 'Each logged spread was taken as a standard error with two degrees of freedom.',
  examples:
    'Differences were tested by a paired t test over examples, with the repeated samples of a question averaged, and with the variance between seeds added where there are seeds.',
  'standard-error': 'Differences were tested against the logged standard errors, unpaired.',
  'set-size':
    'Differences were tested against Agresti and Caffo’s standard error for the sets’ sizes, unpaired.',
  none: '',
};

function methodOf({ tables }: Results): string {
  const sources = new Set(tables.flatMap(({ differences }) => differences.map(({ source }) => source)));
  const tests = sentences(...[...sources].map((source) => METHODS[source]));
  const family = tables.every(({ baseline }) => baseline) ? 'the cells of a table' : 'all pairs of models';
  return sentences(
    'A cell is a model’s mean score over its runs, and a difference is that of two such means.',
    tests && `${tests} The Benjamini–Hochberg procedure held the false discovery rate to 5% over ${family}.`,
  );
}

function findingOf(table: ResultsTable): Finding | [] {
  const { flip, closeCall, name, baseline, rule, provisional } = table;
  const tests = flip ? [...flip.ahead, ...flip.behind] : closeCall && [closeCall];
  if (!tests || awaitedBy(table)) return [];
  const [{ row, rival, column }] = tests;
  const groups = [row.name, rival.name];
  const keys = tests.flatMap((test) => test.column.key || []);
  const selection = { table: name, baseline: baseline?.name ?? '', at: String(rule) };
  return {
    code: flip ? 'winner-depends-on-set' : 'winner-within-noise',
    severity: 'warning',
    message: flip ? describeFlip(table) : describeCloseCall(tests[0]),
    nextStep: flip
      ? `Report ${column.name} and ${flip.behind[0].column.name} side by side, and say on which sets ${row.name} is better.`
      : `Name no winner between ${row.name} and ${rival.name}, or score them on more questions.`,
    ...backedBy([row.runs[0], ...rival.runs, ...row.runs], 'results', { groups, keys, selection }),
    provisional,
  };
}

const tablesFor = memo(resultsTables, (study, { baseline, model, at, table }) => ({
  owner: study,
  name: JSON.stringify([baseline, model, at, table]),
}));

/** Scripts get every experiment's table, unless they asked for one. */
function otherTables({ whole, experiment }: Study, params: Partial<Params>): ResultsTable[] {
  if (!whole || params.model || params.experiment !== undefined) return [];
  return experimentsOf(whole).flatMap((other) => {
    if (other.name === experiment) return [];
    const tables = attempt(() => tablesFor(studyOf(other, whole), { at: params.at }));
    return tables instanceof Refusal ? tablesFor(studyOf(other, whole), {}) : tables;
  });
}

export const RESULTS: Analysis<Params, Results> = {
  id: 'results',
  tab: 'Results',
  title: 'Results',
  question: 'Which model is better, and on which sets?',
  command: {
    name: 'compare',
    description: 'give the results table: each model on each set, with its difference from a baseline',
    flags: [
      {
        usage: '--baseline <side>',
        description: 'the model that the others are compared with, or "none" to rank them',
      },
      {
        usage: '--model <side>',
        description: 'a row to show; NAME@STEP is one checkpoint. Repeat it for more',
        type: 'list',
      },
      RULE_FLAG,
      { usage: '--examples <set>', description: 'show the examples of a set that a model fixed and broke' },
      {
        usage: '--fail-on <outcome>',
        description: 'exit with 1 when a model is clearly behind the baseline on a set',
        choices: ['behind'],
      },
    ],
    settings: 'grouping',
  },

  compute({ study, params }) {
    const results = attempt(() => {
      const isUnchosen = study.isUnchosen && !params.baseline && !params.model;
      const tables = tablesFor(study, params).map((table) => (isUnchosen ? { ...table, isUnchosen } : table));
      return params.examples === undefined
        ? { tables }
        : { tables, changes: changesOn(tables, params.examples, params.row) };
    });
    return results instanceof Refusal ? { tables: [], refusal: results.message } : results;
  },

  refusal({ tables, refusal }, { params }) {
    if (refusal || !params.failOn) return refusal;
    // A gate that could never fail must not pass.
    const gated = tables.filter(({ baseline }) => baseline);
    if (gated.length === 0)
      return '--fail-on needs a baseline, and no model is named like one. Give --baseline.';
    if (!gated.every(({ columns }) => isDirected(columns)))
      return '--fail-on needs to know which way is better. Give --direction.';
    if (gated.every(({ differences }) => differences.every(({ p }) => p === null)))
      return "--fail-on could test no cell, so it could never fail. It needs finished runs with seeds, logged spreads or the sets' sizes.";
    return undefined;
  },

  failure({ tables }, { params }) {
    const tests = tables.flatMap(({ baseline, differences }) =>
      params.failOn && baseline ? differences : [],
    );
    const behind = tests.filter(({ column, outcome }) => column.key && outcome === 'behind');
    const losses = [...bucketsOf(behind, ({ row }) => row)].map(
      ([{ name }, own]) =>
        `${name} is behind ${own[0].rival.name} on ${namesOf(own.map(({ column }) => column))}`,
    );
    return losses.length > 0 ? `${losses.slice(0, 10).join('; ')}.` : undefined;
  },

  findings: (request) => RESULTS.compute(request).tables.flatMap(findingOf),

  // One model's final scores on several sets are a results table too.
  suits: ({ runs }) =>
    runs.every(
      ({ checkpoints, comparison }) =>
        checkpoints === 1 && comparison.ood.filter((set) => !set.isUndirected).length > 1,
    ),

  card({ tables }) {
    const table = tables.find(({ rows }) => rows.length > 1);
    if (!table) return { needs: 'a second model' };
    const grid = tableOf(table, ON_A_CARD.rows, ON_A_CARD.sets);
    const details = grid.details?.map((row) => row.map((cell) => ({ ...cell, choose: undefined })));

    const cut = grid.total ? `The first ${grid.rows.length} of ${count(grid.total, 'row')}. ` : '';
    return {
      summary: headlineOf(table),
      about: tables.length > 1 ? `${table.title}, one of ${tables.length} tables` : undefined,
      table: { ...grid, caption: cut + grid.caption, choices: undefined, details },
      nextStep: nextStepOf(table),
      selection: { table: table.name },
      provisional: table.provisional,
    };
  },

  present({ tables, refusal, changes }, { study, params, mostRows }) {
    if (refusal) {
      const actions = [{ label: 'Start again', choose: { baseline: '', at: '', examples: '' } }];
      return [...controlRow([ruleControl(params.at ?? 'last')]), { kind: 'answer', text: refusal, actions }];
    }
    if (changes) return presentChanges(changes, mostRows);
    if (tables.length === 0) return [{ kind: 'answer', text: 'No run has a score on a test set yet.' }];
    const names = tablesOf(study).map(({ name: value, title: label }) => ({ value, label }));
    const shown = mostRows === Infinity ? tables : tables.slice(0, MOST_TABLES);
    const answers = shown.flatMap((table, at): Block[] => {
      const answer = answerOf(table, mostRows, at === 0);
      const text = `${table.title} (${count(table.scores.models.length, 'model')})`;
      return tables.length > 1 ? [{ kind: 'heading', text }, ...answer] : answer;
    });
    return [...controlsOf(tables[0], names), ...answers, ...leftOut(shown.length, tables.length, 'tables')];
  },

  json: ({ tables, changes }, { study, params }) => ({
    tables: [...tables, ...otherTables(study, params)].map(tableJson),
    assumptions: assumedBy('results', assumptionsOf(study)).map(({ text }) => text),
    findings: tables.flatMap(findingOf),
    examples: changes && changesJson(changes),
  }),
  estimates: ({ tables }) => tables.flatMap(estimatesOf),
  sheet: ({ tables }) => sheetOf(tables),
  method: methodOf,
};

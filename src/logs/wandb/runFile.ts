import { countsSteps } from '../../reading/guess/columnKinds';
import { NOT_A_SCORE } from '../../reading/guess/sameRun';
import type { Records, Window } from '../binary/framedReader';
import { ProtoField } from '../binary/protobuf';
import { skipped, type AppendedFormat, type LogContent, type RunPart } from '../format';
import { jsonFormat, readRecords } from '../json/document';
import { flatten, isObject, parseJson } from '../json/parseJson';
import { asBuffer } from '../lines/encoding';
import { fileStem } from '../paths';
import { contentOf } from '../problemList';
import type { Scalar } from '../run';
import { packScores } from '../seriesTable';
import { KNOWN } from '../sheet/sheet';
import { Chunks } from './chunks';
import { History } from './history';

// The numbers of fields in W&B's wandb_internal.proto.
const RECORD = { history: 2, summary: 3, config: 5, metric: 12, run: 17, exit: 18 };
const ITEM = { key: 1, nestedKey: 2, json: 16 };
const METRIC = { name: 1, glob: 2, stepKey: 4 };
const RUN = { config: 4, name: 8, start: 17 };
const HISTORY_STEP = 2;

const RUN_PATH = /\/(?:(?:offline-)?run-\d{8}_\d{6}-[^/]+|latest-run)\/run-([^/]+)\.wandb$/;
const INTERNAL = "that are W&B's own, such as _runtime";
/** Marks an image, a histogram or a table, whose widths and sizes are no scores. */
const MEDIA_MARK = '_type';
const NON_FINITE = new Set<unknown>(['NaN', 'Infinity', '-Infinity']);

/** Keys and values, with nested keys joined by dots as W&B shows them. */
function itemsIn(message: ProtoField | undefined): [key: string, value: unknown][] {
  return (message?.all(1) ?? []).map((item) => {
    const names = item.get(ITEM.key)?.text || item.all(ITEM.nestedKey).map(({ text }) => text);
    const json = item.get(ITEM.json)?.text ?? '';
    return [typeof names === 'string' ? names : names.join('.'), Number(json) || parseJson(json).value];
  });
}

function numbersIn(message: ProtoField | undefined): Map<string, number> {
  const items = itemsIn(message);
  const marks = items.filter(([key]) => key.endsWith(`.${MEDIA_MARK}`));
  const media = marks.map(([key]) => key.slice(0, -MEDIA_MARK.length));
  const numbers = new Map<string, number>();
  const add = (key: string, value: unknown): void => {
    if (typeof value === 'number' || NON_FINITE.has(value)) numbers.set(key, Number(value));
    else if (isObject(value) && !Object.hasOwn(value, MEDIA_MARK))
      for (const [name, member] of Object.entries(value)) add(`${key}.${name}`, member);
  };
  for (const [key, value] of items) if (!media.some((prefix) => key.startsWith(prefix))) add(key, value);
  return numbers;
}

class RunRecords implements Records {
  private readonly history = new History();
  /** By the key that was set, so that a new value replaces all that the old one held. */
  private readonly config = new Map<string, Map<string, Scalar>>();
  private readonly summary = new Map<string, number>();
  private readonly facts: Partial<RunPart>;

  constructor(path: string) {
    // Each attempt of a resumed run gets a new folder, so the run is known by its id.
    const id = RUN_PATH.exec(path)?.[1];
    this.facts = id === undefined ? { name: fileStem(path) } : { folder: '..', name: id };
  }

  take({ bytes }: Window, start: number, end: number): boolean {
    const record = new ProtoField(bytes, start, end);
    const fields = Object.values(RECORD).map((number) => record.get(number));
    const [row, summary, config, metric, run, exit] = fields;
    if (row) this.history.add(numbersIn(row), row.get(HISTORY_STEP)?.get(1)?.integer);
    for (const [key, value] of numbersIn(summary)) if (!key.startsWith('_')) this.summary.set(key, value);
    for (const [key, value] of itemsIn(config ?? run?.get(RUN.config)))
      if (!/^_wandb(\.|$)/.test(key)) this.config.set(key, flatten({ [key]: value }));
    const stepKey = metric?.get(METRIC.stepKey)?.text;
    const keys = metric?.get(METRIC.glob) ?? metric?.get(METRIC.name);
    if (stepKey && keys) this.history.declareStep(keys.text, stepKey);
    this.facts.label = run?.get(RUN.name)?.text || this.facts.label;
    this.facts.startedAt ??= run?.get(RUN.start)?.get(1)?.integer;
    if (exit) this.facts.hints = { finished: true };
    // Most records are console output and system statistics, which change nothing.
    return fields.some(Boolean);
  }

  content(): LogContent {
    const { history, summary } = this;
    const hparams = new Map([...this.config.values()].flatMap((values) => [...values]));
    const run = { ...this.facts, hparams };
    // Under a logged key, the summary holds its last or its best value.
    const isLogged = (key: string): boolean =>
      history.logged.has(key) || history.logged.has(key.replace(/\.\w+$/, ''));
    const finals = [...summary].filter(([key]) => !NOT_A_SCORE.test(key) && !isLogged(key));
    const parts =
      finals.length > 0 ? [{ ...run, stepName: null, isFinal: true, series: packScores(finals) }] : [];
    const omitted = [
      [INTERNAL, history.internal],
      ['of the summary that are timings, or repeat the history', summary.size - finals.length],
    ] as const;
    return contentOf('wandb', [history.build(run), { parts, omitted }]);
  }
}

export const wandbRunFile: AppendedFormat = {
  isSurelyNamed: (name) => name.endsWith('.wandb'),
  traits: { wandb: { copyRank: 2, provesTraining: true } },
  mayHold: (path) => path.endsWith('.wandb'),
  recognises: ({ head }) => asBuffer(head).toString('latin1', 0, 6) === ':W&B\xe1\xbe',
  open: ({ path }) => new Chunks(new RunRecords(path)),
};

/** A run's last values, as one model. Often they are all of the run that was kept. */
export const wandbSummary = jsonFormat('wandb-summary', {
  traits: { repeatsHistory: true },
  mayHold: (path) => path.endsWith('/files/wandb-summary.json'),
  read(summary, file, format) {
    const numbers = [...flatten(summary)].filter(([, value]) => typeof value === 'number');
    // The others are W&B's own, and the sizes of the pictures and tables that it stores.
    const kept = numbers.filter(([key]) => !/^_|\.(size|width|height|ncols|nrows|count)$/.test(key));
    const scores = kept.filter(([key]) => !countsSteps([key]));
    if (scores.length === 0) return skipped(format, 'It holds no scores.');
    const passedOver = [[INTERNAL, numbers.length - kept.length] as const];
    const dialect = { ...KNOWN, format, isFinal: true, place: { folder: '..' }, passedOver };
    return readRecords([Object.fromEntries(scores)], file, dialect);
  },
});

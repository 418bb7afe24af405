import { quoted } from '../../text/phrases';
import { refusal } from '../format';
import type { AppendedFormat, LogContent, LogReader, RewrittenFormat } from '../format';
import { objectOf } from '../json/parseJson';
import { pastLimit, contentOf, problemAt, ProblemList } from '../problemList';
import { decodeText, headText } from '../lines/encoding';
import { LineSplitter } from '../lines/lineSplitter';
import { SeriesBuilder } from '../seriesBuilder';
import { NO_SCORES } from '../seriesTable';
import { yamlAsJson } from '../sidecars/parseSidecar';

const FORMAT = 'mlflow';
/** A run's folder is named by its id. Deleted experiments are moved to `.trash`. */
const RUN_FOLDER = String.raw`(?<!/\.trash/[^/]+)/[0-9a-f]{32}`;
const METRIC_PATH = new RegExp(`${RUN_FOLDER}/metrics/(.+)$`);
const META_PATH = new RegExp(String.raw`${RUN_FOLDER}/meta\.yaml$`);
/** Timestamp, value, step (absent before MLflow 1.0), and since 3.0 perhaps a data set's name and digest. */
const METRIC_LINE = /^-?\d+ (-?(?:\d+(?:\.\d*)?(?:e[-+]?\d+)?|inf|nan))(?: (-?\d+)(?: (.+) \S+)?)?$/i;
const FINISHED = 3;

class MetricReader implements LogReader {
  private readonly lines = new LineSplitter();
  private readonly builder = new SeriesBuilder();
  private readonly problems = new ProblemList();

  constructor(private readonly key: string) {}

  read(bytes: Uint8Array): number {
    const consumed = this.lines.split(bytes, (text, line) => this.take(text.trim(), line));
    return this.lines.overlong ? bytes.length : consumed;
  }

  private take(text: string, line: number): void {
    const match = METRIC_LINE.exec(text);
    if (match) {
      const [, value, step = '0', dataset] = match;
      const key = dataset ? `${dataset}/${this.key}` : this.key;
      this.builder.add(key, Number(step), Number(value.replace(/inf/i, 'Infinity')));
    } else if (text) this.problems.add(line, `is not a timestamp, a value and a step: ${quoted(text)}`);
  }

  content(tail?: Uint8Array): LogContent {
    const { lines } = this;
    const folder = this.key.split('/').fill('..').join('/');
    const problems = this.problems.list();
    // MLflow ends every line, so a last one without an end may have lost digits of its step.
    if (lines.overlong) problems.push(problemAt(lines.nextLine, pastLimit('lineBytes')));
    else if (tail && lines.decodeTail(tail).trim())
      problems.push(problemAt(lines.nextLine, 'is cut short and was left out'));
    return contentOf(FORMAT, [
      { problems },
      this.builder.build({ folder, hparams: new Map(), stepName: 'step' }),
    ]);
  }
}

export const mlflowMetricFile: AppendedFormat = {
  mayHold: (path) => METRIC_PATH.test(path),
  recognises: (file) => METRIC_PATH.test(file.path) && /^-?\d+ \S/m.test(headText(file)),
  open: ({ path }) => new MetricReader(METRIC_PATH.exec(path)?.[1] ?? ''),
};

/** Gives a run its name and state. It has no series, so it makes no run alone. */
export const mlflowRunMeta: RewrittenFormat = {
  mayHold: (path) => META_PATH.test(path),
  recognises: (file) => META_PATH.test(file.path) && /^run_(uu)?id:/m.test(headText(file)),
  parse(_file, bytes) {
    const { value, error } = yamlAsJson(decodeText(bytes));
    if (error) return refusal(FORMAT, `The run's name and state could not be read: ${error}.`);
    const { run_name: name, lifecycle_stage: stage, status } = objectOf(value);
    const label = (typeof name === 'string' && name) || undefined;
    const state = {
      label,
      deleted: stage === 'deleted',
      hints: status === FINISHED ? { finished: true } : {},
    };
    const parts = [{ ...state, hparams: new Map(), stepName: 'step', series: NO_SCORES }];
    return { format: FORMAT, parts, problems: [] };
  },
};

import { countsSteps } from '../reading/guess/columnKinds';
import { about } from '../reading/template';
import { ConsoleSyntax } from '../reading/guess/console/consoleSyntax';
import { inspect } from './evaluators/inspect';
import { lighteval, lightevalDetails } from './evaluators/lighteval';
import { lmEval, lmEvalSamples } from './evaluators/lmEval';
import { mteb, openCompass, sentenceTransformers } from './evaluators/summaries';
import type { AppendedFormat, LogFile, LogFormat } from './format';
import { jsonLists, jsonObject } from '../reading/guess/anyJson';
import { JsonLinesSyntax } from './json/jsonLinesSyntax';
import { sacredMetrics, trainerState, trainerSummary } from './json/trainers';
import { headText } from './lines/encoding';
import { LineReader } from './lines/lineReader';
import { TemplateSyntax } from './lines/templateSyntax';
import { mlflowDatabase } from './mlflow/database';
import { mlflowMetricFile, mlflowRunMeta } from './mlflow/fileStore';
import { gzipOf } from './packed/gzip';
import { parquet, workbook } from './packed/tables';
import { fileName, mayBeJson, mayBePrinted } from './paths';
import { confusionFile } from './predictions/confusionFile';
import { exampleFile } from './predictions/exampleFile';
import { asHeader } from '../reading/guess/header';
import { splitUnknown } from './table/splitCells';
import { settleWildsRoles } from './table/tableDialects';
import { TableSyntax } from './table/tableSyntax';
import { tensorboardEvents } from './tensorboard/eventFile';
import { wandbRunFile, wandbSummary } from './wandb/runFile';

const LOG_STEMS = ['metrics', 'results', 'history', 'progress', 'summary', 'log'];
const TABLE = /\.[ct]sv$/i;
const JSON_LINES = /\.(jsonl|ndjson)$/i;
/** The names under which Detectron2, MMEngine and Ray write JSON Lines. */
const JSON_LINES_AS_JSON = /^(metrics|scalars|result|\d{8}_\d{6}(\.log)?)\.json$/;
/** These hold one object, often on one line, that repeats the end of a log or its settings. */
const SUMMARY = /^(wandb-(summary|metadata)|params)\.json$/;

function firstLines(file: LogFile): string[] {
  const lines = headText(file).split(/[\r\n]+/, 20);
  return lines.map((line) => line.trim()).filter((line) => !/^($|```|\/\/)/.test(line));
}

function holdsJsonLines(file: LogFile): boolean {
  const name = fileName(file.path);
  if (JSON_LINES.test(name)) return true;
  const lines = firstLines(file);
  const records = lines.filter((line) => /^\{\s*"/.test(line));
  if (TABLE.test(name) || !/\.json$/i.test(name)) return records.length * 2 > lines.length;
  if (lines.length === 0) return JSON_LINES_AS_JSON.test(name);
  if (records[0] !== lines[0] || SUMMARY.test(name)) return false;
  // One object on one line is as likely a configuration, unless it counts steps.
  const hasStep = /"(_?step|iteration|training_iteration|ood_lens)"\s*:/.test(lines[0]);
  if (lines.length === 1) return hasStep || JSON_LINES_AS_JSON.test(name);
  return records.length > 1 || lines[0].endsWith('}');
}

function holdsTable(file: LogFile): boolean {
  if (TABLE.test(file.path)) return true;
  const [first = ''] = firstLines(file);
  const { cells, delimiter } = splitUnknown(first);
  return !/^[[{]/.test(first) && countsSteps(asHeader(cells, delimiter, false)?.names ?? []);
}

const jsonLines: AppendedFormat = {
  usualNames: [...LOG_STEMS, 'ood-lens', 'ood-lens-probe'].map((stem) => `${stem}.jsonl`),
  traits: { domainbed: { provesTraining: true }, 'ood-lens': { scoresAnew: true } },
  mayHold: (path) => JSON_LINES.test(path) || mayBeJson(path) || mayBePrinted(path),
  recognises: holdsJsonLines,
  open: (file) => new LineReader(new JsonLinesSyntax(file.path), file),
};

const table: AppendedFormat = {
  usualNames: LOG_STEMS.flatMap((stem) => [`${stem}.csv`, `${stem}.tsv`]),
  traits: {
    lightning: { provesTraining: true },
    'wandb-export': { copyRank: 2, provesTraining: true },
    wilds: { settleHints: settleWildsRoles },
  },
  mayHold: (path) => TABLE.test(path) || mayBePrinted(path),
  recognises: holdsTable,
  open: (file) => new LineReader(new TableSyntax(file.path), file),
};

const consoleOutput: AppendedFormat = {
  traits: { console: { copyRank: 3 } },
  mayHold: mayBePrinted,
  recognises: ({ path }) => /\.(log|out|err|txt|[oe]\d+)$|\/std(out|err)$/i.test(path),
  open(file) {
    const hasTemplates = about('line', file.stated).length > 0;
    return new LineReader(hasTemplates ? new TemplateSyntax(file) : new ConsoleSyntax(), file);
  },
};

const UNCOMPRESSED: readonly LogFormat[] = [
  // The particular come before the general: examples, binary files, known writers, and then any text.
  [lmEvalSamples, lightevalDetails, inspect],
  [parquet, workbook, tensorboardEvents, wandbRunFile, mlflowDatabase, mlflowMetricFile, mlflowRunMeta],
  [wandbSummary, confusionFile, exampleFile, trainerState, mteb, lighteval, openCompass],
  [sentenceTransformers, lmEval, sacredMetrics, trainerSummary],
  [jsonLists, jsonLines, jsonObject, table, consoleOutput],
].flat();

/** Every format, in the order tried. */
export const FORMATS: readonly LogFormat[] = [gzipOf(UNCOMPRESSED), ...UNCOMPRESSED];

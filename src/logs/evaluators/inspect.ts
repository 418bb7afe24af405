import { describeRecord } from '../../reading/guess/examples';
import { ExampleRows, meanScore, type Examples } from '../examples';
import { unreadable, type ByteSource, type LogContent, type LogFile, type PackedFormat } from '../format';
import { isObject, jsonIn, objectOf, objectsIn, type JsonObject } from '../json/parseJson';
import { decodeText } from '../lines/encoding';
import { zipEntries } from '../packed/zip';
import { LIMITS, pastLimit } from '../problemList';
import { readEvaluation } from './evaluation';

const FORMAT = 'inspect';
/** A JSON log's samples follow its header, which may list every id. */
const HEADER_BYTES = [2 ** 16, 2 ** 22];
const SAMPLES_BEGIN = ',\n  "samples": [';
/** As Inspect's `value_to_float`. */
const GRADES = new Map(Object.entries({ c: 1, p: 0.5, i: 0, n: 0, yes: 1, no: 0, true: 1, false: 0 }));

const lastPart = (name: unknown): string => String(name).replace(/.*\//, '');

interface Log {
  header: JsonObject;
  /** Absent while only the header is read. */
  samples?: JsonObject[];
  reductions?: unknown;
  /** A sample in full, where `samples` has only summaries. */
  whole?(sample: JsonObject): JsonObject;
  lines?: number[];
}

/** One scorer's results. `mean` is the metric that averages its samples' scores. */
interface Scorer {
  score: JsonObject;
  metrics: JsonObject[];
  mean: string;
  nameOf(metric: unknown): string;
}

/** Until the log has results, its plan says what is scored. */
function scorersOf({ results, eval: spec }: JsonObject): Scorer[] {
  return objectsIn(objectOf(results).scores ?? objectOf(spec).scorers).map((score, at, all) => {
    const metrics = objectsIn(score.metrics);
    const isShared = all.some((other) => other !== score && other.name === score.name);
    const own = lastPart(score.name) + (isShared ? `_${score.reducer}` : '');
    // Tasks name their scorers differently, so the first scorer's accuracy is the task's.
    const nameOf = (metric: unknown): string =>
      lastPart(metric) === 'mean' ? own : at === 0 ? lastPart(metric) : `${own}_${lastPart(metric)}`;
    const mean = metrics.find(({ name }) => /^(accuracy|mean)$/.test(lastPart(name)));
    return { score, metrics, mean: nameOf(mean?.name ?? 'mean'), nameOf };
  });
}

function gradeOf(given: unknown, name: unknown): unknown {
  const value = isObject(given) ? given[String(name)] : given;
  return typeof value === 'string' ? (GRADES.get(value.toLowerCase()) ?? (Number(value) || 0)) : value;
}

function describe({ input, target, choices, output, metadata, scores }: JsonObject): JsonObject {
  const asked = Array.isArray(input)
    ? objectsIn(input).findLast(({ role }) => role === 'user')?.content
    : input;
  const parts = [asked, choices ?? []].flat().map((part) => (isObject(part) ? (part.text ?? '') : part));
  const reply = objectOf(objectsIn(objectOf(output).choices)[0]?.message).content;
  return {
    subject: describeRecord((field) => objectOf(metadata)[field]).subject,
    question: parts.join('\n'),
    target,
    answer: objectOf(output).completion ?? reply ?? objectsIn(scores)[0]?.answer,
  };
}

function examplesOf(log: Log, scorers: Scorer[], { shown }: LogFile): Examples {
  const { samples = [], reductions, whole, lines } = log;
  const rows = new ExampleRows(shown);
  const grouping = scorers.flatMap(({ metrics }) =>
    metrics.flatMap(({ params }) => objectOf(params).cluster ?? []),
  );
  // The task may reduce its epochs by their maximum or pass@k, and not by their mean.
  const reduced = scorers.map(({ score }) => {
    const found = objectsIn(reductions).find(
      ({ scorer, reducer }) => scorer === score.scorer && reducer === score.reducer,
    );
    return new Map(objectsIn(found?.samples).map((each) => [each.sample_id, each]));
  });
  for (const [at, sample] of samples.entries()) {
    const id = String(sample.id);
    const position = rows.add({
      id,
      line: lines?.[at],
      // Prompts are often what is compared, so only the target has to agree.
      identity: String(sample.target ?? ''),
      cluster: grouping.length > 0 ? String(objectOf(sample.metadata)[String(grouping[0])]) : undefined,
      describe: () => describe(whole && shown?.has(id) ? whole(sample) : sample),
    });
    scorers.forEach(({ score, mean }, each) => {
      const scored =
        reduced[each].get(sample.id) ?? objectOf(sample.scores)[String(score.scorer ?? score.name)];
      rows.score(position, mean, gradeOf(objectOf(scored).value, score.name));
    });
  }
  return rows.finish();
}

/** It is placed as an evaluation by lm-eval is: one run for a model's tasks, at the step that its name gives. */
function contentOf(log: Log, file: LogFile): LogContent {
  const { header } = log;
  const spec = objectOf(header.eval);
  const set = lastPart(spec.task);
  const scorers = scorersOf(header);
  const examples = log.samples && examplesOf(log, scorers, file);
  const scores = scorers.flatMap(({ metrics, mean, nameOf }) =>
    header.results
      ? metrics.map(({ name, value }) => [name === 'stderr' ? `${mean}_stderr` : nameOf(name), value])
      : examples?.scores.has(mean)
        ? [[mean, meanScore(examples.scores.get(mean))]]
        : [],
  );
  const size = header.results ? scorers[0]?.score.scored_samples : examples?.lines.length;
  const settings: JsonObject = Object.assign({}, spec.task_args, spec.model_generate_config, spec.model_args);
  // In "hf/org/model", the first part says only how the model is run.
  const [, provider, name] = /^(?:([^/]*)\/)?(.*)/s.exec(String(spec.model ?? '')) ?? [];
  const model_args = { ...settings, provider, pretrained: settings.model_path ?? name };
  const evaluation = {
    results: { [set]: Object.fromEntries(scores) },
    config: { model_args, limit: objectOf(spec.config).limit },
    'n-samples': { [set]: { effective: size } },
    // A finished evaluation overrules an unfinished one, whichever began first.
    date: header.results ? Date.parse(String(spec.created)) / 1000 : 1,
  };
  const content = readEvaluation(FORMAT, evaluation, file.path, (_part, step) => ({
    examples: [{ set, step: step ?? null, examples, isUnread: examples ? undefined : true }],
  }));
  const message = `The evaluation is unfinished, so its scores are the means of the samples so far (${log.samples?.length}).`;
  return header.results || content.parts.length === 0 ? content : { ...content, problems: [{ message }] };
}

async function zippedLog(source: ByteSource, isOutline: boolean): Promise<Log> {
  const entries = await zipEntries(source);
  const read = (name: string): unknown => jsonIn(decodeText(entries.get(name)?.() ?? Buffer.from('null')));
  const header = objectOf(read('header.json') ?? read('_journal/start.json'));
  if (isOutline) return { header };
  const journal = [...entries.keys()].filter((name) => name.startsWith('_journal/summaries/'));
  return {
    header,
    samples: objectsIn(read('summaries.json') ?? journal.flatMap(read)),
    reductions: read('reductions.json'),
    whole: (sample) => objectOf(read(`samples/${sample.id}_epoch_${sample.epoch}.json`) ?? sample),
  };
}

function plainLog(source: ByteSource, isOutline: boolean): Log {
  for (const length of isOutline ? HEADER_BYTES : []) {
    const text = decodeText(source.read(0, length));
    const end = text.indexOf(SAMPLES_BEGIN);
    if (end > 0) return { header: objectOf(jsonIn(`${text.slice(0, end)}}`)) };
  }
  if (isOutline) return { header: {} };
  if (source.size > LIMITS.documentBytes) throw new Error(`it ${pastLimit('documentBytes')}`);
  const text = decodeText(source.read(0, source.size));
  const header = objectOf(jsonIn(text));
  const lines = text.split('\n').flatMap((line, at) => (line.startsWith('      "id": ') ? at + 1 : []));
  return { header, samples: objectsIn(header.samples), reductions: header.reductions, lines };
}

const logIn = async ({ head }: LogFile, source: ByteSource, isOutline: boolean): Promise<Log> =>
  head[0] === 'P'.charCodeAt(0) ? zippedLog(source, isOutline) : plainLog(source, isOutline);

/** Inspect's log of one task: a zip file, or one JSON document. */
export const inspect: PackedFormat = {
  traits: { [FORMAT]: { provesTraining: true } },
  mayHold: (path) => /\.(eval|json)$/i.test(path),
  isSurelyNamed: (name) => /^\d{4}-\d\d-\d\dT.*\.eval$/.test(name),
  recognises: ({ path, head }) =>
    (/\.eval$/i.test(path) ? /^PK/ : /^\s*\{\s*"version":\s*\d+,\s*"status":\s*"\w+",\s*"eval":/).test(
      decodeText(head.subarray(0, 128)),
    ),
  outline: (file, source) =>
    logIn(file, source, true).then(
      (log) => (log.header.results ? contentOf(log, file) : undefined),
      () => undefined,
    ),
  unpack: (file, source) =>
    logIn(file, source, false)
      .then((log) => contentOf(log, file))
      .catch(unreadable(FORMAT, "Inspect's log")),
};

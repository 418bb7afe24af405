import { describeRecord } from '../../reading/guess/examples';
import { contentOfExamples, ExampleRows, type ExampleRow, type FoundExamples } from '../examples';
import { refusal, type LogContent, type PackedFormat } from '../format';
import { jsonFormat } from '../json/document';
import { isObject, objectOf, objectsIn, parseRecord, type JsonObject } from '../json/parseJson';
import { LineSplitter } from '../lines/lineSplitter';
import { fileStem } from '../paths';
import { ProblemList } from '../problemList';
import { placeEvaluation, readEvaluation } from './evaluation';

const RESULTS = /"results"\s*:\s*\{/;
const SIGNS = /_stderr(,[\w-]+)?"(?!\s*:\s*\[)|,none"|"model_args"|"versions"\s*:/;

/** lm-evaluation-harness writes one file for each checkpoint that it scores. */
export const lmEval = jsonFormat('lm-eval', {
  traits: { provesTraining: true },
  isWrittenSo: (head, path) =>
    /^results_\d{4}-\d\d-\d\dT/.test(fileStem(path)) || (RESULTS.test(head) && SIGNS.test(head)),
  read: (document, { path }, format) =>
    isObject(document) && isObject(document.results)
      ? readEvaluation(format, document, path)
      : refusal(format, 'The file has no "results" object.'),
});

const SAMPLES = /\/samples_([^/]+)_(\d{4}-\d\d-\d\dT[\d.-]+)\.jsonl$/;
const DOC_ID = /^\{"doc_id": (\d+), /;
const SCORES_BEGIN = Buffer.from(', "filter": "');
/** The scores end a line, so they lie within this many bytes of its end. */
const SCORES_BYTES = 2048;

/** Prompts and answers are nearly all of a line. The harness puts the id before them and the scores after. */
function withoutText(line: Buffer): string | undefined {
  const start = DOC_ID.exec(line.toString('latin1', 0, 32))?.[0];
  const end = line.subarray(-SCORES_BYTES);
  const at = start ? end.lastIndexOf(SCORES_BEGIN) : -1;
  const scores = at < 0 ? '' : end.toString('utf8', at + 1);
  return scores.includes('"metrics": [') ? start + scores : undefined;
}

function describe({ doc, target, arguments: given, resps }: JsonObject): ReturnType<ExampleRow['describe']> {
  const requests = objectsIn(objectOf(given));
  const responses = Array.isArray(resps) ? resps.map((each) => [each].flat(2)) : [];
  const { subject, question = requests[0]?.arg_0 } = describeRecord(
    (name) => objectOf(doc)[name] || undefined,
  );
  if (requests.length < 2 || responses.length !== requests.length || typeof requests[0].arg_1 !== 'string')
    return { subject, question, target, answer: responses[0]?.[0] };
  // Multiple choice has a likelihood for each ending, or in Winogrande for each beginning.
  const varying = requests[0].arg_1 === requests[1].arg_1 ? 'arg_0' : 'arg_1';
  const choices = requests.map((request) => String(request[varying]).trim());
  const [plain, byLength] = [0, 1].map((power) => {
    const merits = responses.map(([likelihood], at) => Number(likelihood) / choices[at].length ** power);
    return choices[merits.indexOf(Math.max(...merits))];
  });
  const answer = plain === byLength ? plain : `${plain} (by acc_norm: ${byLength})`;
  const right = /^\d+$/.test(String(target)) && varying === 'arg_1' ? choices[Number(target)] : undefined;
  return { subject, question, target: right ?? target, answer };
}

function contentOfSamples(path: string, found: Partial<FoundExamples>): LogContent {
  const [, set = '', time] = SAMPLES.exec(path) ?? [];
  const resultsFile = path.replace(SAMPLES, `/results_${time}.json`);
  // Where that file is missing, the folders still tell a model's checkpoints from other models.
  const { step = null, folder, name } = placeEvaluation(resultsFile);
  return contentOfExamples('lm-eval-samples', { resultsFile, folder, name }, [{ set, step, ...found }]);
}

/** What the harness writes with `--log_samples`, beside the results of the same time. */
export const lmEvalSamples: PackedFormat = {
  isStreamed: true,
  mayHold: (path) => SAMPLES.test(path),
  recognises: ({ path }) => SAMPLES.test(path),
  outlineByPath: (path) => contentOfSamples(path, { isUnread: true }),
  async unpack({ path, shown }, source) {
    const [rows, faults] = [new ExampleRows(shown), new ProblemList()];
    await new LineSplitter(shown?.size ? undefined : withoutText).stream(source, faults, (text, line) => {
      if (text === '') return;
      const record = parseRecord(text.trim());
      if (typeof record === 'string') return faults.leaveOut(line, record);
      const { doc_id: id, doc_hash: hash, filter = 'none', metrics } = record;
      if (id === undefined) return faults.leaveOut(line, 'has no "doc_id"');
      const identity = typeof hash === 'string' ? hash : undefined;
      const position = rows.add({ id: String(id), line, identity, describe: () => describe(record) });
      for (const name of Array.isArray(metrics) ? metrics : Object.keys(record))
        if (name !== 'doc_id')
          rows.score(position, filter === 'none' ? name : `${name},${filter}`, record[name]);
    });
    return { ...contentOfSamples(path, { examples: rows.finish() }), problems: faults.list() };
  },
};

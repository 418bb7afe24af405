import { describeRecord } from '../../reading/guess/examples';
import { contentOfExamples, ExampleRows, type FoundExamples } from '../examples';
import { unreadable, type ByteSource, type LogContent, type LogFile, type PackedFormat } from '../format';
import { jsonFormat } from '../json/document';
import { flatten, isObject, objectOf, objectsIn } from '../json/parseJson';
import { openParquet, parquet } from '../packed/tables';
import type { Direction, KeyHint, SetFacts } from '../run';
import { readEvaluation } from './evaluation';

/** `task|shots`, after a suite in versions before 0.12. */
const TASK = /^(?:[^|]*\|)?([^|]*?)(:_average)?\|(\d+)$/;

/** Each task's name as a set, and the averages that stand for some of them. */
function setsOf(ids: readonly string[]): { names: Map<unknown, string>; sets: Map<string, SetFacts> } {
  const tasks = ids.flatMap((id) => {
    const [, name, isAverage, shots] = TASK.exec(id) ?? [];
    return name ? [{ id, name, isAverage, shots }] : [];
  });
  const nameOf = ({ name, shots }: (typeof tasks)[number]): string =>
    tasks.some((other) => other.name === name && other.shots !== shots) ? `${name}|${shots}` : name;
  const sets = new Map<string, SetFacts>();
  for (const task of tasks) {
    const average = tasks.find(
      ({ isAverage, name, shots }) => isAverage && shots === task.shots && task.name.startsWith(`${name}:`),
    );
    if (average) sets.set(nameOf(task), { group: nameOf(average) });
  }
  return { names: new Map(tasks.map((task) => [task.id, nameOf(task)])), sets };
}

function directionsOf(configs: unknown): Map<unknown, Direction> {
  const directions = new Map<unknown, Direction>();
  for (const task of objectsIn(configs))
    for (const { metric_name, higher_is_better: given } of objectsIn([task.metrics ?? task.metric].flat()))
      for (const name of [metric_name].flat().map(String)) {
        const isHigher = isObject(given) ? given[name] : given;
        if (typeof isHigher === 'boolean') directions.set(name, isHigher ? 'higher' : 'lower');
      }
  return directions;
}

/** Its scores lie as lm-eval's do. What it says of the model and the tasks lies elsewhere. */
export const lighteval = jsonFormat('lighteval', {
  traits: { provesTraining: true },
  isWrittenSo: (head) => /"config_general"\s*:\s*\{\s*"lighteval_sha"/.test(head.slice(0, 256)),
  read(document, { path }, format) {
    const { config_general, config_tasks, results } = objectOf(document);
    const general = flatten(config_general);
    const model = String(general.get('model_name') ?? '');
    // Its folders are usually named after the model already.
    const pretrained = path.includes(`/${model.replace(/^\/|\/$/g, '')}/`) ? undefined : model;
    const model_args = { pretrained, revision: general.get('model_config.revision') };
    const { names, sets } = setsOf(Object.keys(objectOf(results)));
    const directions = directionsOf(config_tasks);
    const amended = ({ set, metric, ...hint }: KeyHint): KeyHint => ({
      ...hint,
      direction: directions.get(metric),
      // `math_pass@1` and `gpqa_pass@1` differ only in how an answer is found in the text.
      metric: metric?.replace(/^[a-z]+_(?=pass@)/, ''),
      set: names.get(set) ?? set,
      // "all" averages each metric over whichever tasks have it.
      role: set === 'all' ? 'ignored' : 'ood',
    });
    const config = { model_args, limit: general.get('max_samples') };
    return readEvaluation(format, { results, config }, path, ({ hparams, hints }) => ({
      // Without it, two models with equal scores would pass for copies.
      hparams: hparams.has('model') || !model ? hparams : new Map([...hparams, ['model', model]]),
      hints: { sets, keys: new Map([...(hints?.keys ?? [])].map(([key, hint]) => [key, amended(hint)])) },
    }));
  },
});

const DETAILS = 'lighteval-details';
const PATH = /\/details\/((?:(?!\/details\/).)+)\/[^/]+\/details_([^/]+)_(\d{4}-\d\d-\d\dT[\d.-]+)\.parquet$/;

function contentOfDetails(path: string, found: Partial<FoundExamples>): LogContent {
  const [, model, set = '', time] = PATH.exec(path) ?? [];
  const resultsFile = path.replace(PATH, () => `/results/${model}/results_${time}.json`);
  return contentOfExamples(DETAILS, { folder: '..', resultsFile }, [{ set, step: null, ...found }]);
}

async function readDetails({ path, shown }: LogFile, source: ByteSource): Promise<LogContent> {
  const { metadata, read } = await openParquet(source);
  const columns = ['doc', 'metric', ...(shown?.size ? ['model_response'] : [])];
  const rows = new ExampleRows(shown);
  let start = 0;
  for (const { num_rows } of metadata.row_groups)
    for (const { doc, metric, model_response } of await read(columns, start, (start += Number(num_rows)))) {
      const describe = (): Record<string, unknown> => {
        const choices: string[] = doc.choices ?? [];
        const target = [doc.gold_index].flat().map((at) => choices[Number(at)]);
        const likelihoods: number[] = model_response?.logprobs?.slice(0, choices.length) ?? [];
        const answer = model_response?.text?.[0] ?? choices[likelihoods.indexOf(Math.max(...likelihoods))];
        const { subject } = describeRecord((field) => doc.specific?.[field]);
        return { subject, question: doc.query, target, answer };
      };
      const position = rows.add({ id: String(doc.id || doc.query), identity: doc.query, describe });
      for (const [name, value] of Object.entries(metric ?? {}))
        rows.score(position, name, typeof value === 'bigint' ? Number(value) : value);
    }
  return contentOfDetails(path, { examples: rows.finish() });
}

/** What lighteval writes with `--save-details`. */
export const lightevalDetails: PackedFormat = {
  mayHold: (path) => path.endsWith('.parquet') && PATH.test(path),
  recognises: (file) => PATH.test(file.path) && parquet.recognises(file),
  outlineByPath: (path) => contentOfDetails(path, { isUnread: true }),
  unpack: (file, source) =>
    readDetails(file, source).catch(unreadable(DETAILS, 'the details of lighteval 0.11 or later')),
};

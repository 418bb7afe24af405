/** Evaluators that save only each set's scores: MTEB, OpenCompass and sentence-transformers. */

import { refusal, type Found, type RewrittenFormat } from '../format';
import { jsonFormat, NO_SCORES_YET } from '../json/document';
import { flatten, objectOf, objectsIn } from '../json/parseJson';
import { decodeText, headText, lostCharacters } from '../lines/encoding';
import { INCOMPLETE } from '../lines/lineReader';
import { fileName, fileStem, folderName } from '../paths';
import { contentOf, ProblemList } from '../problemList';
import type { KeyHint, SetFacts } from '../run';
import { SeriesBuilder } from '../seriesBuilder';
import { packScores } from '../seriesTable';
import { splitCells } from '../table/splitCells';

const MAIN_SCORE = { metric: 'main_score', role: 'ood', direction: 'higher' } as const;
/** `<org__model>/<revision>/[experiments/<name>/]<Task>.json` */
const MTEB_PATH =
  /\/([^/]+)\/([\da-f]{6,40}|\d|no_revision_available|external|main)(?:\/experiments\/([^/]+))?\/[^/]+$/;

/** MTEB writes a file for each task, in a folder for each model. */
export const mteb = jsonFormat('mteb', {
  traits: { provesTraining: true, scoresAnew: true },
  isWrittenSo: (head) => /"mteb_version"[^]*?"scores"\s*:\s*\{/.test(head.slice(0, 1024)),
  read(document, { path }, format) {
    const task = objectOf(document).task_name ?? fileStem(path);
    const bySplit = objectOf(objectOf(document).scores);
    const splits = 'test' in bySplit ? ['test'] : Object.keys(bySplit);
    const [scores, keys] = [new Map<string, number>(), new Map<string, KeyHint>()];
    for (const split of splits)
      // Models are often scored on different languages, so a mean over subsets would not compare.
      for (const { main_score: score, hf_subset: subset } of objectsIn(bySplit[split])) {
        if (typeof score !== 'number') continue;
        const set = [task, subset !== 'default' && subset, splits.length > 1 && split]
          .filter(Boolean)
          .join(':');
        scores.set(`${set}/main_score`, score);
        keys.set(`${set}/main_score`, { set, ...MAIN_SCORE });
      }
    if (keys.size === 0) return refusal(format, NO_SCORES_YET);
    const numbers = Object.values(bySplit).flatMap(objectsIn).flatMap(Object.values);
    const others = numbers.filter((value) => typeof value === 'number').length - keys.size;
    const [, model, revision, experiment] = MTEB_PATH.exec(path) ?? [];
    const place = model && {
      folder: experiment ? '../../../..' : '../..',
      name: experiment ? `${model}/${experiment}` : model,
      settings: flatten({ revision }),
    };
    const hparams = flatten({ model: model?.replace('__', '/'), experiment });
    const parts = [{ ...place, hparams, stepName: null, series: packScores(scores), hints: { keys } }];
    return contentOf(format, [{ parts, omitted: [['beside the main scores of the test split', others]] }]);
  },
});

/** A CSV file that a program wrote, with a header that begins so. `read` gets the whole rows under it. */
function csvFormat(
  format: string,
  { name, beginning, isAppendedTo }: { name: RegExp; beginning: string; isAppendedTo?: true },
  read: (header: string[], rows: string[][], path: string) => Found[],
): RewrittenFormat {
  return {
    traits: { [format]: { provesTraining: true } },
    mayHold: (path) => path.endsWith('.csv') && name.test(fileName(path)),
    recognises: (file) => name.test(fileName(file.path)) && headText(file).startsWith(beginning),
    parse({ path }, bytes) {
      const text = decodeText(bytes);
      const lines = text.split(/\r*\n|\r/);
      const [header, ...rows] = lines.map((line) => splitCells(line, ',') ?? []);
      const losses = new ProblemList();
      const whole = rows.filter((cells, at) => {
        const mayBeTorn = at === rows.length - 1 && isAppendedTo;
        const isWhole = cells.length === header.length && !mayBeTorn;
        if (!isWhole && cells.join('') !== '') losses.add(at + 2, INCOMPLETE);
        return isWhole;
      });
      const problems = [...lostCharacters(text, bytes), ...losses.list()];
      const content = contentOf(format, [{ problems }, ...read(header, whole, path)]);
      return content.parts.length > 0 ? content : refusal(format, NO_SCORES_YET);
    },
  };
}

const FIRST_MODEL = 4;
const SHARE_CORRECT =
  /^(auc_)?score$|^accuracy|pass@1$|^(rouge1|f1|exact_match|matthews_correlation)$|_average$/;

function readOpenCompass(header: string[], rows: string[][], path: string): Found[] {
  const scored = rows.filter(([, , metric]) => metric !== '-');
  // An average has no version of a prompt. Its members are not listed, but are named after it.
  const averages = scored.flatMap(([set, version]) => (version === '-' ? [set] : []));
  averages.sort((a, b) => a.length - b.length);
  const hints = { keys: new Map<string, KeyHint>(), sets: new Map<string, SetFacts>() };
  for (const [set, , metric] of scored) {
    // A set's first metric is its main one, and OpenCompass sets these side by side whatever their names.
    const isMain = scored.find(([other]) => other === set)?.[2] === metric && SHARE_CORRECT.test(metric);
    const role = /standard_deviation|extract_rate|_len$/.test(metric) ? 'ignored' : 'ood';
    hints.keys.set(`${set}/${metric}`, { set, metric, ...(isMain && MAIN_SCORE), role });
    const group = averages.find(
      (name) => name !== set && new RegExp(`(^|[-_])${name.replace(/\W/g, '.')}[-_]`).test(set),
    );
    if (group) hints.sets.set(set, { group });
  }
  const folder = /\/\d{8}_\d{6}\/summary\/[^/]+$/.test(path) ? '../..' : undefined;
  const parts = header.flatMap((name, at) => {
    if (at < FIRST_MODEL || name === 'total_count') return [];
    const own = scored.filter((row) => /\d|nan/.test(row[at]));
    const series = packScores(own.map((row) => [`${row[0]}/${row[2]}`, parseFloat(row[at])]));
    return { folder, name, hparams: flatten({ model: name }), stepName: null, series, hints };
  });
  return [{ parts: parts.filter(({ series }) => series.keys.length > 0) }];
}

/** OpenCompass's summary: a row for each data set and metric, and a column for each model. */
export const openCompass = csvFormat(
  'opencompass',
  { name: /./, beginning: 'dataset,version,metric,mode,' },
  readOpenCompass,
);

/** The kind of evaluator, and the name that it was given. */
const EVALUATOR = /^(.+?)(?:_evaluation|Evaluator)(?:_(.+?))?_results(?:_@\d+)?\.csv$/;

function readEvaluator([, , ...metrics]: string[], lines: string[][], path: string): Found[] {
  const [, kind, set = kind] = EVALUATOR.exec(fileName(path)) ?? [];
  const rows = lines.map(([epoch, steps, ...cells]) => ({
    epoch: Number(epoch),
    steps: Number(steps),
    cells,
  }));
  // Outside training both are -1. Before version 3, `fit` counted steps within an epoch, and gave -1 at its end.
  const training = rows.filter(({ epoch }) => epoch >= 0);
  const countsWithinEpochs = training.some(({ steps }) => steps < 0);
  const moment = ({ epoch, steps }: (typeof rows)[number]): number =>
    (epoch + 1) * 2 ** 32 + (steps < 0 ? 2 ** 31 : steps);
  const moments = [...new Set(training.map(moment))].sort((a, b) => a - b);
  const lastTrained = rows.findLastIndex(({ epoch }) => epoch >= 0);
  const [history, final] = [new SeriesBuilder(), new SeriesBuilder()];
  const keys = new Map<string, KeyHint>();
  for (const metric of metrics) {
    const direction = /^mse$|divergence/i.test(metric) ? 'lower' : 'higher';
    const isScore = !/threshold|active_dims|sparsity|flops/i.test(metric);
    keys.set(`${set}/${metric}`, isScore ? { set, metric, direction } : { set, metric, role: 'ignored' });
    // The first key is the one that is compared, so the evaluators' own primary metrics go first.
    if (/spearman|ndcg|_ap$/i.test(metric))
      for (const each of [history, final]) each.column(`${set}/${metric}`);
  }
  for (const [at, row] of rows.entries()) {
    const step = row.epoch >= 0 ? (countsWithinEpochs ? moments.indexOf(moment(row)) + 1 : row.steps) : 0;
    for (const [column, cell] of row.cells.entries())
      if (cell !== '')
        (at > lastTrained ? final : history).add(`${set}/${metrics[column]}`, step, Number(cell));
  }
  const part = {
    folder: folderName(path) === 'eval' ? '..' : undefined,
    hparams: new Map(),
    hints: { keys },
  };
  return [
    history.build({ ...part, stepName: countsWithinEpochs ? 'evaluation' : 'step' }),
    final.build({ ...part, stepName: null, isFinal: true }),
  ];
}

/** Each evaluator of sentence-transformers appends to a file of its own, which is named after its test set. */
export const sentenceTransformers = csvFormat(
  'sentence-transformers',
  { name: EVALUATOR, beginning: 'epoch,steps,', isAppendedTo: true },
  readEvaluator,
);

/** Real runs and results tables, read by the product and cut into the pieces that a calibration needs. */
import { fileURLToPath } from 'node:url';
import { UNWATCHED } from '../../../src/analyses/analysis';
import { allTables } from '../../../src/analyses/shared/pairs/tables';
import type { PairTable } from '../../../src/analyses/shared/pairs/pairTable';
import { factsOf } from '../../../src/study/facts/runFacts';
import type { Flags } from '../../../src/cli/flags';
import { withStudy } from '../../../src/cli/loadStudy';
import { oriented, rowsWith } from '../../../src/study/scores/columns';
import { checkpointTable, modelTable, type ScoreTable } from '../../../src/study/scores/scoreTable';
import { makeModel, makeRun, makeStudy } from '../../support/runs';
import { sharedPath } from '../../support/shared';

/** Scores with better upwards. `val_acc` is in-domain, if there is one, and the rest are OOD. */
export type Scores = Record<string, number[]>;
export const IN_DOMAIN = 'val_acc';

const EXAMPLE = fileURLToPath(new URL('../../../media/example/training', import.meta.url));
const SILENT = { out: () => undefined, err: () => undefined };

export const read = (path: string, flags: Flags = {}) => withStudy([path], flags, SILENT, (study) => study);

/** Sets are renamed by their place among `keys`, so that no name sways the analysis. */
function scoresOf(table: ScoreTable, keys: string[]): { scores: Scores; rows: number[] } {
  const named = keys.map(
    (key, at) =>
      [
        `shift${String.fromCharCode(97 + (at % 26)).repeat(3 + Math.floor(at / 26))}_acc`,
        table.sets.get(key)!,
      ] as const,
  );
  const columns = [...(table.inDomain ? [[IN_DOMAIN, table.inDomain] as const] : []), ...named];
  const rows = rowsWith(...columns.map(([, column]) => column));
  return {
    scores: Object.fromEntries(columns.map(([name, column]) => [name, [...oriented(column, rows)]])),
    rows,
  };
}

async function runsIn(path: string, wanted: RegExp, flags: Flags = {}): Promise<Scores[]> {
  const tables = (await read(path, flags)).runs
    .filter(({ id }) => wanted.test(id))
    .map((run) => checkpointTable(run));
  const keys = [...tables[0].sets.keys()].filter((key) => tables.every(({ sets }) => sets.has(key)));
  return tables.map((table) => scoresOf(table, keys).scores).filter((scores) => lengthOf(scores) >= 20);
}

/** Each source is a list of families, and each family a list of runs that should give one answer. */
export async function realRuns(): Promise<Record<string, Scores[][]>> {
  const example = await runsIn(EXAMPLE, /./);
  const ladder = sharedPath('corpus', 'csv-generic', 'allenai+OLMo-ladder');
  const c4 = { id: ['eval/c4_en-validation/CrossEntropyLoss'], metric: 'len_norm' };
  const olmo = await runsIn(ladder, /xC/, c4);
  // Two splits of one task, scored by their bits per byte, are real pairs that carry over, or nearly.
  const splits = await Promise.all(
    ['arc_easy', 'arc_challenge', 'openbookqa'].map((task) => {
      const ood = ['val', 'test'].map((split) => `eval/downstream_bpb/${task}_${split}_rc_5shot_bpb`);
      return runsIn(ladder, /xC/, { id: c4.id, ood });
    }),
  );
  return {
    'OLMo-ladder, ARC-Easy splits': splits.slice(0, 1),
    'OLMo-ladder, other splits': splits.slice(1),
    example: [0, 3, 6, 9].map((first) => example.slice(first, first + 3)),
    'OLMo-ladder, C4 loss': [olmo],
    'OLMo-ladder, level': [olmo.map((scores) => pick(scores, setsOf(scores)))],
    'Pythia, level': [await runsIn(sharedPath('corpus', 'lm-eval', 'EleutherAI+pythia'), /zero-shot/)],
    'GNER, level': [await runsIn(sharedPath('corpus', 'csv-generic', 'chrisjihee+GNER'), /train_ZSE-HR/)],
  };
}

/** Each model with its family, which is the architecture that its name begins with. */
export async function realTable(
  path: string,
  mostSets: number,
): Promise<{ scores: Scores; families: string[] }> {
  const { runs } = await read(sharedPath('corpus', 'tables', path));
  const table = modelTable(runs.filter(({ comparison }) => comparison.inDomain.length > 0));
  const complete = [...table.sets].filter(([, column]) => rowsWith(column).length > 0.9 * table.rows);
  const { scores, rows } = scoresOf(
    table,
    complete.slice(0, mostSets).map(([key]) => key),
  );
  return { scores, families: rows.map((row) => factsOf(table.runs[row]).family[2]) };
}

export const lengthOf = (scores: Scores) => Object.values(scores)[0].length;
export const setsOf = (scores: Scores) => Object.keys(scores).filter((key) => key !== IN_DOMAIN);
export const pick = (scores: Scores, keys: string[]): Scores =>
  Object.fromEntries(keys.map((key) => [key, scores[key]]));

export function atRows(scores: Scores, rows: number[]): Scores {
  return Object.fromEntries(
    Object.entries(scores).map(([key, values]) => [key, rows.map((row) => values[row])]),
  );
}

export const first = (scores: Scores, n: number) =>
  atRows(scores, [...Array(Math.min(n, lengthOf(scores))).keys()]);

/** As if the run had been scored only `n` times. */
export function thinned(scores: Scores, n: number): Scores {
  const length = lengthOf(scores);
  const kept = Math.min(n, length);
  return atRows(
    scores,
    Array.from({ length: kept }, (_, at) => Math.round(((at + 1) * length) / kept) - 1),
  );
}

function rolesOf(scores: Scores) {
  return IN_DOMAIN in scores
    ? { inDomain: [IN_DOMAIN], ood: setsOf(scores) }
    : { ood: setsOf(scores), control: 'level' as const };
}

/** The product's answer for these runs as the seeds of one group. */
export function analyse(...seeds: Scores[]): PairTable {
  const runs = seeds.map((scores, seed) => makeRun(`seed${seed}`, scores, { hparams: { lr: 0.1, seed } }));
  return allTables(makeStudy(runs, rolesOf(seeds[0])), UNWATCHED)[0];
}

export function analyseModels(scores: Scores, families: string[]): PairTable {
  const models = Array.from({ length: lengthOf(scores) }, (_, row) =>
    makeModel(
      `${families[row]}_${row}x`,
      Object.fromEntries(Object.entries(scores).map(([key, values]) => [key, values[row]])),
    ),
  );
  return allTables(makeStudy(models, rolesOf(scores)), UNWATCHED)[0];
}

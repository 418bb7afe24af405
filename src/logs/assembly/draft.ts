import { PLACE_OR_TIME } from '../../reading/guess/sameRun';
import type { LogContent, LogProblem, RunPart } from '../format';
import { parentOf, resolveFolder } from '../paths';
import type { Problem, Run, RunHints } from '../run';
import type { SeriesTable } from '../seriesTable';

/** What one file or several hold of a run, before it has an id. A results table is one draft. */
export interface Draft extends Omit<Run, 'id' | 'idParts'>, Omit<RunPart, keyof Run> {
  /** Those of `files` that only log the same run again. */
  copies: readonly string[];
  /** It is some of the rows of tables that list the same models. */
  isPartOfTable?: true;
  /** The files beside it that gave it hyperparameters. */
  sidecars: readonly string[];
  /** What went wrong in merging. */
  problems: readonly (Problem & LogProblem)[];
}

const NO_HINTS: RunHints = {};
const UNMERGED = {
  copies: [],
  sidecars: [],
  problems: [],
  nameParts: undefined,
  label: undefined,
  restart: undefined,
};

export function draftsIn(file: string, { parts, format, reading }: LogContent, modifiedAt: number): Draft[] {
  const files = [file];
  // An object that begins with a spread and then gains fields gets a hidden class of its own, and is slow to read.
  return parts.map((part) => ({
    files,
    format,
    reading,
    modifiedAt,
    ...UNMERGED,
    ...part,
    folder: part.folder ? resolveFolder(parentOf(file), part.folder) : parentOf(file),
    hints: part.hints ?? NO_HINTS,
    examples: part.examples?.map((each) => ({ ...each, file })),
  }));
}

export const hasSteps = ({ stepName }: Draft): boolean => stepName !== null;
export const hasValues = ({ series }: Draft): boolean => series.values.length > 0;

/** A results table, or a named row of one. */
export function isFromTable(draft: Draft): boolean {
  const { rows, name, settings, reading, isFinal } = draft;
  return !hasSteps(draft) && Boolean(rows ?? (name !== undefined && settings && reading && !isFinal));
}

/** Later maps win. A map that stands alone is returned as it is, so that it can be cached by identity. */
export function mergeMaps<V>(
  maps: readonly (ReadonlyMap<string, V> | undefined)[],
): ReadonlyMap<string, V> | undefined {
  const filled = [...new Set(maps.flatMap((map) => (map?.size ? map : [])))];
  return filled.length > 1 ? new Map(maps.flatMap((map) => [...(map ?? [])])) : filled[0];
}

function mergeHints(all: readonly RunHints[]): RunHints {
  const given = all.filter((hints) => hints !== NO_HINTS);
  if (given.length <= 1) return given[0] ?? NO_HINTS;
  return {
    keys: mergeMaps(given.map((hints) => hints.keys)),
    sets: mergeMaps(given.map((hints) => hints.sets)),
    skippedMeasures: mergeMaps(given.map((hints) => hints.skippedMeasures)),
    isTrainedPerSet: given.find((hints) => hints.isTrainedPerSet)?.isTrainedPerSet,
    finished: given.findLast((hints) => hints.finished !== undefined)?.finished,
    best: given.findLast((hints) => hints.best)?.best,
  };
}

/** Drafts as one run, with these values and further problems. The last is its main log, and a later one wins. */
export function joined(
  drafts: readonly Draft[],
  series: SeriesTable,
  problems: Draft['problems'] = [],
): Draft {
  const main = drafts[drafts.length - 1];
  const examples = drafts.flatMap((draft) => draft.examples ?? []);
  return {
    ...main,
    series,
    files: [...new Set([main, ...drafts].flatMap(({ files }) => files))],
    label: drafts.findLast(({ label }) => label)?.label,
    hparams: mergeMaps(drafts.map(({ hparams }) => hparams)) ?? main.hparams,
    hints: mergeHints(drafts.map(({ hints }) => hints)),
    examples: examples.length > 0 ? examples : undefined,
    modifiedAt: drafts.reduce((newest, { modifiedAt }) => Math.max(newest, modifiedAt), 0),
    copies: drafts.flatMap(({ copies }) => copies),
    sidecars: drafts.flatMap(({ sidecars }) => sidecars),
    problems: [...drafts.flatMap((draft) => draft.problems), ...problems],
  };
}

/** Whether a hyperparameter that both state shows them to be two runs. */
export function settingsDiffer(a: Draft, b: Draft, mayDiffer = PLACE_OR_TIME): boolean {
  return [...a.hparams].some(
    ([key, value]) =>
      (b.hparams.get(key) ?? value) !== value && !PLACE_OR_TIME.test(key) && !mayDiffer.test(key),
  );
}

export const compareText = (a: string, b: string): number => (a < b ? -1 : Number(a > b));

import { compareText, type Draft } from '../logs/assembly/draft';
import { bucketsOf } from '../buckets';
import { type Id } from '../logs/assembly/runIds';
import { isWithin, fileName } from '../logs/paths';
import type { LogProblem } from '../logs/format';
import { oneForEachCause } from '../logs/problemList';
import type { FileReport, Problem } from '../logs/run';
import type { Sidecar } from '../logs/sidecars/parseSidecar';
import { isLogName } from '../logs/traits';
import { suggestsLogs } from '../reading/guess/trainingFiles';
import { count, listOf, sentences } from '../text/phrases';
import type { FollowedFile } from './followedFile';
import type { FollowedLog } from './followedLog';
import { whyUnsupported, type Omission } from './listing';

const MOST_SKIPPED_ROWS = 25;
/** The same for each folder, so that a data set of many is told in one line. */
const NOT_ALL_SEARCHED =
  'This folder holds too much other data to be searched whole. If a log in it is missing, give its own path.';

interface ReportSources {
  roots: readonly string[];
  /** Each draft with the ids of its runs. */
  named: readonly [Draft, Id[]][];
  logs: Iterable<FollowedLog>;
  sidecars: Iterable<FollowedFile<Sidecar>>;
  studyFiles: Iterable<FollowedFile>;
  omissions: Iterable<Omission>;
}

interface Use {
  runIds: string[];
  /** The main log of the runs, if this file only repeats them. */
  repeats?: string;
}

function usesOf(named: ReportSources['named']): Map<string, Use> {
  const uses = new Map<string, Use>();
  for (const [{ files, copies, sidecars }, ids] of named) {
    const repeating = new Set(copies);
    for (const file of new Set([...files, ...sidecars])) {
      const use = uses.get(file) ?? { runIds: [], repeats: files[0] };
      for (const { id } of ids) use.runIds.push(id);
      if (!repeating.has(file)) use.repeats = undefined;
      uses.set(file, use);
    }
  }
  for (const { runIds } of uses.values()) runIds.sort();
  return uses;
}

function shouldHoldScores({ path, state }: FollowedLog): boolean {
  if (state === 'empty' && /\.([ct]sv|jsonl)$/.test(path)) return true;
  return (state === 'empty' || state === 'unrecognised') && isLogName(fileName(path));
}

function whyUnused({ path, content, state }: FollowedLog): string {
  if (state === 'empty') return 'The file is empty.';
  if (!content)
    return (
      whyUnsupported(fileName(path)) ??
      'The file is not a training log or a results table in any known format.'
    );
  if (content.parts.some(({ series }) => series.values.length > 0))
    return 'Its run is read from a fuller log in the same folder, or was deleted in its tracker.';
  return content.skipped ?? content.problems[0]?.message ?? 'The file holds no scores of a run.';
}

function howRead(
  { path, content, state }: FollowedLog,
  { runIds, repeats }: Use,
  problems: readonly LogProblem[],
): FileReport {
  const omitted = [...(content?.omitted ?? [])];
  const detail = sentences(
    `Read as ${content?.format}${runIds.length > 1 ? `: ${count(runIds.length, 'run')}` : ''}.`,
    repeats && `It repeats ${repeats}, so the two count once.`,
    omitted.length > 0 &&
      `Left out: ${omitted.map(([cause, values]) => `${count(values, 'value')} ${cause}`).join('; ')}.`,
    state === 'unfinished' && 'Its last record is unfinished: the file is still being written.',
  );
  const losses = [...problems.map(({ leftOut = 0 }) => leftOut), ...omitted.map(([, values]) => values)];
  const leftOut = losses.reduce((total, values) => total + values, 0) || undefined;
  return { file: path, status: 'read', detail, runIds, leftOut };
}

const unused = (file: string, status: FileReport['status'], detail: string): FileReport => ({
  file,
  status,
  detail,
  runIds: [],
});
/** A file's folder and ending. */
const kindOf = (path: string): string => path.replace(/[^/.]*(?=\.[^/]*$)/, '');
const byFile = (a: { file: string }, b: { file: string }): number => compareText(a.file, b.file);

/** Keeps the rows most likely to matter, and sums up the others under their root. */
function thinned(rows: FileReport[], roots: readonly string[], heading: string, noun: string): FileReport[] {
  if (rows.length <= MOST_SKIPPED_ROWS) return rows;
  const kept = new Set(
    rows
      .sort(byFile)
      .filter(({ file }) => suggestsLogs(file))
      .slice(0, MOST_SKIPPED_ROWS),
  );
  const others = bucketsOf(
    rows.filter((row) => !kept.has(row)),
    ({ file }) => roots.find((root) => isWithin(file, root)) ?? file,
  );
  const summaries = [...others].map(([root, own]) => {
    const names = listOf([...new Set(own.map(({ file }) => fileName(file)))].sort());
    return unused(root, 'skipped', `${heading}: ${count(own.length, `other ${noun}`)} here (${names}).`);
  });
  return [...kept, ...summaries];
}

/** How each file was read, and all that went wrong. */
export function reportOn(sources: ReportSources): { files: FileReport[]; problems: Problem[] } {
  const uses = usesOf(sources.named);
  const ofMerging = bucketsOf(
    new Set(sources.named.flatMap(([{ problems }]) => problems)),
    ({ file }) => file,
  );
  const kindsRead = new Set([...uses.keys()].map(kindOf));
  const problems: Problem[] = [];
  const [files, notLogs, passedOver]: FileReport[][] = [[], [], []];
  const tell = (file: string, { message, line, leftOut }: LogProblem): void =>
    void problems.push({ file, message, line, leftOut: leftOut || undefined });
  const fail = (file: string, message: string, line?: number): void => {
    tell(file, { message, line });
    files.push(unused(file, 'failed', message));
  };
  for (const log of sources.logs) {
    const { path, content, failure, named, state } = log;
    const use = uses.get(path);
    const own = [...oneForEachCause(ofMerging.get(path) ?? []), ...(content?.problems ?? [])];
    for (const problem of own) tell(path, problem);
    if (failure) fail(path, failure);
    else if (use) files.push(howRead(log, use, own));
    else if (own.length > 0) files.push(unused(path, 'failed', whyUnused(log)));
    else if (named || shouldHoldScores(log)) {
      tell(path, { message: whyUnused(log) });
      // A run that has yet to log has not failed.
      files.push(unused(path, state === 'empty' && !named ? 'skipped' : 'failed', whyUnused(log)));
    } else {
      // It has models or steps, and lies among logs like it, so the answer may lack some of them.
      if (content?.suggestion?.text === 'score' && kindsRead.has(kindOf(path)))
        tell(path, { message: whyUnused(log) });
      notLogs.push({ ...unused(path, 'skipped', whyUnused(log)), suggestion: content?.suggestion });
    }
  }
  for (const { path: file, failure, content } of sources.sidecars) {
    const runIds = uses.get(file)?.runIds;
    const fault = failure ?? content?.problem?.message;
    if (runIds && fault) fail(file, fault, content?.problem?.line);
    else if (runIds && content?.hparams.size && /\.(ya?ml|json)$/.test(file))
      files.push({
        file,
        status: 'read',
        detail: `Read as ${count(content.hparams.size, 'hyperparameter')}.`,
        runIds,
      });
  }
  for (const { path, failure } of sources.studyFiles) if (failure) fail(path, failure);
  for (const { path, detail, failed, gaveUp } of sources.omissions) {
    if (gaveUp) tell(path, { message: NOT_ALL_SEARCHED });
    if (failed) fail(path, detail);
    else passedOver.push(unused(path, 'skipped', detail));
  }
  const skipped = [
    ...thinned(notLogs, sources.roots, 'Not logs', 'file'),
    ...thinned(passedOver, sources.roots, 'Passed over', 'place'),
  ];
  return { files: files.concat(skipped).sort(byFile), problems: problems.sort(byFile) };
}

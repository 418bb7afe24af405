import type { Reading, Source, Suggestion } from '../reading/reading';
import { errorMessage } from '../text/phrases';
import type { FoundExamples } from './examples';
import { type Name } from './names';
import type { Rows } from './rows';
import type { Problem, RunHints, Scalar } from './run';
import type { SeriesTable } from './seriesTable';

export interface LogProblem extends Omit<Problem, 'file'> {
  /** Problems of one file with the same cause are told in one line. */
  cause?: string;
}

/** What one file holds of one run. Parts with the same folder and name make one run. */
export interface RunPart extends Name {
  /** The run's folder relative to the file's own, such as ".." for `checkpoint-500/`. The default is ".". */
  folder?: string;
  /** From 2 up, for each further run that its writer appended to the file. */
  restart?: number;
  hparams: ReadonlyMap<string, Scalar>;
  /** Parts of one name that hold the same scores under different settings are different runs. */
  settings?: ReadonlyMap<string, Scalar>;
  /** Where each stage of training counts its steps afresh. */
  stage?: number;
  /** Scores with no step, of the model that the run ended with. Alone, they are a model. */
  isFinal?: boolean;
  /** The writer declared all that earlier attempts logged from this step on to be void. */
  purgesFrom?: number;
  stepName: string | null;
  series: SeriesTable;
  hints?: RunHints;
  /** For a results table, which is one part however many models it lists. */
  rows?: Rows;
  /** A part with these and no series joins the run of `resultsFile`, or else that of its folder. */
  examples?: readonly FoundExamples[];
  resultsFile?: string;
  /** When this writer began, in seconds since 1970. It orders the attempts of a resumed run. */
  startedAt?: number;
  /** Stands in the run's id for a folder name that is only a hash. */
  label?: string;
  /** The user deleted the run in its tracker, so none of its parts is shown. */
  deleted?: boolean;
}

export interface LogContent {
  /** The format or dialect, as `runs --json` prints it: "csv", "lightning", "hf-trainer". */
  format: string;
  parts: readonly RunPart[];
  problems: readonly LogProblem[];
  /** How many values were left out as a matter of course, by the words that follow "12 values". */
  omitted?: ReadonlyMap<string, number>;
  reading?: Reading;
  /** Why the file is left alone, when it proves not to be a log. */
  skipped?: string;
  /** The statement that would have it read all the same. */
  suggestion?: Suggestion;
}

/** What some of a file holds. `omitted` has each cause, and how many values were left out for it. */
export interface Found extends Partial<Pick<LogContent, 'parts' | 'problems'>> {
  omitted?: Iterable<readonly [string, number]>;
}

export function refusal(format: string, message: string, line?: number): LogContent {
  return { format, parts: [], problems: [{ message, line }] };
}

export function skipped(format: string, why: string): LogContent {
  return { format, parts: [], problems: [], skipped: why };
}

/** Turns a library's error into a refusal. `kind` follows "cannot be read as". */
export function unreadable(format: string, kind: string): (error: unknown) => LogContent {
  return (error) =>
    refusal(format, `The file cannot be read as ${kind}: ${errorMessage(error).replace(/\.$/, '')}.`);
}

/** Reads one file. It never throws: bad input becomes a problem. */
export interface LogReader {
  /**
   * Takes the file's bytes from the first one not yet consumed, and returns how many it consumed. The rest
   * (a torn record, or zeros not yet filled in) is read from disk again and offered with the next call.
   * A count past the end of `bytes` skips a large record unread. `bytes` is reused after the call.
   */
  read(bytes: Uint8Array): number;
  /**
   * All that was read so far. `tail` is given once the writer seems to have stopped: the bytes left over at
   * the end of the file. It may add a last record or a problem to this result, but never to the reader's state.
   */
  content(tail?: Uint8Array): LogContent;
  /** True once it needs no more bytes: the file is no log, or is past a limit. */
  readonly done?: boolean;
}

export const HEAD_BYTES = 2 ** 16;

export interface LogFile extends Source {
  /** The first bytes, up to `HEAD_BYTES`. */
  head: Uint8Array;
}

/** What the rest of the product needs to know of a format or a dialect, by its name in `LogContent.format`. */
export interface FormatTraits {
  /** Of two logs of one run the lower is kept: exact logs, then single precision, trackers and printed text. */
  copyRank: number;
  /** Only training code writes it, so it starts the extension whatever its keys are called. */
  provesTraining?: true;
  /** Its files' names are times and hosts, so the format names a run better. */
  hasUnreadableNames?: true;
  /** It scores the run of its folder anew, so values that resemble another log's prove nothing either way. */
  scoresAnew?: true;
  /** It holds only what the run's history has too, so it counts where there is none. */
  repeatsHistory?: true;
  /** Corrects hints that only all files of a run together can settle. */
  settleHints?(hints: RunHints): RunHints;
}

interface FormatBase {
  /** Only a log is called this, so it is looked for even in a huge folder, and missed if it holds no scores. */
  usualNames?: readonly string[];
  /** The same for a name that varies. */
  isSurelyNamed?(name: string): boolean;
  traits?: Readonly<Record<string, Partial<FormatTraits>>>;
  /** A cheap test on the path that decides whether the file is opened at all. */
  mayHold(path: string): boolean;
  recognises(file: LogFile): boolean;
}

/** A format that writers append to, so that only new bytes are parsed. */
export interface AppendedFormat extends FormatBase {
  open(file: LogFile): LogReader;
}

/** A format that is parsed whole at each change. */
export interface RewrittenFormat extends FormatBase {
  /** Suffixes of files that belong to this one, such as SQLite's "-wal". */
  companions?: readonly string[];
  parse(
    file: LogFile,
    bytes: Uint8Array,
    companions: ReadonlyMap<string, Uint8Array>,
  ): LogContent | Promise<LogContent>;
}

export interface ByteSource {
  size: number;
  /** It may fill `into` in place of a new buffer. */
  read: (position: number, length: number, into?: Buffer) => Uint8Array;
}

/** A compressed or bulky format. It takes only the bytes that it needs, so that a large data set is soon passed over. */
export interface PackedFormat extends FormatBase {
  unpack(file: LogFile, source: ByteSource): Promise<LogContent>;
  /** The file with its examples unread, for as long as nothing needs them. Undefined if it has to be read. */
  outline?(file: LogFile, source: ByteSource): LogContent | undefined | Promise<LogContent | undefined>;
  /** The same where the path says it all, so that the file is not even opened. */
  outlineByPath?(path: string): LogContent | undefined;
  /** It lets other work have its turns, and so needs no thread of its own. */
  isStreamed?: true;
}

export type LogFormat = AppendedFormat | RewrittenFormat | PackedFormat;

/** A file that the user `named` is offered to every format, those that expect its name first. */
export function formatOf(formats: readonly LogFormat[], log: LogFile, named: boolean): LogFormat | undefined {
  if (log.head.length === 0) return undefined;
  const expected = formats.find((format) => format.mayHold(log.path) && format.recognises(log));
  return expected ?? (named ? formats.find((format) => format.recognises(log)) : undefined);
}

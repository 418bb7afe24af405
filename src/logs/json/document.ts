import type { Source } from '../../reading/reading';
import { readSheet } from '../../reading/sheetReader';
import { refusal, type FormatTraits, type LogContent, type LogFile, type RewrittenFormat } from '../format';
import { LIMITS, refusedFor, countedIn, ProblemList } from '../problemList';
import { decodeText, filledLength, headText, lostCharacters } from '../lines/encoding';
import { Sheet, type Dialect } from '../sheet/sheet';
import { isObject, parseJson, type ParsedJson } from './parseJson';
import { putRecord } from '../../reading/guess/records';

const FENCE = /^```\w*|```$/g;
export const NO_SCORES_YET = 'The file holds no scores yet.';

/** Whether a file that starts with this text is one object. In JSON Lines, later lines start with a brace too. */
export function isOneObject(head: string): boolean {
  return /^\s*\{/.test(head) && !/\}\s*[\r\n]\{/.test(head);
}

/** Parses a file that is one JSON value and hands it to `read`, or says why it cannot. */
export function readDocument(
  format: string,
  bytes: Uint8Array,
  read: (value: unknown) => LogContent,
): LogContent {
  if (bytes.length > LIMITS.documentBytes) return refusedFor(format, 'documentBytes');
  const whole = decodeText(bytes.subarray(0, filledLength(bytes) + 1));
  const text = whole.replace(/\0$/, '').trimEnd().replace(FENCE, '').trimEnd();
  if (text === '') return refusal(format, 'The file is empty.');
  // Spares the slow, lenient parser a large file that is still being written.
  const isClosed = /[}\]]|\/\//.test(text.slice(text.lastIndexOf('\n') + 1).slice(-200));
  const { value, error, line }: ParsedJson = isClosed ? parseJson(text) : { error: 'is cut short' };
  const content = !error && read(value);
  if (content && content.skipped) return content;
  if (content) return { ...content, problems: [...lostCharacters(text, bytes), ...content.problems] };
  if (error === 'is cut short') return refusal(format, `The file ${error}. It may still be being written.`);
  return refusal(format, `The file ${error}${line ? ` at line ${line}` : ''}, so it was not read.`, line);
}

interface JsonWriter extends Pick<RewrittenFormat, 'usualNames'> {
  traits?: Partial<FormatTraits>;
  mayHold?(path: string): boolean;
  /** Judges a file by its first bytes. Without it, `mayHold` decides. */
  isWrittenSo?(head: string, path: string): boolean;
  read(document: unknown, file: LogFile, format: string): LogContent;
}

/** The format of a known writer whose file is one JSON document. */
export function jsonFormat(format: string, writer: JsonWriter): RewrittenFormat {
  const { usualNames, traits = {}, mayHold = (path) => /\.json$/i.test(path), isWrittenSo, read } = writer;
  return {
    usualNames,
    traits: { [format]: traits },
    mayHold,
    recognises: (file) => isWrittenSo?.(headText(file), file.path) ?? mayHold(file.path),
    parse: (file, bytes) => readDocument(format, bytes, (document) => read(document, file, format)),
  };
}

/** Reads a list of records as a table. Their places are counted in records, since lines mean little here. */
export function readRecords(records: readonly unknown[], source: Source, dialect: Dialect): LogContent {
  const sheet = new Sheet();
  const losses = new ProblemList();
  for (const [index, record] of records.entries()) {
    const loss = isObject(record) ? putRecord(sheet, record, index + 1) : undefined;
    if (loss) losses.add(index + 1, loss);
    const { passedLimit: limit } = sheet;
    // The members of one object are keys only once its models are taken out.
    if (limit && !(limit === 'keys' && dialect.isObject)) return refusedFor(dialect.format, limit);
  }
  if (sheet.rowCount === 0)
    return refusal(dialect.format, countedIn('Record', losses.list()).at(0)?.message ?? NO_SCORES_YET);
  const content = readSheet(sheet, source, dialect);
  if (content.skipped) return content;
  return { ...content, problems: countedIn('Record', [...losses.list(), ...content.problems]) };
}

import { isDeepStrictEqual } from 'node:util';
import type { LogContent } from '../logs/format';
import { fileStem, runNameOfFile } from '../logs/paths';
import { placed, withKeyTemplates } from './apply/place';
import { outlineOf, scoresAmong, type Outline } from './guess/outline';
import { guessPaths, metricInPath, withoutItsSet, withTasks, type PathGuess } from './guess/paths';
import { guessIn, sharedReading, type Source, type Statement } from './reading';
import { about, decisionsOf, fieldsIn, firstMatch, type Slot } from './template';

export interface FileContent extends Source {
  content?: LogContent;
  modifiedAt: number;
}

/** The template that a guess amounts to. The folders between its fields name runs. */
function templateOf(path: string, slots: readonly Slot[]): string {
  let template = '';
  let from = path.lastIndexOf('/', slots[0].start) + 1;
  for (const { name, start, end } of slots) {
    template += path.slice(from, start) + (name === '*' ? name : `{${name}}`);
    from = end;
  }
  const parts = (template + path.slice(from)).replace(/(\{run\})([-_.]\{run\})+/g, '$1').split('/');
  const named = (part: string, at: number): string =>
    /[{*]/.test(part)
      ? part
      : at < parts.length - 1
        ? '{run}'
        : runNameOfFile(part)
          ? part.replace(fileStem(part), '{run}')
          : part;
  return parts.map(named).join('/');
}

/** Reads the fields in the paths of files, which only like files together can show. */
export class PathReader {
  private readonly files = new Map<string, FileContent & { outline?: Outline }>();
  private guesses = new Map<string, PathGuess>();
  private readonly changed = new Map<string, FileContent>();
  private outlinesChanged = false;

  /** Takes what a file now holds. Without content, the file is forgotten. */
  update(file: FileContent): void {
    const { path, content, stated } = file;
    const outline =
      content && !firstMatch(about('path', stated), path) ? outlineOf(path, content) : undefined;
    this.outlinesChanged ||= !isDeepStrictEqual(outline, this.files.get(path)?.outline);
    if (outline) this.files.set(path, { ...file, outline });
    else this.files.delete(path);
    this.changed.set(path, file);
  }

  /** The files that have changed, or are to be read otherwise now that others have come or gone. */
  settle(): FileContent[] {
    if (this.outlinesChanged) {
      const before = this.guesses;
      this.guesses = guessPaths(
        [...this.files.keys()].sort().flatMap((path) => this.files.get(path)?.outline ?? []),
      );
      for (const [path, file] of this.files)
        if (!isDeepStrictEqual(before.get(path), this.guesses.get(path))) this.changed.set(path, file);
    }
    const changed = [...this.changed.values()];
    this.changed.clear();
    this.outlinesChanged = false;
    return changed.map((file) => ({
      ...file,
      content: file.content && withTasks(readPath(file, file.content, this.guesses.get(file.path))),
    }));
  }
}

/** The same for the sheets of a workbook. No flag could undo an assumption about those, so none is made. */
export function readTogether<Sheet extends LogContent & Source>(sheets: readonly Sheet[]): Sheet[] {
  const guesses = guessPaths(sheets.flatMap((sheet) => outlineOf(sheet.path, sheet) ?? []));
  return sheets.map((sheet) => {
    const guess = guesses.get(sheet.path);
    return { ...sheet, parts: readPath(sheet, sheet, guess?.isAssumed ? undefined : guess).parts };
  });
}

/** Applies the fields in a file's path. `found` is what like files show of it. */
function readPath({ path, stated }: Source, content: LogContent, found?: PathGuess): LogContent {
  const keys = content.reading ? [] : about('key', stated);
  const keyed = keys.length > 0 ? withKeyTemplates(content.parts, keys) : undefined;
  const match = firstMatch(about('path', stated), path);
  const guess = found ?? metricInPath(path, content);
  const slots = match?.slots ?? guess?.slots ?? [];
  const statements: Statement[] = [...(keyed?.used ?? [])];
  let parts = keyed?.parts ?? content.parts;
  if (slots.length > 0) {
    const otherwise = guess?.isAssumed ? 'model' : undefined;
    statements.push(match?.statement ?? guessIn('path', templateOf(path, slots), guess?.why, otherwise));
    const scores = scoresAmong(parts.flatMap(({ series }) => series.keys));
    if (!match) parts = parts.map((part) => withoutItsSet(part, fieldsIn(path, slots).get('set')));
    const seed = match ? undefined : fieldsIn(path, slots).get('seed');
    // A run's number already tells its rows' ids apart, so they stay as they are.
    parts = seed
      ? parts.map((part) => ({ ...part, hparams: new Map([...part.hparams, ['seed', Number(seed)]]) }))
      : placed(path, parts, slots, scores, match !== undefined);
  }
  if (statements.length === 0) return content;
  return {
    ...content,
    parts,
    reading: sharedReading([...statements.flatMap(decisionsOf), ...(content.reading ?? [])]),
  };
}

import { decodeText } from '../logs/lines/encoding';
import { childOf, foldersAbove, parentOf } from '../logs/paths';
import type { Problem } from '../logs/run';
import { memo } from '../memo';
import { asFlag, type Statement } from '../reading/reading';
import { aboutColumn, firstMatch } from '../reading/template';
import { asList, statementsIn } from '../study/file/content';
import { readStudyFile } from '../study/file/readStudyFile';
import { compileGlob } from '../study/glob';
import { SettingsFile, type ReadingRules } from './followedFile';
import type { FollowedLog } from './followedLog';
import { byPath } from './listing';
import type { LogSnapshot } from './logIndex';
import { STUDY_FILE } from './recognition';

const entriesOf = memo(
  ({ path, content: text = '' }: SettingsFile<string>) =>
    (text.includes('reading') ? (readStudyFile(path, text).file.content.reading ?? []) : []).map((entry) => ({
      globs: asList(entry.files).map(compileGlob),
      statements: statementsIn(entry, 'file'),
    })),
  (file) => ({ owner: file, inputs: [file.content] }),
);

function fits(statement: Statement, { path, content }: FollowedLog): boolean {
  const { place, text } = statement;
  if (place === 'path') return firstMatch([statement], path) !== undefined;
  if (!content?.reading)
    return (
      place === 'key' &&
      (content?.parts ?? []).some(({ series }) => series.keys.some((key) => firstMatch([statement], key)))
    );
  return content.reading.some((decision) =>
    place === 'column'
      ? aboutColumn(decision.column ?? '', [statement]).length > 0
      : decision.text.replace(/\s/g, '') === text.replace(/\s/g, ''),
  );
}

export const studyPathsAbove = (path: string): string[] =>
  foldersAbove(path).map((folder) => childOf(folder, STUDY_FILE));

/** Each `ood-lens.yaml` under the roots or above them, and what it says of how to read the logs. */
export class StudyFiles {
  /** These include every place above a root where one could appear. */
  readonly followed = new Map<string, SettingsFile<string>>();
  readonly above: SettingsFile<string>[];
  private readonly inside = new Set<string>();

  constructor(
    private readonly roots: readonly string[],
    private readonly rules: ReadingRules,
  ) {
    this.above = rules.disk.isConfined
      ? []
      : [...new Set(roots.flatMap(studyPathsAbove))].map((path) => this.follow(path));
  }

  /** Those under the roots, and the nearest one above each root. */
  get inForce(): SettingsFile<string>[] {
    const inside = [...this.inside].map((path) => this.follow(path));
    return [...new Set(inside.concat(this.roots.flatMap((root) => this.nearestTo(root) ?? [])))].sort(byPath);
  }

  get texts(): LogSnapshot['studyFiles'] {
    return this.inForce.flatMap(({ path, content: text }) =>
      text === undefined ? [] : { path, text, isAbove: !this.inside.has(path) },
    );
  }

  found(path: string): SettingsFile<string> {
    this.inside.add(path);
    return this.follow(path);
  }

  /** Returns whether it was a study file. */
  lost(path: string): boolean {
    if (!this.inside.delete(path)) return false;
    return this.above.some((file) => file.path === path) || this.followed.delete(path);
  }

  /** What the nearest study file and then the flags say of a log. Undefined if they say nothing. */
  statementsAbout(log: string): Statement[] | undefined {
    const nearest = this.inside.size > 0 || this.above.some(exists) ? this.nearestTo(log) : undefined;
    const relative = nearest ? log.slice(childOf(parentOf(nearest.path), '').length) : '';
    const entries = (nearest ? entriesOf(nearest) : []).filter(
      ({ globs }) => globs.length === 0 || globs.some((glob) => glob.matches(relative)),
    );
    const stated = [...entries.flatMap(({ statements }) => statements), ...(this.rules.flags ?? [])];
    return stated.length > 0 ? stated : undefined;
  }

  /** A misspelt statement must not pass for one that was followed. A flag's problem has the flag for its file. */
  unfitting(logs: Iterable<FollowedLog>): Problem[] {
    const fitted = new Map<Statement, boolean>();
    for (const log of logs)
      for (const statement of log.stated ?? [])
        if (!fitted.get(statement)) fitted.set(statement, fits(statement, log));
    return [...fitted].flatMap(([statement, isFitting]) => {
      if (isFitting) return [];
      const what = `fits no ${statement.place} of the logs`;
      if (statement.by === 'flag') return { file: asFlag(statement), message: `It ${what}.` };
      const file = [...this.inside].find((path) =>
        entriesOf(this.follow(path)).some(({ statements }) => statements.includes(statement)),
      );
      return file
        ? { file, message: `Under "reading", "${statement.column ?? statement.text}" ${what}.` }
        : [];
    });
  }

  private nearestTo(path: string): SettingsFile<string> | undefined {
    return studyPathsAbove(path)
      .map((each) => this.followed.get(each))
      .find(exists);
  }

  private follow(path: string): SettingsFile<string> {
    const file = this.followed.get(path) ?? new SettingsFile(path, this.rules, decodeText);
    this.followed.set(path, file);
    return file;
  }
}

const exists = (file?: SettingsFile<string>): boolean => (file?.content ?? file?.failure) !== undefined;

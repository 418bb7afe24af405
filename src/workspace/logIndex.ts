import { isDeepStrictEqual } from 'node:util';
import { Assembler } from '../logs/assembly/assembler';
import { withCheckpoints } from '../logs/assembly/attachments';
import type { Draft } from '../logs/assembly/draft';
import { type Id } from '../logs/assembly/runIds';
import { parentOf, fileName } from '../logs/paths';
import { type Log } from '../logs/rows';
import type { SavedCheckpoint, FileReport, Problem } from '../logs/run';
import { sidecarPlace } from '../logs/sidecars/sidecarNames';
import { checkpointAt } from '../reading/guess/trainingFiles';
import type { Wanted } from '../study/examples';
import { absolutePath, orAbsent, statOf } from './disk';
import { reportOn } from './fileReports';
import { FolderTree } from './folderTree';
import type { FollowedFile, ReadingRules } from './followedFile';
import { FollowedLog } from './followedLog';
import type { Omission } from './listing';
import { isDescribedText, mayBeLog, recognise, STUDY_FILE } from './recognition';
import { SidecarFiles } from './sidecarFiles';
import { StudyFiles } from './studyFiles';

/** All that is known of the logs under some paths at one moment. */
export interface LogSnapshot {
  /** Ordered by id. A run or a table whose files have not changed is the same object as in the last snapshot. */
  logs: readonly Log[];
  /** Each `ood-lens.yaml` under the paths, and the nearest one above each path. */
  studyFiles: readonly { path: string; text: string; isAbove: boolean }[];
  problems: readonly Problem[];
  files: readonly FileReport[];
}

/** For this long, a file of examples stays read though another step's has been asked for. */
const KEPT_MS = 60_000;

export type OnProgress = (filesRead: number, filesFound: number) => void;

// All that the reports take from a log and from a run. An append seldom changes it, and then they are kept.
const aboutLog = ({ content, failure, state }: FollowedLog): unknown => [
  { ...content, parts: [] },
  failure,
  state,
];
const aboutRuns = ([{ files, copies, sidecars, problems }, ids]: [Draft, Id[]]): unknown => [
  ids.map(({ id }) => id),
  files,
  copies,
  sidecars,
  problems,
];

/** All that is known of the files under some roots. It looks at the disk only when told to. */
export class LogIndex {
  readonly tree: FolderTree;
  readonly logs = new Map<string, FollowedLog>();
  /** The folders that the roots stand for: a file's ids are those of its folder. */
  private readonly bases: string[];
  private readonly assembler: Assembler;
  private readonly sidecars: SidecarFiles;
  private readonly studyFiles: StudyFiles;
  private readonly weights = new Map<string, SavedCheckpoint>();
  private unread: FollowedFile[] = [];
  /** When an analysis asked for each file of examples, by its path without the step. */
  private readonly wantedAt = new Map<string, Map<FollowedLog, number>>();
  private last: { named: [Draft, Id[]][]; omissions: Omission[] } | undefined;
  /** Undefined once anything has changed but the values in logs. */
  private reports: Pick<LogSnapshot, 'files' | 'problems'> | undefined;
  private valuesChanged = false;
  private statementsChanged = false;

  constructor(
    paths: readonly string[],
    private readonly rules: ReadingRules,
    excludes?: (path: string) => boolean,
    /** Standard input, under one of the paths. */
    private readonly piped?: FollowedLog,
  ) {
    const roots = paths.map(absolutePath);
    this.bases = roots.map((root) =>
      root === piped?.path || statOf(root)?.isFile() ? parentOf(root) : root,
    );
    this.studyFiles = new StudyFiles(roots, rules);
    this.sidecars = new SidecarFiles(rules, (folder) => this.tree.folders.has(folder));
    this.assembler = new Assembler(this.bases, (folder, log) => this.sidecars.describing(folder, log));
    this.tree = new FolderTree(
      roots.filter((root) => root !== piped?.path),
      rules.disk,
      rules.pacer,
      {
        wants: (path) =>
          fileName(path) === STUDY_FILE ||
          mayBeLog(path) ||
          (path.endsWith('.txt') &&
            isDescribedText({ path, stated: this.studyFiles.statementsAbout(path) })) ||
          (sidecarPlace(path) ?? checkpointAt(path)) !== undefined,
        excludes,
        found: (path, isNamed) => this.found(path, isNamed),
        isData: (path) => this.isData(path),
        lost: (path) => this.lost(path),
      },
    );
    if (piped) this.logs.set(piped.path, piped);
    if (piped) this.assembler.setFile({ ...piped, modifiedAt: Date.now() });
  }

  /** Whether anything has changed since the last snapshot. */
  get changed(): boolean {
    if (!isDeepStrictEqual(this.tree.omissions, this.last?.omissions)) this.reports = undefined;
    return this.valuesChanged || !this.reports;
  }

  get settingsFiles(): string[] {
    return [...this.studyFiles.followed.keys(), ...this.sidecars.followed.keys()];
  }

  async refreshRoots(): Promise<void> {
    for (const { path } of this.studyFiles.above) await this.refreshFile(path);
    await this.tree.refreshRoots();
  }

  /** Returns whether the file is followed, and had changed. */
  async refreshFile(path: string, hinted = false): Promise<boolean> {
    const log = this.logs.get(path);
    const file = log ?? this.sidecars.followed.get(path) ?? this.studyFiles.followed.get(path);
    const before = this.reports && log && aboutLog(log);
    if (!(await file?.refresh(hinted))) return false;
    if (!before || !isDeepStrictEqual(before, aboutLog(log))) this.reports = undefined;
    if (log)
      this.assembler.setFile({ path, stated: log.stated, content: log.content, modifiedAt: log.modifiedAt });
    this.statementsChanged ||= this.studyFiles.followed.has(path);
    return (this.valuesChanged = true);
  }

  /** Has `readFound` read these files' examples. Returns whether any is yet to be read. */
  want(wanted: readonly Wanted[]): boolean {
    const now = Date.now();
    for (const { file, step, shown = [] } of wanted) {
      const log = this.logs.get(file);
      if (!log || log === this.piped || !log.want(shown)) continue;
      this.unread.push(log);
      if (step === null) continue;
      // Training leaves predictions at every step, which must not pile up in memory.
      const series = file.replace(new RegExp(`(.*\\D)0*${step}`), '$1');
      const steps = (this.wantedAt.get(series) ?? new Map<FollowedLog, number>()).set(log, now);
      this.wantedAt.set(series, steps);
      for (const [other, at] of steps)
        if (at < now - KEPT_MS && steps.delete(other) && other.want()) this.unread.push(other);
    }
    return this.unread.length > 0;
  }

  /** Reads the files that were found since the last call, and returns them. */
  async readFound(onProgress?: OnProgress): Promise<FollowedFile[]> {
    // Study files say how the logs are to be read.
    for (const { path } of this.unread) if (this.studyFiles.followed.has(path)) await this.refreshFile(path);
    if (this.statementsChanged) await this.restate();
    const found = [...new Map(this.unread.map((file) => [file.path, file])).values()];
    this.unread = [];
    for (const [at, { path }] of found.entries()) {
      if (this.rules.pacer.stopped) break;
      await this.refreshFile(path);
      onProgress?.(at + 1, found.length);
      await this.rules.pacer.pause();
    }
    return found;
  }

  async snapshot(): Promise<LogSnapshot> {
    const { logs: assembled, named, unread } = await this.assembler.assemble(() => this.rules.pacer.pause());
    if (this.want(unread.map((file) => ({ file, step: null })))) {
      await this.readFound();
      return this.snapshot();
    }
    await this.rules.pacer.pause();
    const { logs, studyFiles, last } = this;
    const { omissions } = this.tree;
    if (!isDeepStrictEqual(last?.named.map(aboutRuns), named.map(aboutRuns))) this.reports = undefined;
    const sidecars = this.sidecars.followed.values();
    this.reports ??= reportOn({
      roots: this.bases,
      named,
      logs: logs.values(),
      sidecars,
      studyFiles: studyFiles.inForce,
      omissions,
    });
    [this.last, this.valuesChanged] = [{ named, omissions }, false];
    return {
      logs: withCheckpoints(assembled, this.weights.values()),
      studyFiles: studyFiles.texts,
      files: this.reports.files,
      problems: [...this.reports.problems, ...studyFiles.unfitting(logs.values())],
    };
  }

  /** Reads again each log of which the study files now say something else. */
  private async restate(): Promise<void> {
    this.statementsChanged = false;
    for (const log of this.logs.values())
      if (log !== this.piped && !isDeepStrictEqual(log.stated, this.studyFiles.statementsAbout(log.path)))
        this.found(log.path, log.named);
    if (this.studyFiles.texts.some(({ text }) => /\bline:/.test(text)))
      for (const folder of [...this.tree.folders.keys()]) await this.tree.refresh(folder, true);
  }

  private found(path: string, isNamed: boolean): void {
    this.reports = undefined;
    const checkpoint = isNamed ? undefined : checkpointAt(path);
    const place = isNamed ? undefined : sidecarPlace(path);
    if (checkpoint) this.weights.set(path, checkpoint);
    // A name such as params_sweep.json may be a log's as well.
    else if (place && !(place.name && orAbsent(() => this.isRecognised(path))))
      this.sidecars.found(path, place);
    else if (fileName(path) === STUDY_FILE) this.unread.push(this.studyFiles.found(path));
    else {
      const log = new FollowedLog(path, this.rules, isNamed, this.studyFiles.statementsAbout(path));
      this.logs.set(path, log);
      this.unread.push(log);
    }
  }

  private isRecognised(path: string): boolean {
    using file = this.rules.disk.open(path);
    return recognise({ path }, file).format !== undefined;
  }

  private async isData(path: string): Promise<boolean> {
    const log = this.logs.get(path);
    if (!log) return !this.weights.has(path) && fileName(path) !== STUDY_FILE && !sidecarPlace(path)?.key;
    await this.refreshFile(path);
    return log.state !== 'empty' && !log.failure && (!log.content || log.content.skipped !== undefined);
  }

  private lost(path: string): void {
    this.reports = undefined;
    if (this.studyFiles.lost(path)) this.statementsChanged = true;
    this.logs.delete(path);
    this.weights.delete(path);
    this.sidecars.lost(path);
    this.assembler.setFile({ path, modifiedAt: 0 });
  }
}

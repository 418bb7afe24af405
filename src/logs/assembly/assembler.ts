import { isDeepStrictEqual } from 'node:util';
import type { LogContent } from '../format';
import type { Problem, Run, Scalar } from '../run';
import { SidecarSet } from '../sidecars/sidecarSet';
import { CopyFinder } from './copyFinder';
import { mergeHparams, type Draft, type Piece } from './draft';
import { mergePieces } from './mergePieces';
import { parentOf, resolveFolder } from './folders';
import { RunNamer } from './runIds';

export interface AssembledRun {
  run: Run;
  /** Those of the run's files that only log it again. */
  copies: readonly string[];
  /** The files beside it that gave it hyperparameters. */
  sidecars: readonly string[];
  problems: readonly Problem[];
}

/** The pieces with one folder and name. `drafts` is undefined until they are merged. */
interface Group {
  key: string;
  pieces: Piece[];
  drafts?: readonly Draft[];
}

/** Makes runs of what the files hold. A run that no change touched stays the same object. */
export class Assembler {
  readonly sidecars = new SidecarSet();
  private readonly namer: RunNamer;
  private readonly copyFinder = new CopyFinder();
  private readonly groups = new Map<string, Group>();
  private readonly groupsByFile = new Map<string, Group[]>();
  private readonly described = new WeakMap<Draft, { draft: Draft; version: number; sources: unknown[] }>();
  private readonly finished = new WeakMap<Draft, AssembledRun>();
  private readonly firstIds = new WeakMap<Draft, string>();

  /** `roots` are the folders that ids are relative to. */
  constructor(roots: readonly string[]) {
    this.namer = new RunNamer(roots);
  }

  /** Replaces all that a file held. Without content, the file is forgotten. */
  setFile(file: string, content?: LogContent, modifiedAt = 0): void {
    const before = new Map<Group, Piece[]>();
    for (const group of this.groupsByFile.get(file) ?? []) {
      before.set(group, group.pieces);
      group.pieces = group.pieces.filter((piece) => piece.file !== file);
    }
    const touched = new Set<Group>();
    const base = parentOf(file);

    for (const part of content?.parts ?? []) {
      const folder = part.folder ? resolveFolder(base, part.folder) : base;
      const group = this.groupFor(folder, part.name);
      const piece = { file, folder, format: content?.format ?? '', modifiedAt, part };
      // A file that is parsed whole gives new objects even for the runs in it that did not change.
      const same = before.get(group)?.find((old) => old.file === file && isSamePiece(old, piece));
      if (!same) group.drafts = undefined;
      group.pieces.push(same ?? piece);
      touched.add(group);
    }
    for (const [group, pieces] of before) {
      if (group.pieces.length !== pieces.length) group.drafts = undefined;
      if (group.pieces.length === 0) this.groups.delete(group.key);
    }
    if (touched.size > 0) this.groupsByFile.set(file, [...touched]);
    else this.groupsByFile.delete(file);
  }

  /** Folders whose sidecars would describe a run of this file. The rows of a table have none. */
  runFoldersOf(file: string): Set<string> {
    const folders = new Set<string>();
    for (const { pieces } of this.groupsByFile.get(file) ?? [])
      for (const piece of pieces)
        if (piece.file === file && takesSidecars(piece.part)) folders.add(piece.folder);
    return folders;
  }

  /** Merges a group at each turn, so that a caller with many to do can pause between them. */
  *merge(): Generator<void> {
    for (const group of this.groups.values()) {
      if (group.drafts) continue;
      group.drafts = mergePieces(group.pieces);
      if (group.pieces.length > 1) yield;
    }
  }

  /** Ordered by id. */
  assemble(): AssembledRun[] {
    const drafts: Draft[] = [];
    for (const group of this.groups.values()) {
      group.drafts ??= mergePieces(group.pieces);
      for (const draft of group.drafts) drafts.push(this.withSidecars(draft));
    }
    const byId = new Map<string, Draft>();
    const contested: Draft[] = [];
    for (const draft of this.copyFinder.fold(drafts)) {
      const id = this.firstIdOf(draft);
      const rival = byId.get(id);
      if (!rival || placeOf(draft) < placeOf(rival)) byId.set(id, draft);
      if (rival) contested.push(byId.get(id) === draft ? rival : draft);
    }
    for (const draft of contested.sort((a, b) => (placeOf(a) < placeOf(b) ? -1 : 1))) {
      let attempt = 1;
      while (byId.has(this.namer.idOf(draft, attempt))) attempt++;
      byId.set(this.namer.idOf(draft, attempt), draft);
    }
    return [...byId.keys()].sort().map((id) => this.finish(byId.get(id) as Draft, id));
  }

  private firstIdOf(draft: Draft): string {
    let id = this.firstIds.get(draft);
    if (id === undefined) this.firstIds.set(draft, (id = this.namer.idOf(draft, 0)));
    return id;
  }

  private groupFor(folder: string, name: string | undefined): Group {
    const key = name === undefined ? folder : `${folder}\0${name}`;
    let group = this.groups.get(key);
    if (!group) this.groups.set(key, (group = { key, pieces: [] }));
    return group;
  }

  private withSidecars(draft: Draft): Draft {
    const { version } = this.sidecars;
    if (version === 0 || !takesSidecars(draft)) return draft;
    const known = this.described.get(draft);
    if (known?.version === version) return known.draft;
    const found = this.sidecars.describing(draft.folder, draft.files[0]);
    const sources: ReadonlyMap<string, Scalar>[] = [...found.values()];
    const unchanged = isDeepStrictEqual(sources, known?.sources ?? []);
    const described = unchanged
      ? (known?.draft ?? draft)
      : { ...draft, sidecars: [...found.keys()], hparams: mergeHparams([...sources, draft.hparams]) };
    this.described.set(draft, { draft: described, version, sources });
    return described;
  }

  private finish(draft: Draft, id: string): AssembledRun {
    let assembled = this.finished.get(draft);
    if (assembled?.run.id !== id) {
      const { format, files, folder, hparams, stepName, series, hints, modifiedAt, copies, problems } = draft;
      const run = { id, format, files, folder, hparams, stepName, series, hints, modifiedAt };
      this.finished.set(draft, (assembled = { run, copies, problems, sidecars: draft.sidecars ?? [] }));
    }
    return assembled;
  }
}

function takesSidecars({ stepName, name }: { stepName: string | null; name?: string }): boolean {
  return stepName !== null || name === undefined;
}

function placeOf({ folder, name, files }: Draft): string {
  return `${folder}\0${name}\0${files[0]}`;
}

function isSamePiece(a: Piece, b: Piece): boolean {
  return a.format === b.format && (a.part === b.part || isDeepStrictEqual(a.part, b.part));
}

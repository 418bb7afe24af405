import * as vscode from 'vscode';
import type { EditRequest } from '../analyses/queries/planEdit';
import type { EditOutcome } from '../protocol';
import type { FileEdit } from '../study/editStudyFile';
import { openDocument, readText, writeText } from './files';
import type { Session } from './session';
import { logRoots } from './settings';

interface Change {
  uri: vscode.Uri;
  /** Null where the change made the file. */
  before: string | null;
  after: string;
}

/** Saves choices to `ood-lens.yaml`, and takes them back. The server works out the new text. */
export class StudyFileWriter {
  private queue: Promise<unknown> = Promise.resolve();
  private readonly history: Change[][] = [];

  constructor(private readonly session: Session) {}

  save({ edits, run, reach }: EditRequest): Promise<void> {
    return this.apply(() => this.session.ask('planEdit', { edits, run, reach, roots: logRoots() }));
  }

  apply(plan: () => Promise<{ path: string; edits: FileEdit[] }[]>): Promise<void> {
    return this.inTurn(async () => {
      const changes: Change[] = [];
      for (const file of await plan()) {
        const change = await this.write(vscode.Uri.file(file.path), file.edits);
        if (change.before === change.after) continue;
        if (changes.push(change) === 1) this.history.push(changes);
        await this.session.hint(change.uri);
      }
      const unsaved = changes.find(({ uri }) => openDocument(uri)?.isDirty);
      if (changes.length > 0) this.report(unsaved ? 'unsaved' : 'saved', (unsaved ?? changes[0]).uri);
    });
  }

  undo(): Promise<void> {
    return this.inTurn(async () => {
      const changes = this.history.pop() ?? [];
      for (const { uri, before, after } of changes) {
        if ((await readText(uri)) !== after) {
          this.history.length = 0;
          throw new Error('ood-lens.yaml has been edited since that choice, so it was left as it is.');
        }
        if (before === null) await vscode.workspace.fs.delete(uri);
        else await writeText(uri, before);
        await this.session.hint(uri);
      }
      this.report('undone');
    });
  }

  /** One after another, so that two quick clicks both take effect. */
  private inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.queue.then(work);
    this.queue = done.catch(() => this.report('refused'));
    return done;
  }

  private report(state: EditOutcome['state'], uri?: vscode.Uri): void {
    const outcome = { state, file: uri?.fsPath, canUndo: this.history.length > 0 };
    this.session.messages.fire({ kind: 'edited', outcome });
  }

  /** Starts again if the user typed, or the file appeared, while the server was at work. */
  private async write(uri: vscode.Uri, edits: FileEdit[]): Promise<Change> {
    const before = await readText(uri);
    const after = await this.session.request('oodLens/editStudyFile', { text: before, edits });
    if ((await readText(uri)) !== before) return this.write(uri, edits);
    if (after !== before) await writeText(uri, after);
    return { uri, before, after };
  }
}

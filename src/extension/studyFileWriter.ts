import * as vscode from 'vscode';
import type { StudyEdit } from '../study/study';
import { exists } from './files';
import type { Server } from './server';

/** Saves choices to `ood-lens.yaml`. The server works out the new text. */
export class StudyFileWriter {
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly server: Server) {}

  /** Edits run one after another, so that two quick clicks both take effect. */
  save(edit: StudyEdit, run?: string): Promise<void> {
    const saved = this.queue.then(() => this.write(edit, run));
    this.queue = saved.catch(() => undefined);
    return saved;
  }

  private async write(edit: StudyEdit, run: string | undefined): Promise<void> {
    const path = await this.server.request('oodLens/studyFilePath', { run });
    if (path === null) throw new Error('Open a folder first: choices are saved in its ood-lens.yaml.');
    const uri = vscode.Uri.file(path);
    if (await exists(uri)) await this.editDocument(uri, edit);
    else {
      const text = await this.server.request('oodLens/editStudyFile', { text: null, edit });
      await vscode.workspace.fs.writeFile(uri, Buffer.from(text));
    }
    await this.server.hint(uri);
  }

  /** Goes through the editor's buffer, which keeps unsaved typing and the undo history. */
  private async editDocument(uri: vscode.Uri, edit: StudyEdit): Promise<void> {
    const document = await vscode.workspace.openTextDocument(uri);
    const hadUnsavedTyping = document.isDirty;
    const text = await this.server.request('oodLens/editStudyFile', { text: document.getText(), edit });
    const change = new vscode.WorkspaceEdit();
    change.replace(uri, new vscode.Range(0, 0, document.lineCount, 0), text);
    const done = (await vscode.workspace.applyEdit(change)) && (hadUnsavedTyping || (await document.save()));
    if (!done && document.getText() !== text) throw new Error(`${uri.fsPath} could not be written.`);
  }
}

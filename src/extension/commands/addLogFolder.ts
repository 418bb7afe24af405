import * as vscode from 'vscode';
import { workspaceFolders } from '../settings';

export async function addLogFolder(): Promise<void> {
  if (!vscode.workspace.isTrusted) throw new Error('Trust this workspace to read logs from outside it.');
  const picked = await vscode.window.showOpenDialog({
    canSelectFiles: false,
    canSelectFolders: true,
    openLabel: 'Follow logs here',
  });
  if (!picked) return;
  const configuration = vscode.workspace.getConfiguration('oodLens');
  const folders = new Set([...configuration.get<string[]>('logFolders', []), picked[0].fsPath]);
  const { Workspace, Global } = vscode.ConfigurationTarget;
  await configuration.update('logFolders', [...folders], workspaceFolders().length > 0 ? Workspace : Global);
}

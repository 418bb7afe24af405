import * as vscode from 'vscode';
import { workspaceFolders } from '../settings';

function shipped(context: vscode.ExtensionContext): vscode.Uri {
  return vscode.Uri.joinPath(context.extensionUri, 'media', 'example');
}

function workingCopy(context: vscode.ExtensionContext): vscode.Uri {
  const { version } = context.extension.packageJSON as { version: string };
  return vscode.Uri.joinPath(vscode.Uri.file(context.globalStorageUri.fsPath), version, 'ood-lens-example');
}

export function isExampleWindow(context: vscode.ExtensionContext): boolean {
  const examples = [shipped(context).fsPath, workingCopy(context).fsPath];
  return workspaceFolders().some((folder) => examples.includes(folder.uri.fsPath));
}

/** Opens a copy, so that the user's choices are not written into the installed extension. */
export async function openExample(context: vscode.ExtensionContext): Promise<void> {
  const copy = workingCopy(context);
  await vscode.workspace.fs.copy(shipped(context), copy, { overwrite: false }).then(undefined, (error) => {
    if (!(error instanceof vscode.FileSystemError && error.code === 'FileExists')) throw error;
  });
  await vscode.commands.executeCommand('vscode.openFolder', copy, {
    forceNewWindow: workspaceFolders().length > 0,
  });
}

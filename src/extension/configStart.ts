import * as vscode from 'vscode';
import { looksLikeConfig, mayBeConfig } from '../text/configMarkers';
import type { Server } from './server';

/** Starts the server once a training config is opened or saved, so that it is checked before any run exists. */
export function startForTrainingConfigs(server: Server): vscode.Disposable {
  const look = (document: vscode.TextDocument): void => {
    const { scheme, path } = document.uri;
    if (server.state !== 'idle' || scheme !== 'file' || !mayBeConfig(path)) return;
    if (looksLikeConfig(path, document.getText())) void server.start();
  };
  vscode.workspace.textDocuments.forEach(look);
  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(look),
    vscode.workspace.onDidSaveTextDocument(look),
  );
}

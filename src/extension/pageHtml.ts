import { randomBytes } from 'node:crypto';
import * as vscode from 'vscode';

/** The hash of an empty string: the UI toolkit adds one empty <style>, and nothing else inline is allowed. */
const EMPTY_STYLE = "'sha256-47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU='";

export function pageHtml(webview: vscode.Webview, dist: vscode.Uri, surface: 'side' | 'editor'): string {
  const nonce = randomBytes(16).toString('base64');
  const link = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(dist, name)).toString();
  const policy = `default-src 'none'; style-src ${webview.cspSource} ${EMPTY_STYLE}; script-src 'nonce-${nonce}'`;
  return `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>OOD Lens</title>
    <link rel="stylesheet" href="${link('webview.css')}">
  </head>
  <body>
    <div id="root" data-surface="${surface}"></div>
    <script nonce="${nonce}" src="${link('webview.js')}"></script>
  </body>
</html>`;
}

import { randomBytes } from 'node:crypto';
import * as vscode from 'vscode';
import type { Destination } from '../page/controls';
import { PAGE_COMMANDS, type Answer, type Intent, type PageMessage, type QueryKey } from '../protocol';
import { copyTable, exportAnswer } from './commands/exportReport';
import { reportingErrors } from './dialogs';
import { askWhereToSave, openLog } from './files';
import type { Session } from './session';

type Handlers = { [Each in Intent as Each['kind']]: (intent: Each) => unknown };

/** Fills a webview: answers go down to it, and its intents come up. It returns the way to take it to a view. */
export function openPage(
  session: Session,
  view: vscode.WebviewPanel | vscode.WebviewView,
): (destination: Destination) => void {
  const [{ studyFile }, { webview }] = [session, view];
  let isReady = false;
  let waiting: Destination | undefined;

  const post = (message: PageMessage): unknown => isReady && webview.postMessage(message);
  const onAnswer = (key: QueryKey, answer: Answer): unknown => post({ kind: 'answer', key, answer });
  const postSelection = (by?: object): unknown =>
    post({ kind: 'selection', selection: session.selection, isEcho: by === view });

  function show(destination: Destination | undefined): void {
    waiting = isReady ? undefined : destination;
    if (destination) post({ kind: 'show', destination });
  }

  /** A hidden webview is unloaded, so nothing is computed for it until it says that it is ready again. */
  function setReady(ready: boolean): void {
    isReady = ready;
    session.watch(onAnswer, []);
    postSelection();
    post({ kind: 'server', state: session.state });
    show(waiting);
  }

  const handlers: Handlers = {
    ready: () => setReady(true),
    watch: ({ keys }) => session.watch(onAnswer, keys),
    select: ({ selection }) => session.select(selection, view),
    cancel: () => session.notify('oodLens/cancel', {}),
    show: ({ destination }) => vscode.commands.executeCommand('oodLens.openPanel', destination),
    edit: (request) => studyFile.save(request),
    undo: () => studyFile.undo(),
    'export-answer': (page) => exportAnswer(session, page.view, page.choices),
    'copy-table': (request) => copyTable(session, request),
    'open-file': ({ file, line }) => openLog(file, line),
    'save-image': async ({ name, pngBase64 }) =>
      vscode.workspace.fs.writeFile(await askWhereToSave(name, 'png'), Buffer.from(pngBase64, 'base64')),
    command: ({ command }) =>
      PAGE_COMMANDS.includes(command) && vscode.commands.executeCommand(`oodLens.${command}`),
  };

  const isInEditor = 'onDidChangeViewState' in view;
  const listening = vscode.Disposable.from(
    session.messages.event(post),
    session.selected.event(postSelection),
    webview.onDidReceiveMessage((intent: Intent) =>
      reportingErrors(() => handlers[intent.kind](intent as never)),
    ),
    (isInEditor ? view.onDidChangeViewState : view.onDidChangeVisibility)(
      () => view.visible || setReady(false),
    ),
    { dispose: () => setReady(false) },
  );
  view.onDidDispose(() => listening.dispose());
  const dist = vscode.Uri.joinPath(session.context.extensionUri, 'dist');
  webview.options = { enableScripts: true, localResourceRoots: [dist] };
  webview.html = pageHtml(webview, dist, isInEditor ? 'editor' : 'side');
  void reportingErrors(() => session.start());
  return show;
}

/** The hash of an empty string: the UI toolkit adds one empty <style>, and nothing else inline is allowed. */
const EMPTY_STYLE = "'sha256-47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU='";

function pageHtml(webview: vscode.Webview, dist: vscode.Uri, surface: 'side' | 'editor'): string {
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

/** The language server: it follows logs on this thread and leaves every analysis to the worker. */
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { createConnection, TextDocuments, TextDocumentSyncKind } from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import type { Activity, Answer, News, NotificationsToServer, QueryKey, ServerRequests } from '../protocol';
import { editStudyFile } from '../study/editStudyFile';
import { isStudyFile } from '../text/configMarkers';
import { errorMessage } from '../text/phrases';
import { Analyst } from './analyst';
import { LANGUAGE_CAPABILITIES, serveLanguageFeatures } from './language/languageFeatures';
import { LogSource } from './logSource';

// By default a heap fills with garbage to four times what it holds. That memory is the training job's.
setFlagsFromString('--heap-growing-percent=50');

const connection = createConnection();
const documents = new TextDocuments(TextDocument);

// OOD Lens's own messages, typed by src/protocol.ts.
const send = (news: News): void => void connection.sendNotification(`oodLens/${news.kind}`, news);
const on: <Method extends keyof NotificationsToServer>(
  method: Method,
  handler: (params: NotificationsToServer[Method]) => void,
) => void = connection.onNotification;
const serve: <Method extends keyof ServerRequests>(
  method: Method,
  handler: (params: ServerRequests[Method]['params']) => Promise<ServerRequests[Method]['result']>,
) => void = connection.onRequest;

const onActivity = (activity: Activity | null): void => send({ kind: 'activity', activity });
const logError = (error: unknown): void => connection.console.error(errorMessage(error));

const analyst = new Analyst(join(__dirname, 'worker.js'), onActivity);
const logs = new LogSource({
  openText: (path) => documents.get(URI.file(path).toString())?.getText(),
  onSnapshot: (snapshot) => analyst.update(snapshot),
  onActivity,
});
analyst.onWanted = (wanted) => logs.follower?.want(wanted);
const language = serveLanguageFeatures(connection, documents, analyst);
const forwarded = new Map<QueryKey, () => void>();

function forwardAnswers(keys: readonly QueryKey[]): void {
  for (const [key, stop] of forwarded) if (!keys.includes(key) && forwarded.delete(key)) stop();
  for (const key of keys) {
    const forward = (answer: Answer): void => send({ kind: 'answer', key, answer });
    if (!forwarded.has(key)) forwarded.set(key, analyst.watch(key, forward));
  }
}

connection.onInitialize(() => ({
  capabilities: { textDocumentSync: TextDocumentSyncKind.Incremental, ...LANGUAGE_CAPABILITIES },
}));
connection.onDidChangeWatchedFiles(({ changes }) => {
  for (const { uri } of changes) logs.follower?.hint(URI.parse(uri).fsPath);
});
// Of the open documents, only study files enter a snapshot.
for (const onEvent of [documents.onDidChangeContent, documents.onDidClose])
  onEvent(({ document }) => isStudyFile(URI.parse(document.uri).fsPath) && logs.publish());

on('oodLens/configure', (settings) => {
  language.configure(settings);
  logs.follow(settings).catch(logError);
});
on('oodLens/watch', ({ keys }) => forwardAnswers(keys));
on('oodLens/cancel', () => analyst.cancel());
on('oodLens/refresh', () => {
  analyst.resume();
  logs.follower?.rescan().catch(logError);
});
serve('oodLens/ask', ({ key }) => analyst.ask(key));
serve('oodLens/editStudyFile', async ({ text, edits }) => edits.reduce(editStudyFile, text ?? ''));

documents.listen(connection);
connection.listen();

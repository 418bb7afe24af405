import type { TextDocument } from 'vscode-languageserver-textdocument';
import * as lsp from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import type { Fix, TextEdit } from '../../lint/fixes';
import { ownPlace } from '../../lint/syntax/node';
import type { ServerSettings } from '../../protocol';
import { filesAround } from '../../workspace/configFiles';
import { Disk } from '../../workspace/disk';
import type { Analyst } from '../analyst';
import { hoverAt, lensesOf, LinkedDiagnostics, rangeOf } from './annotations';
import { completionsAt } from './completion';
import { OpenConfigs, type Checked } from './openConfigs';

export const LANGUAGE_CAPABILITIES: lsp.ServerCapabilities = {
  hoverProvider: true,
  codeLensProvider: {},
  codeActionProvider: { codeActionKinds: [lsp.CodeActionKind.QuickFix] },
  completionProvider: {},
};

/** Long enough that a name is not flagged letter by letter. */
const TYPING_PAUSE_MS = 300;

export function serveLanguageFeatures(
  connection: lsp.Connection,
  documents: lsp.TextDocuments<TextDocument>,
  analyst: Analyst,
): { configure(settings: ServerSettings): void } {
  const pending = new Map<string, NodeJS.Timeout>();
  // Nothing else is read until the settings say whether the workspace is trusted.
  let disk = new Disk([]);
  let linked = new LinkedDiagnostics('', disk);
  const files = {
    read: (path: string) =>
      documents.get(URI.file(path).toString())?.getText() ?? filesAround(disk).read(path),
    namesIn: (folder: string) => filesAround(disk).namesIn(folder),
  };
  const configs = new OpenConfigs(analyst, files, (uri) => {
    if (!pending.has(uri)) publish(uri);
    connection.sendRequest(lsp.CodeLensRefreshRequest.type).catch(() => undefined);
  });

  function withConfig<Result>(
    { uri }: lsp.TextDocumentIdentifier,
    answer: (document: TextDocument, checked: Checked) => Result,
  ): Result | null {
    const document = documents.get(uri);
    const checked = document && configs.check(document);
    return checked ? answer(document, checked) : null;
  }

  function publish(uri: string): void {
    clearTimeout(pending.get(uri));
    pending.delete(uri);
    const diagnostics = withConfig({ uri }, (document, checked) =>
      checked.diagnostics.map((diagnostic) => linked.of(document, diagnostic)),
    );
    void connection.sendDiagnostics({ uri, diagnostics: diagnostics ?? [] });
  }

  function publishSoon(changed: string): void {
    for (const uri of [changed, ...configs.forgetComposedWith(changed)]) {
      clearTimeout(pending.get(uri));
      pending.set(uri, setTimeout(publish, TYPING_PAUSE_MS, uri));
    }
  }

  documents.onDidChangeContent(({ document }) => publishSoon(document.uri));
  documents.onDidClose(({ document: { uri } }) => {
    configs.close(uri);
    publishSoon(uri);
  });

  connection.onHover(({ textDocument, position }) =>
    withConfig(textDocument, (document, checked) => hoverAt(document, checked, document.offsetAt(position))),
  );
  connection.onCodeLens(({ textDocument }) => withConfig(textDocument, lensesOf));
  connection.onCodeAction(({ textDocument, range }) =>
    withConfig(textDocument, (document, { diagnostics }) => {
      const [from, to] = [document.offsetAt(range.start), document.offsetAt(range.end)];
      return diagnostics
        .filter(({ span }) => ownPlace(span).start <= to && from <= ownPlace(span).end)
        .flatMap((each) =>
          (each.fixes ?? []).map((fix) => actionOf(document, fix, linked.of(document, each))),
        )
        .filter((action, index, all) => all.findIndex(({ title }) => title === action.title) === index);
    }),
  );
  connection.onCompletion(({ textDocument, position }) =>
    withConfig(textDocument, (document, { config, evidence }) =>
      completionsAt(config.document, document.offsetAt(position), evidence.logged).map(
        ({ value, edit, ...notes }, rank) => {
          // The editor matches what has been typed, opening quote and all, against the filter text.
          const quote = /^["']?/.exec(document.getText(rangeOf(document, edit)))?.[0];
          return {
            ...notes,
            label: String(value),
            kind: lsp.CompletionItemKind.Value,
            filterText: `${quote}${value}${quote}`,
            sortText: String(rank).padStart(4, '0'),
            textEdit: editOf(document, edit),
          };
        },
      ),
    ),
  );

  return {
    configure(settings) {
      disk = new Disk(settings.confineTo);
      linked = new LinkedDiagnostics(settings.docsUri, disk);
      configs.configure(settings.severities);
      for (const { uri } of documents.all()) publish(uri);
    },
  };
}

function editOf(document: TextDocument, edit: TextEdit): lsp.TextEdit {
  return lsp.TextEdit.replace(rangeOf(document, edit), edit.text);
}

function actionOf(
  document: TextDocument,
  { title, edits, command }: Fix,
  diagnostic: lsp.Diagnostic,
): lsp.CodeAction {
  const action = { title, kind: lsp.CodeActionKind.QuickFix, diagnostics: [diagnostic] };
  if (command) return { ...action, command: lsp.Command.create(title, command.id, command.argument) };
  const { uri, version } = document;
  const change = { textDocument: { uri, version }, edits: edits.map((edit) => editOf(document, edit)) };
  return { ...action, edit: { documentChanges: [change] } };
}

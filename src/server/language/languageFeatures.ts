import { basename, dirname } from 'node:path';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import {
  DiagnosticSeverity,
  Range,
  type Connection,
  type ServerCapabilities,
  type TextDocuments,
} from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import type { Finding } from '../../analyses/finding';
import { studyFileDiagnostics } from '../../lint/findingDiagnostics';
import type { Problem } from '../../logs/run';
import type { ServerSettings } from '../../protocol';
import type { Analyst } from '../analyst';

export const LANGUAGE_CAPABILITIES: ServerCapabilities = {};

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
};

export function serveLanguageFeatures(host: {
  connection: Connection;
  documents: TextDocuments<TextDocument>;
  analyst: Analyst;
}): { configure(settings: ServerSettings): void } {
  const { connection, documents, analyst } = host;
  let findings: readonly Finding[] = [];
  let problems: readonly Problem[] = [];

  function publish(document: TextDocument): void {
    const path = URI.parse(document.uri).fsPath;
    if (basename(path) !== 'ood-lens.yaml') return;
    const diagnostics = studyFileDiagnostics(
      document.getText(),
      findings.filter(({ evidence }) => evidence.files.some((file) => file.startsWith(dirname(path)))),
      problems.filter(({ file }) => file === path),
    ).map(({ line, code, severity, message }) => ({
      range: Range.create(line - 1, 0, line - 1, 10_000),
      source: 'OOD Lens',
      code,
      severity: SEVERITIES[severity],
      message,
    }));
    void connection.sendDiagnostics({ uri: document.uri, diagnostics });
  }
  const publishAll = (): void => documents.all().forEach(publish);

  analyst.watchResult('findings', {}, (latest) => {
    findings = latest;
    publishAll();
  });
  analyst.watchResult('problems', {}, ({ rows }) => {
    problems = rows;
    publishAll();
  });
  documents.onDidChangeContent(({ document }) => publish(document));
  documents.onDidClose(({ document }) => connection.sendDiagnostics({ uri: document.uri, diagnostics: [] }));
  return { configure: publishAll };
}

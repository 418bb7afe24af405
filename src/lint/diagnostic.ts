import type { Destination, Finding } from '../analyses/finding';
import { editsFor, type Change, type TextEdit } from './syntax/edits';
import type { ConfigDocument, Span } from './syntax/node';

export interface Fix {
  title: string;
  edits: TextEdit[];
}

export interface Diagnostic {
  code: string;
  severity: Finding['severity'];
  message: string;
  span: Span;
  /** The page of the manual that has the code as a heading, if it is not docs/diagnostics.md. */
  page?: string;
  /** More evidence, for a hover. */
  details?: string[];
  /** The logs behind it. */
  related?: { file: string; message: string }[];
  destination?: Destination;
  /** The likeliest first. */
  fixes?: Fix[];
}

/** None when the changes have no safe place in the text. */
export function fixBy(
  document: ConfigDocument,
  title: string,
  changes: readonly Change[] | undefined,
): Fix[] {
  const edits = changes && editsFor(document, changes);
  return edits?.length ? [{ title, edits }] : [];
}

export function fromFinding(finding: Finding, span: Span): Diagnostic {
  const { code, severity, message, nextStep, provisional, evidence } = finding;
  return {
    code,
    severity,
    span,
    message: [
      message,
      nextStep,
      ...(provisional ? ['A run is still growing, so this may change.'] : []),
    ].join(' '),
    related: evidence.files.map((file) => ({ file, message: 'A log behind this finding.' })),
    destination: evidence.destination,
  };
}

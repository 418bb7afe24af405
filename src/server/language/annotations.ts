import { TextDocument } from 'vscode-languageserver-textdocument';
import * as lsp from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import { bucketsOf } from '../../buckets';
import type { LoggedKey } from '../../evidence/evidence';
import { contextOf } from '../../lint/context';
import type { Diagnostic } from '../../lint/diagnostic';
import { claimSpans, keyNamesIn } from '../../lint/rules/studyFile';
import { ownPlace, spanOf, type Span } from '../../lint/syntax/node';
import { isStudyFile } from '../../text/configMarkers';
import { count } from '../../text/phrases';
import { lineOfText } from '../../workspace/configFiles';
import { Disk } from '../../workspace/disk';
import type { Checked } from './openConfigs';

const MOST_KEYS_SHOWN = 5;
const { Error: error, Warning: warning, Information: info } = lsp.DiagnosticSeverity;

/** The roles that are worth naming come first. */
export const ROLES: Record<LoggedKey['role'], string> = {
  'in-domain': 'in-domain',
  undecided: 'a test set',
  ood: 'OOD',
  measure: 'a measure',
  train: 'a training score',
  baseline: 'a baseline',
  ignored: 'not used',
};

export function roleOf({ role, direction }: LoggedKey): string {
  return role === 'ignored' || role === 'measure' ? ROLES[role] : `${ROLES[role]}, ${direction} is better`;
}

export function rangeOf(document: TextDocument, { start, end }: Span): lsp.Range {
  return { start: document.positionAt(start), end: document.positionAt(end) };
}

/**
 * The editor's plain-text hovers break lines in the middle of words, so this is Markdown. Every mark is escaped,
 * so that text from a log can't become a link or an image.
 */
export function asText(paragraphs: readonly string[]): lsp.MarkupContent {
  const escaped = paragraphs.map((text) => text.replace(/[!-/:-@[-`{-~]/g, '\\$&').replaceAll('\n', '  \n'));
  return { kind: lsp.MarkupKind.Markdown, value: escaped.join('\n\n') };
}

/** What the logs know of each name in the file. */
function notesOn({ config, evidence }: Checked): { span: Span; details: string[] }[] {
  const { document, pickers, sets, logged, conclusions } = contextOf(config, evidence);
  const describe = (key: LoggedKey): string => `${key.key}: ${roleOf(key)}. ${key.reason}\n${key.values}`;
  if (isStudyFile(document.path)) {
    const names = keyNamesIn(document, logged).map(({ node: { span }, keys }) => {
      const more =
        keys.length > MOST_KEYS_SHOWN ? [`And ${count(keys.length - MOST_KEYS_SHOWN, 'more key')}.`] : [];
      return { span, details: [...keys.slice(0, MOST_KEYS_SHOWN).map(describe), ...more] };
    });
    const claims = conclusions.claims.flatMap(({ claim, summary }) =>
      claimSpans(document, claim).map((span) => ({ span, details: [summary] })),
    );
    return [...names, ...claims];
  }
  const picked = pickers.map(({ node, key }) => ({ span: spanOf(node), key }));
  return [...picked, ...sets].map(({ span, key }) => {
    const carryOver = conclusions.carryOver.flatMap((each) => (each.key === key?.key ? each.sentence : []));
    return { span, details: key ? [describe(key), ...carryOver, `From ${logged.description}.`] : [] };
  });
}

/** The evidence at a place. The editor shows the diagnostics' own messages beside it. */
export function hoverAt(document: TextDocument, checked: Checked, offset: number): lsp.Hover | null {
  const notes = [...checked.diagnostics, ...(checked.config.document.fault ? [] : notesOn(checked))].filter(
    ({ span, details }) => !span.source && span.start <= offset && offset <= span.end && details?.length,
  );
  const all = [...new Set(notes.flatMap(({ details = [] }) => details))];
  const paragraphs = all.filter((each) => !all.some((other) => other !== each && other.includes(each)));
  return notes.length > 0 ? { range: rangeOf(document, notes[0].span), contents: asText(paragraphs) } : null;
}

/** A way into the panel for each diagnostic that rests on logs. No title holds a log's text, which could name icons. */
export function lensesOf(document: TextDocument, { diagnostics }: Checked): lsp.CodeLens[] {
  return diagnostics.flatMap(({ span, code, destination }) => {
    const command = lsp.Command.create(`OOD Lens: evidence for ${code}`, 'oodLens.openPanel', destination);
    return destination ? { range: rangeOf(document, ownPlace(span)), command } : [];
  });
}

const locationOf = (path: string, range: lsp.Range): lsp.Location => ({
  uri: URI.file(path).toString(),
  range,
});

/** Writes diagnostics for the editor, with links that open at the right line of the manual and of each log. */
export class LinkedDiagnostics {
  /** A text that has been found in a file stays where it is, since logs only grow. */
  private readonly lines = new Map<string, ReturnType<typeof lineOfText>>();

  constructor(
    private readonly docsUri: string,
    private readonly disk: Disk,
  ) {}

  /** A value that another file sets is marked where that file is brought in, with a link to its line. */
  of(document: TextDocument, { span, code, severity, message, related = [] }: Diagnostic): lsp.Diagnostic {
    const { source } = span;
    const setAt = source && {
      location: locationOf(source.path, rangeOf(TextDocument.create('', '', 0, source.text), span)),
      message: 'It is set here.',
    };
    return {
      range: rangeOf(document, ownPlace(span)),
      source: 'OOD Lens',
      code,
      codeDescription: this.manualOn(code, isStudyFile(document.uri)),
      severity: { error, warning, info }[severity],
      message,
      relatedInformation: [...(setAt ? [setAt] : []), ...this.logs(related)],
    };
  }

  /** The editor takes a fragment for a line's number, and knows nothing of headings. */
  private manualOn(code: string, isFinding: boolean): lsp.CodeDescription | undefined {
    for (const page of isFinding ? ['findings', 'diagnostics'] : ['diagnostics', 'findings']) {
      const uri = `${this.docsUri}/${page}.md`;
      const place = this.lineOf(new Disk(), URI.parse(uri).fsPath, `# ${code}\n`);
      if (place?.isFound) return { href: `${uri}#L${place.line + 1}` };
    }
    return undefined;
  }

  /** One location for each line, where its key is first logged. The editor can't open a binary log. */
  private logs(related: NonNullable<Diagnostic['related']>): lsp.DiagnosticRelatedInformation[] {
    const links = related.flatMap(({ files, key = '', message }) => {
      const places = files.flatMap((file) => {
        const place = this.lineOf(this.disk, file, key);
        return place ? { file, message, ...place } : [];
      });
      return places.find(({ isFound }) => isFound) ?? places.slice(0, 1);
    });
    return [...bucketsOf(links, ({ file, line }) => `${line} ${file}`).values()].map((same) => ({
      location: locationOf(same[0].file, lsp.Range.create(same[0].line, 0, same[0].line, 0)),
      message: [...new Set(same.map(({ message }) => message))].join(' '),
    }));
  }

  private lineOf(disk: Disk, file: string, text: string): ReturnType<typeof lineOfText> {
    const id = JSON.stringify([file, text]);
    if (!this.lines.has(id)) this.lines.set(id, lineOfText(disk, file, text));
    return this.lines.get(id);
  }
}

import type { Diagnostic, Fix } from './diagnostic';
import { lineBreakOf } from './syntax/edits';
import { lineEnd, lineStart, type ConfigDocument } from './syntax/node';

const DIRECTIVE = /(?:#|\/\/)[ \t]*ood-lens:[ \t]*ignore(-file)?(?![\w-])((?:[ \t,]+[a-z]+(?:-[a-z]+)*)*)/g;

/** Whether a comment on the diagnostic's line, among the comments just above it, or for the whole file silences it. */
export function silencerOf({ text }: ConfigDocument): (diagnostic: Diagnostic) => boolean {
  const directives = [...text.matchAll(DIRECTIVE)].map(({ 1: isForFile, 2: listed, index }) => {
    let line = lineStart(text, index);
    while (line < text.length && /^\s*(#|\/\/)/.test(text.slice(line, lineEnd(text, line))))
      line = text.indexOf('\n', line) + 1 || text.length;
    return { isForFile, line, codes: listed.split(/[ \t,]+/).filter(Boolean) };
  });
  return ({ code, span }) =>
    directives.some(
      ({ isForFile, line, codes }) =>
        (codes.length === 0 || codes.includes(code)) && (isForFile || line === lineStart(text, span.start)),
    );
}

/** None in plain JSON, which has no comments, or within a value that spans lines. */
export function silencingFix({ text, path, language }: ConfigDocument, { code, span }: Diagnostic): Fix[] {
  const start = lineStart(text, span.start);
  const lead = text.slice(start, span.start);
  const followsBlockMark = /[|>][-+\d]*\s*$/.test(text.slice(lineStart(text, Math.max(0, start - 1)), start));
  if (/\.json$/i.test(path) || followsBlockMark) return [];
  const comment = `${/^[ \t]*/.exec(lead)?.[0]}${language === 'json' ? '//' : '#'} ood-lens: ignore ${code}`;
  return [
    { title: `Ignore ${code} here`, edits: [{ start, end: start, text: comment + lineBreakOf(text) }] },
  ];
}

import { meantName } from '../study/nearestNames';
import { isStudyFile } from '../text/configMarkers';
import { CODES, type Diagnostic } from './diagnostic';
import { lineBreakOf, type Fix } from './fixes';
import { allNodes, at, childrenOf, lineEnd, lineStart, ownPlace } from './syntax/node';
import type { ConfigDocument, Span } from './syntax/node';
import { parseConfig } from './syntax/parseConfig';

const DIRECTIVE = /(?:#|\/\/)[ \t]*ood-lens:[ \t]*ignore(?<forFile>-file)?(?![\w-])([^\n]*)/g;
const WORD = /[ \t,:=[]*([a-z][\w-]*)/giy;

type SourceFile = Pick<ConfigDocument, 'path' | 'text'>;
type Written = { code: string; span: Span };

/** The codes come first, and any other text is a reason. A misspelt code is told from a reason by its form. */
function codesIn({ 0: comment, 2: rest, index: start }: RegExpExecArray): Written[] {
  const offset = start + comment.length - rest.length;
  const codes: Written[] = [];
  for (const { 0: whole, 1: code, index } of rest.matchAll(WORD)) {
    const end = index + whole.length;
    const isListed = codes.length === 0 || whole.includes(',');
    const isLone = codes.length === 0 && rest.slice(end).trim() === '' && !whole.includes(':');
    if (!CODES.includes(code) && !(isListed && /[-_]/.test(code)) && !isLone) break;
    codes.push({ code, span: { start: offset + end - code.length, end: offset + end } });
  }
  return codes;
}

/** The comment's line, or the next that is no comment, with the whole of each setting that starts on it. */
function coveredBy(index: number, { path, text }: SourceFile): Span {
  let start = lineStart(text, index);
  while (start < text.length && /^\s*(#|\/\/|$)/.test(text.slice(start, lineEnd(text, start))))
    start = text.indexOf('\n', start) + 1 || text.length;
  const end = lineEnd(text, start);
  const { root, trainings = root } = parseConfig(path, text);
  const settings = allNodes(trainings).flatMap(({ key, call, span, items = [] }) => [
    ...(key || call ? [{ start: (key?.span ?? span).start, end: span.end }] : []),
    ...items.map((item) => item.span),
  ]);
  const started = settings.filter((setting) => start <= setting.start && setting.start <= end);
  return { start, end: started.reduce((last, setting) => Math.max(last, setting.end - 1), end) };
}

function silences(file: SourceFile, code: string, offset: number): boolean {
  return [...file.text.matchAll(DIRECTIVE)].some((directive) => {
    const codes = codesIn(directive);
    if (codes.length > 0 && !codes.some((each) => each.code === code)) return false;
    const covered = directive.groups?.forFile ? undefined : coveredBy(directive.index, file);
    return !covered || (covered.start <= offset && offset <= covered.end);
  });
}

/** A value from another file can be silenced there, or where it is brought in. */
export function isSilenced(document: ConfigDocument, { code, span }: Diagnostic): boolean {
  const { source, start } = span;
  return silences(document, code, ownPlace(span).start) || (!!source && silences(source, code, start));
}

/** In comments, and among the `diagnostics` of a study file. */
export function unknownCodes({ path, text, root, fault }: ConfigDocument): Diagnostic[] {
  const saved = childrenOf(isStudyFile(path) && !fault ? at(root, 'diagnostics') : undefined);
  const written = [
    ...saved.flatMap(({ key }) => (key ? { code: key.name, span: key.span } : [])),
    ...[...text.matchAll(DIRECTIVE)].flatMap(codesIn),
  ];
  return written
    .filter(({ code }) => !CODES.includes(code))
    .map(({ code, span }) => {
      const meant = meantName(code, CODES);
      const advice = meant ? `The nearest is ${meant}.` : `The codes are: ${CODES.join(', ')}.`;
      const message = `No diagnostic has the code ${code}, so this has no effect. ${advice}`;
      const fixes = meant ? [{ title: `Change to ${meant}`, edits: [{ ...span, text: meant }] }] : [];
      return { code: 'unknown-code', severity: 'warning', span, message, fixes };
    });
}

/** No comment goes into plain JSON, which has none, or within a value that spans lines. */
export function silencingFixes({ text, path, language }: ConfigDocument, { code, span }: Diagnostic): Fix[] {
  if (code === 'study-file' || code === 'unknown-code') return [];
  const place = ownPlace(span).start;
  const start = lineStart(text, place);
  const lineAbove = text.slice(lineStart(text, Math.max(0, start - 1)), start);
  // Hydra reads `# @package` only at the very top.
  const hasNoPlace =
    /\.json$/i.test(path) || /([|>][-+\d]*|\\)\s*$/.test(lineAbove) || text.startsWith('#', start);
  const indent = /^[ \t]*/.exec(text.slice(start, place))?.[0];
  const comment = `${indent}${language === 'json' ? '//' : '#'} ood-lens: ignore ${code}${lineBreakOf(text)}`;
  const here = { title: `Ignore ${code} here`, edits: [{ start, end: start, text: comment }] };
  const command = { id: 'oodLens.silence', argument: { code, config: path } };
  return [...(hasNoPlace ? [] : [here]), { title: `Ignore ${code} in this workspace`, edits: [], command }];
}

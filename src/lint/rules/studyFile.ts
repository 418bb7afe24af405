import type { LoggedKey, LoggedRuns, RunEvidence } from '../../evidence/evidence';
import type { Problem } from '../../logs/run';
import { escapeGlob, selectKeys } from '../../study/glob';
import type { SavedClaim } from '../../study/study';
import type { Diagnostic } from '../diagnostic';
import { replaceValue } from '../fixes';
import { allPaths, at, childAt, childrenOf, lineEnd, spanOf, textOf } from '../syntax/node';
import type { ConfigDocument, ConfigNode, Path, Span } from '../syntax/node';

/** `faults` are those that the text shows by itself. */
export function studyFileDiagnostics(
  document: ConfigDocument,
  faults: readonly Problem[],
  { logged, conclusions }: RunEvidence,
): Diagnostic[] {
  const errors = faults.flatMap((fault) => placed(document, fault, 'error'));
  // The rest of a half-typed file may mean something that the user never meant.
  if (document.fault) return errors;
  const [{ root }, names] = [document, keyNamesIn(document, logged)];
  const closest = at(root, 'ood') ?? at(root, 'ignore') ?? at(root, 'in-domain') ?? childrenOf(root).at(0);
  const remarks = conclusions.remarks.flatMap((remark) => {
    if (remark.claim) return claimSpans(document, remark.claim).map((span) => ({ ...remark, span }));
    // It stands on the name that brings in its first keys, or else on the setting that comes closest to them.
    const naming = (wanted: string) => names.find(({ keys }) => keys.some(({ key }) => key === wanted))?.node;
    const picker = remark.code.startsWith('selection') ? at(root, 'selection.picked-by') : undefined;
    const node = picker ?? naming(remark.keys[0]) ?? naming(remark.keys[1]);
    return { ...remark, span: node ? spanOf(node) : (closest?.key?.span ?? { start: 0, end: 0 }) };
  });
  const warnings = (logged.unmatched ?? []).flatMap((problem) => placed(document, problem, 'warning'));
  return [...errors, ...warnings, ...remarks];
}

export function spanOfLine(text: string, line = 1): Span {
  const from = line > 1 ? text.split('\n', line - 1).join('\n').length + 1 : 0;
  const own = text.slice(from, lineEnd(text, from));
  const start = Math.min(from + own.length - own.trimStart().length, text.length);
  return { start, end: start + own.trim().length };
}

/** An error marks its line. A warning comes with evidence that may be a few keystrokes old, so its name must still be there. */
function placed(document: ConfigDocument, problem: Problem, severity: 'error' | 'warning'): Diagnostic[] {
  const { path = [], name, meant, isOfKey } = problem.misnomer ?? {};
  const node = path.reduce(childAt, document.fault ? undefined : document.root);
  const isValue = String(node?.value) === name;
  const written = isValue ? node?.span : node?.key?.name === name ? node?.key?.span : undefined;
  const span =
    severity === 'warning' && name !== undefined ? written : spanOfLine(document.text, problem.line);
  const isTaken = !isValue && node?.key?.owner.entries?.has(meant ?? '');
  const text = meant && (severity === 'error' || path.includes('metric') ? meant : escapeGlob(meant));
  const edits = text && written && !isTaken ? [replaceValue(document, written, text)] : [];
  const fixes = edits.length > 0 ? [{ title: `Change to ${meant}`, edits }] : [];
  const message = problem.message.replace(/^Line \d+: /, '');
  return span ? [{ code: isOfKey ? 'unknown-metric' : 'study-file', severity, span, message, fixes }] : [];
}

/** A place in the file, whatever its positions in lists, as `claims.on`. */
export const settingAt = (path: Path): string => path.filter((step) => typeof step === 'string').join('.');

export const NAMES_KEYS = /^(runs\.)?(in-domain|ood|ignore)$|^claims\.on$|^selection\.picked-by$/;

/** A value that names keys or sets, with the logged keys that it stands for. */
type KeyName = { node: ConfigNode; keys: LoggedKey[] };

export function keyNamesIn({ root }: ConfigDocument, { keys }: LoggedRuns): KeyName[] {
  return allPaths(root)
    .filter(({ node, path }) => textOf(node) && NAMES_KEYS.test(settingAt(path)))
    .map(({ node }) => ({ node, keys: selectKeys(String(node.value), keys).items }));
}

/** Where a claim is written. */
export function claimSpans({ root }: ConfigDocument, claim: SavedClaim): Span[] {
  const fields = ['better', 'than', 'on'] as const;
  return childrenOf(at(root, 'claims'))
    .filter((node) => fields.every((name) => claim[name] === textOf(at(node, name))))
    .map((node) => ({ ...node.span, end: Math.max(...fields.map((name) => at(node, name)?.span.end ?? 0)) }));
}

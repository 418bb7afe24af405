import type { LoggedKey, LoggedRuns } from '../analyses/configEvidence/evidence';
import { escapeGlob } from '../study/glob';
import { isStudyFile } from '../text/configMarkers';
import { readConfig, type Config } from './config';
import { roleOf, valuesOf } from './keyFacts';
import { keyNamesIn } from './studyFileNames';
import { replaceValue, type TextEdit } from './syntax/edits';
import { lineEnd, lineStart, type ConfigDocument, type Span } from './syntax/node';

export interface Completion {
  label: string;
  detail: string;
  documentation: string;
  edit: TextEdit;
}

/** The roles that are worth naming come first. */
const ORDER: readonly LoggedKey['role'][] = [
  'in-domain',
  'undecided',
  'ood',
  'measure',
  'train',
  'baseline',
  'ignored',
];
const VALUE_SO_FAR = /(?:[:=,[]|^\s*-)[ \t]*(["']?)([^\s"':=,[\]{}#]*)$/;
const PLACEHOLDER = '"?"';

/** The value that is being typed, which may be empty or lack its closing quote. */
function valueAround(text: string, offset: number): Span | null {
  const match = VALUE_SO_FAR.exec(text.slice(Math.max(lineStart(text, offset), offset - 500), offset));
  if (!match) return null;
  const [, quote, typed] = match;
  const rest = text.slice(offset, lineEnd(text, offset));
  const closing = quote ? rest.indexOf(quote) + 1 : 0;
  return {
    start: offset - typed.length - quote.length,
    end: offset + (closing || rest.search(/[\s"',\]}]|$/)),
  };
}

/** The config with a sound value in place of the one that is being typed, so that it parses. */
function mendedAt(
  path: string,
  text: string,
  offset: number,
): { config: Config; span: Span; at: number } | null {
  const span = valueAround(text, offset);
  if (!span) return null;
  const before = text.slice(0, span.start).replace(/[:-]$/, '$& ');
  const config = readConfig(path, before + PLACEHOLDER + text.slice(span.end));
  return config && { config, span, at: before.length };
}

/** Logged keys, spelled as the setting at `offset` takes them. */
export function completionsAt(
  { path, text }: ConfigDocument,
  offset: number,
  logged: LoggedRuns,
): Completion[] {
  const mended = mendedAt(path, text, offset);
  if (!mended) return [];
  const { config, span, at } = mended;
  const { document } = config;
  const isKeyName = isStudyFile(path) && keyNamesIn(document.root).some((node) => node.span.start === at);
  const pick = config.picks.find(({ node, name }) => node.span.start === at && name === '?');
  const spell = isKeyName ? escapeGlob : pick?.naming.settingFor;
  if (!spell) return [];
  const completions = logged.keys
    .toSorted((a, b) => ORDER.indexOf(a.role) - ORDER.indexOf(b.role))
    .flatMap((key): Completion[] => {
      const label = spell(key.key);
      if (label === null) return [];
      const edit = replaceValue({ ...document, text }, span, label);
      return [{ label, detail: roleOf(key), documentation: `${key.reason}\n${valuesOf(key)}`, edit }];
    });
  return [...new Map(completions.map((completion) => [completion.label, completion])).values()];
}

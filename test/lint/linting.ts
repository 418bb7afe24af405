import { basename, dirname } from 'node:path';
import { expect } from 'vitest';
import { UNWATCHED } from '../../src/analyses/analysis';
import { conclusionsFor } from '../../src/evidence/conclusions';
import { loggedRuns } from '../../src/evidence/loggedRuns';
import { readConfig } from '../../src/lint/config';
import { diagnose } from '../../src/lint/diagnose';
import { applyEdits } from '../../src/lint/fixes';
import type { Run } from '../../src/logs/run';
import { simulate } from '../analyses/simulated';
import { makeRun, makeStudy, STUDY_FILE } from '../support/runs';

export interface Setting {
  path?: string;
  runs?: Run[];
  /** The text of the study file above the config. */
  yaml?: string;
  now?: number;
  severities?: Record<string, string>;
  /** Other files, by their absolute paths. */
  files?: Record<string, string>;
}

export function filesOf(files: Record<string, string>) {
  return {
    read: (path) => files[path],
    namesIn: (folder) =>
      Object.keys(files)
        .filter((path) => dirname(path) === folder)
        .map((path) => basename(path)),
  };
}

/** The config is `/logs/train.yaml`, so `output_dir: a` leads to the run `a`. */
export function lint(
  text: string,
  { path = '/logs/train.yaml', runs = [], yaml, now, severities, files = {} }: Setting = {},
) {
  const config = readConfig(path, text, filesOf(files));
  if (!config) return null;
  const study = makeStudy(runs, { yaml: path === STUDY_FILE ? text : yaml, now });
  const evidence = {
    logged: loggedRuns(study, config.link),
    conclusions: conclusionsFor(study, config.link, UNWATCHED),
  };
  return { config, evidence, diagnostics: diagnose(config, evidence, severities) };
}

export function diagnostics(text: string, setting?: Setting) {
  return lint(text, setting)?.diagnostics ?? [];
}

/** Each diagnostic as its code and the text that it underlines. */
export function marks(text: string, setting?: Setting) {
  return diagnostics(text, setting).map(
    ({ code, span }) => `${code}: ${(span.source?.text ?? text).slice(span.start, span.end)}`,
  );
}

export const applied = applyEdits;

/** The text after the first fix for a code. Every fix on offer must leave a sound file without that diagnostic. */
export function fixed(text: string, code: string, setting?: Setting) {
  const before = diagnostics(text, setting).filter((each) => each.code === code);
  const fixes = before[0].fixes!.filter(({ command }) => !command);
  for (const { title, edits } of fixes) {
    const after = lint(applied(text, edits), setting)!;
    expect(after.config.document.fault).toBeUndefined();
    // A comment silences one place.
    const left = title.startsWith('Ignore') ? before.length - 1 : 0;
    expect(after.diagnostics.filter((each) => each.code === code)).toHaveLength(left);
  }
  return applied(text, fixes[0].edits);
}

/** A run that logs these keys at ten steps. */
export function runWith(id: string, keys: string[], options?: Parameters<typeof makeRun>[2]) {
  const column = (offset) =>
    Array.from({ length: 10 }, (_, step) => 0.5 + 0.01 * ((step * (offset + 3)) % 11));
  return makeRun(id, Object.fromEntries(keys.map((key, offset) => [key, column(offset)])), options);
}

/** A simulated Trainer run. The true partial correlation of its two OOD sets is 0.9 × `loading`. */
export function trainerRun(id: string, loading: number) {
  const { val_acc, a_acc, b_acc } = simulate(id, { a: 0.9, b: loading });
  return makeRun(id, { eval_mnli_accuracy: val_acc, eval_hans_accuracy: a_acc, eval_anli_accuracy: b_acc });
}

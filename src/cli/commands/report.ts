import { mkdir, readFile, realpath, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { UNWATCHED } from '../../analyses/analysis';
import { Refusal } from '../../refusal';
import { ANALYSES } from '../../analyses/registry';
import type { Report } from '../../page/report';
import { buildReport, type ReportChoices } from '../../report/buildReport';
import { reportFiles, whyNotReplace } from '../../report/reportFiles';
import { experimentNamed } from '../../study/experiments';
import type { Study } from '../../study/study';
import { count, errorMessage } from '../../text/phrases';
import { collect, type Command, flag, SETTING_FLAGS, STUDY_FLAGS } from '../flags';
import { withStudy } from '../loadStudy';
import { type Output, printJson, printLines } from '../output';

const SECTIONS = [...new Set(ANALYSES.map(({ id, command }) => command?.name ?? id))].join(', ');

/** A section goes by its command's name or by its view's. */
function sectionsNamed(name: string): string[] {
  const named = ANALYSES.filter(({ id, command }) => name === id || name === command?.name);
  if (named.length === 0) throw new Refusal(`--only "${name}" is none of ${SECTIONS}.`);
  return named.map(({ id }) => id);
}

export const REPORT: Command<ReportChoices & { out: string }> = {
  name: 'report',
  description: 'write the answers, their evidence and the methods as HTML, Markdown, LaTeX or CSV',
  flags: [
    flag(
      '--out <file>',
      'the file to write: .html, .md, .tex, .csv, or .svg for the first figure',
    ).makeOptionMandatory(),
    flag('--only <section>', `one of ${SECTIONS}; repeat it for more`, collect),
    flag('--all', 'add the details: every table and note'),
    ...STUDY_FLAGS,
    ...SETTING_FLAGS.correlation,
    flag('--compare-by <hparam>', 'compare models by "group", "size" or a hyperparameter'),
    flag('--json', 'print the names of the files written as one JSON document'),
  ],
  run(paths, flags, output) {
    const choices = { ...flags, only: flags.only?.flatMap(sectionsNamed) };
    return withStudy(paths, flags, output, (whole) => {
      const study = experimentNamed(whole, flags.experiment);
      return writeReport(() => buildReport(study, output.task ?? UNWATCHED, choices), flags, whole, output);
    });
  },
};

/** Writes nothing unless every file of the report may be written. */
export async function writeReport(
  build: () => Report,
  { out, json }: { out: string; json?: boolean },
  study: Study,
  output: Output,
): Promise<void> {
  const files = reportFiles(basename(out), build).map(({ path, text }) => ({
    path: join(dirname(out), path),
    text,
  }));
  try {
    for (const { path } of files) await checkReplaceable(path, study);
    for (const { path, text } of files) {
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, text);
    }
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal(`Can't write ${out}: ${errorMessage(error)}`);
  }
  if (json) return printJson(output, { files: files.map(({ path }) => path) });
  const figures =
    files.length > 1 ? `, and ${count(files.length - 1, 'figure')} in ${dirname(files[1].path)}` : '';
  printLines(output, [`Wrote ${out}${figures}.`]);
}

async function checkReplaceable(path: string, { runs, problems }: Study): Promise<void> {
  const target = await realpath(path).catch(() => null);
  if (target === null) return;
  // An empty log has no run, but it has a problem.
  const logs = new Set([...runs.flatMap(({ log }) => log.files), ...problems.map((problem) => problem.file)]);
  const places = await Promise.all([...logs].map((log) => realpath(log).catch(() => log)));
  const refusal = whyNotReplace(path, await readFile(target, 'utf8'), places.includes(target));
  if (refusal) throw new Refusal(refusal);
}

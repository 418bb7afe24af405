import { mkdir, open, realpath, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Command } from 'commander';
import { compareModels } from '../../analyses/comparison/compareModels';
import { UNWATCHED } from '../../analyses/task';
import { buildReport } from '../../report/buildReport';
import { HEAD_LENGTH, whyNotReplace } from '../../report/replacing';
import { NAMING_RULE, rendererFor } from '../../report/reportFiles';
import type { Study } from '../../study/study';
import { count, errorMessage } from '../../text/phrases';
import { addAnalysisFlags, addSetFlags, loadStudy, type StudyFlags } from '../loadStudy';
import { printJson, printLines, UsageError, type Output } from '../output';

interface ReportFlags extends StudyFlags {
  out: string;
  compareBy?: string;
  json?: boolean;
}

export function registerReport(program: Command, output: Output): void {
  const command = program
    .command('report')
    .description('write the answers, their evidence and the methods as HTML, Markdown, LaTeX or CSV')
    .argument('<path...>', 'log files or folders')
    .requiredOption('--out <file>', 'the file to write: .html, .md, .tex or .csv');
  addAnalysisFlags(addSetFlags(command))
    .option('--json', 'print the names of the files written as one JSON document')
    .action((paths: string[], flags: ReportFlags) => report(paths, flags, output));
}

async function report(paths: string[], flags: ReportFlags, output: Output): Promise<void> {
  const { out, compareBy } = flags;
  const render = rendererFor(out);
  if (!render) throw new UsageError(`--out "${out}": ${NAMING_RULE}`);
  const study = await loadStudy(paths, flags, output);
  if (compareBy !== undefined) {
    const { pairs, summary } = compareModels(study, compareBy, UNWATCHED);
    if (pairs.length === 0) throw new UsageError(summary);
  }
  const files = render(buildReport(study, UNWATCHED, compareBy), basename(out)).map(({ path, text }) => {
    return { path: join(dirname(out), path), text };
  });
  for (const { path } of files) await onDisk(path, () => checkReplaceable(path, study));
  for (const { path, text } of files) {
    await onDisk(path, () => mkdir(dirname(path), { recursive: true }).then(() => writeFile(path, text)));
  }
  if (flags.json) return printJson(output, { files: files.map(({ path }) => path) });
  const figures =
    files.length > 1 ? `, and ${count(files.length - 1, 'figure')} in ${dirname(files[1].path)}` : '';
  printLines(output, [`Wrote ${out}${figures}.`]);
}

async function onDisk(path: string, action: () => Promise<void>): Promise<void> {
  await action().catch((error: unknown) => {
    throw error instanceof UsageError ? error : new UsageError(`Can't write ${path}: ${errorMessage(error)}`);
  });
}

async function checkReplaceable(path: string, { runs, problems }: Study): Promise<void> {
  const target = await realpath(path).catch(() => null);
  if (target === null) return;
  const file = await open(target);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(HEAD_LENGTH)).finally(() => file.close());
  // An empty log has no run, but it has a problem.
  const logs = new Set([...runs.flatMap(({ run }) => run.files), ...problems.map((problem) => problem.file)]);
  const places = await Promise.all([...logs].map((log) => realpath(log).catch(() => log)));
  const refusal = whyNotReplace(path, buffer.toString('utf8', 0, bytesRead), places.includes(target));
  if (refusal) throw new UsageError(refusal);
}

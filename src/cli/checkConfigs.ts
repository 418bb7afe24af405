import { UNWATCHED } from '../analyses/analysis';
import type { Finding } from '../analyses/finding';
import { parentOf } from '../logs/paths';
import { Refusal } from '../refusal';
import { bucketsOf } from '../buckets';
import { conclusionsFor } from '../evidence/conclusions';
import { loggedRuns } from '../evidence/loggedRuns';
import { readConfig, type Config } from '../lint/config';
import { diagnose } from '../lint/diagnose';
import { lineAndColumn, type Span } from '../lint/syntax/node';
import type { Problem } from '../logs/run';
import { sidecarPlace } from '../logs/sidecars/sidecarNames';
import type { Study } from '../study/study';
import type { Statement } from '../reading/reading';
import { StudyBuilder } from '../study/studyBuilder';
import { isStudyFile } from '../text/configMarkers';
import { printable } from '../text/printable';
import { filesAround, findOutputFolder, readConfigFiles, studyFileAbove } from '../workspace/configFiles';
import { absolutePath, Disk, statOf } from '../workspace/disk';
import { withLogs } from '../workspace/readLogs';
import type { Output } from './output';

/** Lines and columns count from 1. */
interface Place {
  file: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

export interface CheckedDiagnostic extends Place {
  code: string;
  severity: Finding['severity'];
  message: string;
  fixes: { title: string; edits: (Place & { text: string })[] }[];
}

/** The editor's diagnostics for the configs under some paths. Problems in reading go to standard error. */
export async function checkConfigs(
  paths: readonly string[],
  output: Output,
  stated?: readonly Statement[],
): Promise<{ diagnostics: CheckedDiagnostic[]; configs: number; runs: number }> {
  const missing = paths.find((path) => !statOf(path));
  if (missing !== undefined) throw new Refusal(`There is no file or folder ${missing}.`);
  const { files, problems, tooLong } = await readConfigFiles(paths);
  const around = filesAround(new Disk());
  const configs = files.flatMap(({ path, text }) => readConfig(path, text, around) ?? []);
  const named = new Set(files.filter(({ isNamed }) => isNamed).map(({ path }) => path));
  const namedConfigs = configs.filter(({ document }) => named.has(document.path));
  // Settings of other tools, such as a hook passes among changed files, are neither configs nor logs.
  const logPaths = paths
    .map(absolutePath)
    .filter((path) => !named.has(path) && !tooLong.includes(path) && !/\.(ya?ml|toml|py)$/i.test(path));
  const above = await Promise.all(namedConfigs.map(({ document }) => studyFileAbove(document.path)));
  const { logs, study, found } = await withLogs(
    [...new Set([...logPaths, ...namedConfigs.flatMap(logFoldersOf)])],
    (logs) => {
      const studyFiles = new Map([...above.flat(), ...logs.studyFiles].map((file) => [file.path, file]));
      const study = new StudyBuilder().build(logs.logs, [...studyFiles.values()], Date.now());
      return { logs, study, found: configs.flatMap((config) => check(config, study)) };
    },
    undefined,
    stated,
  );

  const unparsed = configs.flatMap(syntaxProblem);
  const message = 'This config is over 1 MiB, so it was not checked.';
  const refused = tooLong.map((file) => ({ file, message }));
  if (refused.length > 0) output.exitCode = 2;
  for (const problem of [...problems, ...logs.problems, ...unparsed, ...refused])
    output.err(`${printable(`${problem.file}: ${problem.message}`)}\n`);
  const failed = [...problems, ...unparsed];
  if (failed.length > 0 && configs.length === unparsed.length && study.runs.length === 0)
    throw new Refusal('No config could be read.');
  // Several Hydra configs may share the file that sets a value.
  const byPlace = bucketsOf(found, (each) =>
    JSON.stringify([each.file, each.line, each.column, each.message]),
  );
  const diagnostics = [...byPlace.values()].map(([first]) => first);
  return { diagnostics, configs: configs.length - unparsed.length, runs: study.runs.length };
}

/** Where the runs of a config that was named outright are likely to be. */
function logFoldersOf({ document: { path }, link }: Config): string[] {
  if (isStudyFile(path)) return [parentOf(path)];
  const folders = link.folders.flatMap((folder) => findOutputFolder(path, folder) ?? []);
  return folders.length > 0 ? folders : [sidecarPlace(path)?.folder ?? []].flat();
}

/** A study file's own faults are diagnostics. */
function syntaxProblem({ document: { path, text, fault, language } }: Config): Problem[] {
  if (!fault || isStudyFile(path)) return [];
  const why = `This is not valid ${language.toUpperCase()} (${fault.message}), so it was not checked.`;
  return [{ file: path, message: `Line ${lineAndColumn(text, fault.offset).line}: ${why}` }];
}

function check(config: Config, study: Study): CheckedDiagnostic[] {
  const { link, document } = config;
  const evidence = {
    logged: loggedRuns(study, link),
    conclusions: conclusionsFor(study, link, UNWATCHED),
  };
  const placeOf = (span: Span): Place => {
    const { path, text } = span.source ?? document;
    const [start, end] = [span.start, span.end].map((offset) => lineAndColumn(text, offset));
    return { file: path, ...start, endLine: end.line, endColumn: end.column };
  };
  return diagnose(config, evidence).map(({ span, code, severity, message, fixes = [] }) => ({
    ...placeOf(span),
    code,
    severity,
    message,
    fixes: fixes
      .filter(({ command }) => !command)
      .map(({ title, edits }) => ({
        title,
        edits: edits.map((edit) => ({ ...placeOf(edit), text: edit.text })),
      })),
  }));
}

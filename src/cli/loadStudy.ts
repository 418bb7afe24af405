import { DERIVED_PREFIX } from '../analyses/measures/measures';
import { Refusal } from '../refusal';
import { bucketsOf } from '../buckets';
import type { FileReport } from '../logs/run';
import type { Study } from '../study/study';
import { StudyBuilder } from '../study/studyBuilder';
import { checksFor } from '../study/unmatchedChoices';
import { count, listOf } from '../text/phrases';
import { printable } from '../text/printable';
import type { LogSnapshot } from '../workspace/logIndex';
import { withLogs } from '../workspace/readLogs';
import { type Flags, statementsOf } from './flags';
import type { Output } from './output';

/** Its `problems` include those of the logs. */
export type Loaded = Study & { files: readonly FileReport[] };

/** Reads the paths and prints their problems. `use` starts again if it needs examples, so it must print last. */
export function withStudy<Result>(
  paths: string[],
  flags: Flags,
  output: Output,
  use: (study: Loaded) => Result | Promise<Result>,
  mayBeEmpty = false,
): Promise<Result> {
  const { id: inDomain, hparam: hparams, where, runs, fromStep, toStep } = flags;
  const measures = flags.measure?.filter((name) => !name.startsWith(DERIVED_PREFIX));
  const filters = { where, runs, fromStep, toStep };
  const builder = new StudyBuilder({ ...flags, inDomain, measures, hparams, filters });
  const told = new Set<string>();
  const tell = (line: string): void => {
    if (!told.has(line)) output.err(`${printable(line)}\n`);
    told.add(line);
  };
  const open = (logs: LogSnapshot): Result | Promise<Result> => {
    const unfitting = logs.problems.find(({ file }) => file.startsWith('--'));
    if (unfitting && logs.logs.length > 0)
      throw new Refusal(unfitting.message.replace(/^It/, () => unfitting.file));
    const study = builder.build(logs.logs, logs.studyFiles, Date.now());
    const problems = [...logs.problems, ...study.problems];
    for (const [message, alike] of bucketsOf(problems, (problem) => problem.message)) {
      const [file, ...others] = alike.map((problem) => problem.file);
      const more = ` The same goes for ${count(others.length, 'more file')}: ${listOf(others, 2)}.`;
      tell(`${file}: ${message}${others.length > 0 ? more : ''}`);
    }
    // A path that can't be read is a mistake, even where no logs are needed.
    if (study.runs.length === 0 && !(mayBeEmpty && problems.length === 0)) {
      const isNear = ({ suggestion }: FileReport): number =>
        Number(suggestion !== undefined && suggestion.text !== 'example');
      const skipped = logs.files.filter(({ status }) => status === 'skipped');
      for (const { file, detail } of skipped.sort((a, b) => isNear(b) - isNear(a)).slice(0, 10))
        tell(`${file}: ${detail}`);
      throw new Refusal(`No training logs could be read in ${paths.join(', ')}.`);
    }
    checkFlags(study, { ...flags, measure: measures });
    return use(Object.assign(study, { problems, files: logs.files }));
  };
  const progress = (done: number, total: number): void => output.task?.progress('Reading logs', done, total);
  return withLogs(paths, open, progress, statementsOf(flags));
}

/** A misspelt flag must not pass for a study with fewer sets. */
function checkFlags({ runs }: Study, { id, ood, measure, hparam, groupBy, metric }: Flags): void {
  const checks = checksFor(runs);
  const given = [
    ['--id', id, checks.key],
    ['--ood', ood, checks.key],
    ['--measure', measure, checks.key],
    ['--hparam', hparam, checks.hparam],
    ['--group-by', groupBy, checks.hparam],
    ['--metric', metric === undefined ? [] : [metric], checks.metric],
  ] as const;
  for (const [flag, names = [], check] of given) {
    for (const name of names) {
      const fault = check(name)?.fault;
      if (fault) throw new Refusal(`${flag} "${name}" ${fault}`);
    }
  }
}

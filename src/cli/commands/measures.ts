import { InvalidArgumentError, type Command } from 'commander';
import { analyseMeasures } from '../../analyses/measures/analyseMeasures';
import { DERIVED_PREFIX } from '../../analyses/measures/derived';
import { SCORE_NAMES, type ScoreName } from '../../analyses/measures/result';
import { addSetFlags, collect, loadStudy, type StudyFlags } from '../loadStudy';
import { measuresLines } from '../measuresLines';
import { printJson, printLines, UsageError, type Output } from '../output';

interface Flags extends StudyFlags {
  target?: string[];
  where?: string[];
  testSize?: number;
  score?: ScoreName[];
  sweep?: string;
  by?: string;
  keepUnconverged?: boolean;
  json?: boolean;
}

export function registerMeasures(program: Command, output: Output): void {
  const command = program
    .command('measures')
    .description("rank a sweep's generalization measures, in domain and under each shift")
    .argument('<path...>', 'log files or folders')
    .option('--measure <key>', 'a measure, by key or glob; repeat it for more', collect)
    .option('--hparam <key>', 'an axis of the grid, by name or glob; repeat it for more', collect)
    .option('--target <key>', 'a logged gap, by key or glob; without it, gaps are derived', collect)
    .option('--where <condition>', 'keep models with KEY=VALUE; also !=, <, <=, > and >=', collect)
    .option('--test-size <n>', 'the number of test examples, for the sign error', parseSize)
    .option('--score <names>', `some of ${SCORE_NAMES.join(',')} (default: all)`, parseScores)
    .option('--sweep <name>', 'the sweep to rank (default: the one with the most measures)')
    .option('--by <hparam>', 'also rank within each value of this hyperparameter')
    .option('--keep-unconverged', 'keep runs that diverged, stayed at chance or are still early in training');
  addSetFlags(command)
    .option('--json', 'print one JSON document')
    .action(async (paths: string[], flags: Flags) => {
      const logged = flags.measure?.filter((name) => !name.startsWith(DERIVED_PREFIX));
      const study = await loadStudy(paths, { ...flags, measure: logged }, output);
      const { measure: measures, hparam: hparams, target: targets, score: scores } = flags;
      const result = analyseMeasures(study, { ...flags, measures, hparams, targets, scores });
      if (result.badChoice) throw new UsageError(result.summary);
      if (flags.json) printJson(output, result);
      else printLines(output, measuresLines(result));
    });
}

function parseSize(text: string): number {
  const size = Number(text);
  if (!Number.isInteger(size) || size < 1)
    throw new InvalidArgumentError('It must be a whole number above 0.');
  return size;
}

function parseScores(text: string, earlier: ScoreName[] = []): ScoreName[] {
  const scores = text.split(',').map((name) => {
    const score = SCORE_NAMES.find((each) => each === name.trim());
    if (!score) throw new InvalidArgumentError(`"${name}" is none of ${SCORE_NAMES.join(', ')}.`);
    return score;
  });
  return [...earlier, ...scores];
}

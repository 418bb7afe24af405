import { Option, type Command } from 'commander';
import { analyseAgreement } from '../../analyses/agreement/agreement';
import { compareModels } from '../../analyses/comparison/compareModels';
import { rankFindings } from '../../analyses/rankFindings';
import { UNWATCHED } from '../../analyses/task';
import { comparisonLines, groupsLines } from '../correlateLines';
import { findingLines } from '../findings';
import { addSetFlags, collect, loadStudy, type StudyFlags } from '../loadStudy';
import { printJson, printLines, UsageError, type Output } from '../output';

interface CorrelateFlags extends StudyFlags {
  compareBy?: string;
  all?: boolean;
  json?: boolean;
}

export function registerCorrelate(program: Command, output: Output): void {
  const command = program
    .command('correlate')
    .description('see whether the OOD sets agree once in-domain performance is controlled for')
    .argument('<path...>', 'log files or folders');
  addSetFlags(command)
    .addOption(
      choice('--regressor <name>', 'the curve fitted to the in-domain score', 'gam', 'linear', 'ridge'),
    )
    .addOption(choice('--method <name>', 'the correlation', 'pearson', 'spearman', 'kendall'))
    .addOption(choice('--across <what>', 'what makes one point', 'checkpoints', 'models'))
    .option('--group-by <hparam>', 'pool runs by this hyperparameter; repeat it for more', collect)
    .option('--per-run', 'analyse each run alone, without pooling seeds')
    .option('--compare-by <hparam>', 'compare models by "group", "size" or a hyperparameter')
    .option('--all', 'list every group and pair, however many')
    .option('--json', 'print one JSON document')
    .action((paths: string[], flags: CorrelateFlags) => correlate(paths, flags, output));
}

function choice(flag: string, description: string, ...values: string[]): Option {
  return new Option(flag, description).choices(values);
}

async function correlate(paths: string[], flags: CorrelateFlags, output: Output): Promise<void> {
  const study = await loadStudy(paths, flags, output);
  const { groups, findings: byGroup } = analyseAgreement(study, UNWATCHED);
  const { findings: flips, ...comparison } = compareModels(study, flags.compareBy ?? null, UNWATCHED);
  if (flags.compareBy !== undefined && comparison.pairs.length === 0)
    throw new UsageError(comparison.summary);
  // A flip between the levels that were asked for takes the place of one between groups.
  const findings =
    flags.compareBy === undefined || flips.length === 0
      ? byGroup
      : rankFindings([...byGroup.filter(({ code }) => code !== flips[0].code), ...flips]);
  if (flags.json) return printJson(output, { groups, findings, comparison });

  const all = flags.all ?? false;
  const sections = [groupsLines(groups, all), comparisonLines(comparison, all), findingLines(findings)];
  printLines(
    output,
    sections
      .filter((lines) => lines.length > 0)
      .flatMap((lines, index) => (index > 0 ? ['', ...lines] : lines)),
  );
}

import type { Command } from 'commander';
import { analyseAgreement } from '../../analyses/agreement/agreement';
import type { GroupResult } from '../../analyses/agreement/result';
import { compareModels } from '../../analyses/comparison/compareModels';
import { rankFindings } from '../../analyses/rankFindings';
import { UNWATCHED } from '../../analyses/task';
import { compileGlob } from '../../study/glob';
import { comparisonLines, groupsLines } from '../correlateLines';
import { findingLines } from '../findings';
import { paragraphs } from '../lines';
import { addAnalysisFlags, addSetFlags, loadStudy, type StudyFlags } from '../loadStudy';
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
  addAnalysisFlags(addSetFlags(command))
    .option('--all', 'list every group and pair, however many')
    .option('--json', 'print one JSON document')
    .action((paths: string[], flags: CorrelateFlags) => correlate(paths, flags, output));
}

/** Scripts pick pairs by position. Keys that match the same glob keep the order of the log. */
function inFlagOrder(groups: readonly GroupResult[], flags: readonly string[]): GroupResult[] {
  const globs = flags.map(compileGlob);
  const flagOf = (key: string): number =>
    flags.includes(key) ? flags.indexOf(key) : globs.findIndex((glob) => glob.matches(key));
  return groups.map((group) => {
    const keys = [...new Set(group.pairs.flatMap(({ a, b }) => [a, b]))].sort(
      (a, b) => flagOf(a) - flagOf(b),
    );
    const places = new Map(keys.map((key, place) => [key, place]));
    const lead = (a: string, b: string): number => (places.get(a) ?? 0) - (places.get(b) ?? 0);
    const pairs = group.pairs.map((pair) =>
      lead(pair.a, pair.b) > 0 ? { ...pair, a: pair.b, b: pair.a } : pair,
    );
    return { ...group, pairs: pairs.sort((x, y) => lead(x.a, y.a) || lead(x.b, y.b)) };
  });
}

async function correlate(paths: string[], flags: CorrelateFlags, output: Output): Promise<void> {
  const study = await loadStudy(paths, flags, output);
  const { groups: analysed, findings: byGroup } = analyseAgreement(study, UNWATCHED);
  const groups = flags.ood ? inFlagOrder(analysed, flags.ood) : analysed;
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
  printLines(output, paragraphs(sections));
}

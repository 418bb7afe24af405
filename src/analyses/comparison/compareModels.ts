import type { Study } from '../../study/study';
import { probability, signed } from '../../text/numbers';
import { count, listOf } from '../../text/phrases';
import { analyseCohorts, type CohortAnalysis } from '../agreement/analyseCohort';
import { cohortsOf } from '../agreement/cohorts';
import type { Task } from '../task';
import { meanBySize } from './bySize';
import { choicesOf, levelsOf, type AnalysedLevel } from './levels';
import type { ComparisonChoice, ComparisonResult, PairComparison } from './result';
import { PairGrid } from './sideBySide';
import { describeFlip, signFlipFindings } from './signFlips';

/** Does a pair of OOD sets relate in the same way for every model? `by` is "group", "size" or a hyperparameter. */
export function compareModels(study: Study, by: string | null, task: Task): ComparisonResult {
  const analyses = analyseCohorts(cohortsOf(study), task);
  const choices = choicesOf(analyses);
  const chosen = by ?? defaultChoice(choices);
  const levels = levelsOf(analyses, chosen, task);
  const pooled = levels.map(({ analysis }) => analysis);
  const pairs = new PairGrid().compare(pooled);
  const groupsOf = new Map(levels.map(({ name, groups }) => [name, groups]));
  return {
    by: chosen,
    choices,
    summary: pairs.length > 0 ? summarise(pairs, pooled, chosen) : whyNot(chosen, choices),
    notes: pairs.length > 0 ? notesOn(levels, analyses) : [],
    provisional: pooled.some(({ result }) => result.provisional),
    levels: levels.map(({ name, value, groups }) => ({ name, value, groups })),
    pairs,
    ...meanBySize(chosen === 'size' ? levels : levelsOf(analyses, 'size', task)),
    findings: signFlipFindings(pairs, pooled).map((finding) => {
      const groups = [...new Set(finding.evidence.groups.flatMap((name) => groupsOf.get(name) ?? []))];
      return { ...finding, evidence: { ...finding.evidence, groups } };
    }),
  };
}

/** Sizes only where nothing else splits the groups, or size would get the credit for, say, the architecture. */
function defaultChoice(choices: readonly ComparisonChoice[]): string {
  const sizes = choices.find(({ by }) => by === 'size')?.levels;
  return sizes !== undefined && choices.every(({ levels }) => levels === sizes)
    ? 'size'
    : (choices[0]?.by ?? 'group');
}

function whyNot(by: string, choices: readonly ComparisonChoice[]): string {
  const what = by === 'group' ? 'groups' : by === 'size' ? 'model sizes' : `values of ${by}`;
  const others = choices.map((choice) => choice.by).filter((other) => other !== by);
  const instead = others.length > 0 ? ` These can be compared: ${listOf(others, 8)}.` : '';
  return `A comparison needs two ${what} with a result for the same pair of OOD sets.${instead}`;
}

function summarise(pairs: readonly PairComparison[], levels: readonly CohortAnalysis[], by: string): string {
  const across = `the ${levels.length} ${by === 'group' ? 'groups' : by === 'size' ? 'sizes' : `values of ${by}`}`;
  const differing = pairs.filter(({ differs }) => differs).length;
  const [lead] = pairs;
  const total = count(pairs.length, 'pair');
  if (differing === 0) {
    return `No pair differs across ${across} by more than chance would (${total}, lowest q ${probability(lead.heterogeneity?.q)}), which does not show that they are alike.`;
  }
  const tally = `${differing} of ${total} ${differing === 1 ? 'differs' : 'differ'} across ${across}`;
  const flips = pairs.filter(({ signFlip }) => signFlip).length;
  if (flips > 0) return `${tally}, and ${count(flips, 'flips', 'flip')} sign: ${describeFlip(lead, levels)}.`;
  const values = lead.cells
    .flatMap((cell, level) =>
      cell?.ci ? { partial: cell.partial ?? 0, name: levels[level].result.name } : [],
    )
    .sort((a, b) => a.partial - b.partial)
    .map(({ partial, name }) => `${signed(partial)} for ${name}`);
  return `${tally}, with no clear flip of sign: ${lead.labelA} and ${lead.labelB} range from ${values[0]} to ${values.at(-1)}.`;
}

function notesOn(levels: readonly AnalysedLevel[], analyses: readonly CohortAnalysis[]): string[] {
  const notes: string[] = [];
  const results = levels.map(({ analysis }) => analysis.result);
  const lone = results.filter(({ runs }) => runs.length === 1).length;
  if (lone > 0) {
    const which =
      lone === levels.length
        ? 'Each one compared is'
        : `${lone} of the ${levels.length} compared ${lone === 1 ? 'is' : 'are'}`;
    notes.push(
      `${which} a single run, so a difference may be one between runs and not between kinds of model.`,
    );
  }
  if (new Set(results.map(({ inDomain }) => inDomain.toSorted().join('\n'))).size > 1) {
    notes.push('Those compared are controlled for different in-domain sets.');
  }
  const shown = new Set(levels.flatMap(({ groups }) => groups));
  const absent = analyses.map(({ result }) => result.name).filter((name) => !shown.has(name));
  if (absent.length > 0) notes.push(`Left out, for lack of a comparable result: ${listOf(absent)}.`);
  return notes;
}

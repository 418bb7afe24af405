import type { Option } from 'commander';
import { allFindings, ANALYSES } from '../../analyses/registry';
import { UNWATCHED, type AnyAnalysis, type Flag } from '../../analyses/analysis';
import { rankFindings, type Finding } from '../../analyses/finding';
import { overviewOf, type Overview } from '../../analyses/overview/overview';
import { studyFor } from '../../analyses/scope';
import { assumedBy } from '../../page/assumed';
import type { Block, FigureWidth } from '../../page/blocks';
import { FINDING_TITLES } from '../../page/findingCatalogue';
import { printed } from '../../page/fit';
import { Refusal } from '../../refusal';
import { spaced, terminalLines } from '../../render/terminal';
import { oneAnswer } from '../../report/oneAnswer';
import { assumptionsOf } from '../../study/assumptions';
import { experimentNamed, experimentsOf, mainExperiment } from '../../study/experiments';
import { readingLine } from '../../study/fields';
import type { Study } from '../../study/study';
import { count, listOf, sentences } from '../../text/phrases';
import { printable } from '../../text/printable';
import {
  collect,
  flag,
  JSON_FLAG,
  refuse,
  SETTING_FLAGS,
  STUDY_FLAGS,
  type Command,
  type Flags,
} from '../flags';
import { withStudy } from '../loadStudy';
import { assumptionLines, printJson, printLines, type Output } from '../output';
import { writeReport } from './report';

interface ForPaper {
  out?: string;
  width?: FigureWidth;
}

const MOST_ROWS = 20;
const NO_ANSWER_YET =
  'If an OOD set is logged, name it with --ood. If not, `python -m ood_lens score` scores saved checkpoints on more sets.';
const OUTPUT_FLAGS = [
  flag('--all', 'print the details, and every group and row'),
  flag('--out <file>', 'write the answer for a paper, as .tex, .html, .md, .csv or .svg'),
  flag('--width <width>', "the figure's width in a paper").choices(['page', 'column']),
  JSON_FLAG,
];

/** Prints lines or a document, and with either says which experiment they are about. */
function printAnswer(output: Output, study: Study, answer: string[] | object): void {
  const { experiment = null } = study;
  const experiments = experimentsOf(study.whole ?? study).map(({ name }) => name);
  if (!Array.isArray(answer)) return printJson(output, { experiment, experiments, ...answer });
  const others = study.whole ? experiments.filter((name) => name !== experiment) : [];
  const line = `Experiment: ${experiment}. ${count(others.length, 'more is', 'more are')} here: ${listOf(others, 5)}. [--experiment NAME]`;
  printLines(output, spaced([others.length > 0 ? [line] : [], answer]));
}

function optionOf({ usage, description, type, choices, required = false }: Flag): Option {
  const parseCount = (text: string): number =>
    Number.isInteger(Number(text)) && Number(text) > 0
      ? Number(text)
      : refuse('It must be a whole number above 0.');
  const option =
    type === 'list' ? flag(usage, description, collect) : flag(usage, description, type && parseCount);
  return (choices ? option.choices(choices) : option).makeOptionMandatory(required);
}

/** Where the panel has a link that makes a choice, a terminal gets the flag that does the same. */
function withFlags(block: Block, own: readonly Option[]): Block {
  if (block.kind !== 'paragraph') return block;
  const hints = block.actions?.flatMap((action) => {
    const chosen = 'choose' in action ? action.choose : {};
    return own.map(
      (option) => chosen[option.attributeName()] && `[${option.long} ${chosen[option.attributeName()]}]`,
    );
  });
  return { ...block, text: block.text && sentences(block.text, ...(hints ?? [])) };
}

function findingLines({ severity, code, provisional, message, nextStep }: Finding): string[] {
  return [`${severity} ${code}${provisional ? ' (provisional)' : ''}: ${message}`, `  Next: ${nextStep}`];
}

function commandOf(analysis: AnyAnalysis): Command<ForPaper> | [] {
  if (!analysis.command) return [];
  const { name, description, flags = [], settings, worksWithoutLogs } = analysis.command;
  const own = flags.map(optionOf);

  async function answer(whole: Study, params: Flags & ForPaper, output: Output): Promise<void> {
    const { task = UNWATCHED } = output;
    const { out, json, all: withDetails = false } = params;
    const study = studyFor(analysis, whole, task, params);
    const request = { study, params, task };
    const result = analysis.compute(request);
    const refusal = analysis.refusal?.(result, request);
    if (refusal) throw new Refusal(refusal);
    const failure = analysis.failure?.(result, request);

    if (out !== undefined)
      await writeReport(() => oneAnswer(analysis, request), { out, json }, whole, output);
    else if (json) printAnswer(output, study, analysis.json?.(result, request) ?? {});
    else {
      const mostRows = withDetails ? Infinity : MOST_ROWS;
      const blocks = analysis
        .present(result, { ...request, mostRows, withDetails })
        .map((block) => withFlags(block, own));
      const folded = new Set(
        blocks.flatMap((block) => (block.kind === 'details' && !withDetails ? block.title : [])),
      );
      const assumed = assumptionLines(assumedBy(analysis.id, assumptionsOf(study)));
      const parts = [
        [analysis.id === 'results' ? readingLine(study.runs) : '', ...assumed].filter(Boolean),
        terminalLines(printed(blocks, { mostRows, withDetails, whereTheRestIs: '--all prints the rest.' })),
        rankFindings(analysis.findings?.(request) ?? []).flatMap(findingLines),
        folded.size > 0 ? [`--all adds: ${[...folded].join('; ')}.`] : [],
      ];
      printAnswer(output, study, spaced(parts));
    }
    if (!failure) return;
    output.err(`failed: ${printable(failure)}\n`);
    output.exitCode = 1;
  }

  // An analysis with a `--where` of its own applies it itself, and says what it left out.
  const unfiltered = own.some(({ long }) => long === '--where') && { where: [] };
  return {
    name,
    description,
    paths: worksWithoutLogs && ['[path...]', 'log files or folders'],
    flags: [...own, ...STUDY_FLAGS, ...(settings ? SETTING_FLAGS[settings] : []), ...OUTPUT_FLAGS],
    run: (paths, params, output) =>
      withStudy(
        paths,
        { ...params, ...unfiltered },
        output,
        (whole) => answer(whole, params, output),
        worksWithoutLogs,
      ),
  };
}

/** A command for each analysis that has one. */
export const ANSWERS = ANALYSES.flatMap(commandOf);

function overviewLines(
  { found, assumptions, cards, lacks }: Overview,
  findings: readonly Finding[],
  study: Study,
): string[] {
  const printing = { mostRows: Infinity, withDetails: false, whereTheRestIs: '`compare` prints more.' };
  const warnings = new Set(
    findings.flatMap(({ severity, code }) => (severity === 'info' ? [] : FINDING_TITLES[code])),
  );
  const needed = lacks.map(({ title, needs }) => `${needs} (${title})`).join(', ');
  const commands = cards.flatMap(({ command }) => command ?? []).join('|');
  return spaced([
    [sentences(`${found}.`, readingLine(study.runs)), ...assumptionLines(assumptions)],
    ...cards.map(({ question, about, summary, aside, provisional, nextStep, table }) => [
      about ? `${question} (${about})` : question,
      `  ${summary}${provisional ? ' (provisional)' : ''}`,
      ...(aside ? [`  ${aside}`] : []),
      ...(table ? ['', ...terminalLines(printed([table], printing)), ''] : []),
      ...(nextStep ? [`  → ${nextStep}`] : []),
    ]),
    [
      ...(warnings.size > 0 ? [`Warnings: ${[...warnings].join('. ')}.`] : []),
      ...(needed ? [`Needed for more: ${needed}.`] : []),
      commands ? `In full: ood-lens ${commands} PATH` : NO_ANSWER_YET,
    ],
  ]);
}

export const OVERVIEW: Command = {
  name: 'overview',
  description: 'answer each question that the logs can answer, on one screen; `ood-lens PATH` does the same',
  flags: [...STUDY_FLAGS, JSON_FLAG],
  run: (paths, flags, output) =>
    withStudy(paths, flags, output, (whole) => {
      const study =
        flags.experiment === undefined ? mainExperiment(whole) : experimentNamed(whole, flags.experiment);
      const { task = UNWATCHED } = output;
      const [overview, findings] = [overviewOf(study, task), allFindings(study, task)];
      if (!flags.json) return printAnswer(output, study, overviewLines(overview, findings, study));
      const { assumptions, cards, lacks } = overview;
      printAnswer(output, study, {
        assumptions: assumptions.map(({ text }) => text),
        answers: cards.map(({ analysis, about, summary, nextStep }) => ({
          analysis,
          about,
          summary,
          nextStep,
        })),
        unanswered: lacks.map(({ analysis, needs }) => ({ analysis, needs })),
        findings,
      });
    }),
};

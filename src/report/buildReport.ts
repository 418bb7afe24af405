import type { Task } from '../analyses/analysis';
import { commonFolder } from '../logs/paths';
import type { Section, Report } from '../page/report';
import { basename, relative, sep } from 'node:path';
import { version } from '../../package.json';
import { allFindings, ANALYSES } from '../analyses/registry';
import type { Finding } from '../analyses/finding';
import { Refusal } from '../refusal';
import { bucketsOf } from '../buckets';
import type { Block, Item } from '../page/blocks';
import { details, remarks, table } from '../page/build';
import { printed } from '../page/fit';
import { assumptionsOf } from '../study/assumptions';
import type { Study } from '../study/study';
import { count, listOf, qualified } from '../text/phrases';

export interface ReportChoices {
  /** The ids of the analyses to hold. Without it, those that the logs can answer. */
  only?: string[];
  /** Adds what the panel folds away. */
  all?: boolean;
  compareBy?: string;
}

/** With no blocks, a section is in the CSV alone. */
type FullSection = Omit<Section, 'blocks'> & { blocks: Block[] };

/** About a page. */
export const MOST_ROWS = 40;
const MOST_FINDINGS = 8;
const MOST_PROBLEMS = 20;
const FEW_FILES = 12;

const SEVERITIES = { error: 'Error', warning: 'Warning', info: 'Note' };
const SOURCES = {
  guess: 'guessed from the name',
  log: 'stated in the log',
  file: 'ood-lens.yaml',
  flag: 'a flag',
};
const NOTHING_TO_SAY =
  'No run has an OOD set, so there is nothing to report about robustness. If one is logged, name it in the panel, in ood-lens.yaml or with --ood.';

const paragraphs = (...texts: (string | false)[]): Block[] =>
  texts.flatMap((text) => (text ? { kind: 'paragraph', text } : []));
const headed = (text: string, blocks: Block[]): Block[] =>
  blocks[0] ? [{ kind: 'heading', text }, ...blocks] : [];
const list = (items: Item[]): Block[] => (items.length > 0 ? [{ kind: 'list', items }] : []);

function findingItem({ severity, code, message, nextStep, provisional }: Finding): Item {
  return {
    lead: `${SEVERITIES[severity]} (${code})`,
    text: `${qualified(message, provisional)} Next: ${nextStep}`,
  };
}

/** The answers, then the findings that they have not already given. */
function summarySection(
  study: Study,
  answers: Item[],
  findings: readonly Finding[],
  isEmpty: boolean,
): FullSection {
  const { length: problems } = study.problems;
  const assumed = assumptionsOf(study).map(({ text }) => text);
  const further = findings.filter(({ message }) => !answers.some(({ text }) => text.startsWith(message)));
  const leading = further.filter(({ severity }) => severity !== 'info').slice(0, MOST_FINDINGS);
  const blocks = [
    ...paragraphs(assumed.join(' ')),
    ...list(answers),
    ...paragraphs(
      isEmpty && NOTHING_TO_SAY,
      problems > 0 &&
        `Reading the files met ${count(problems, 'problem')}, so some data may be missing. See Methods.`,
    ),
    ...headed('Findings', list(leading.map(findingItem))),
    ...details(
      'Further findings',
      list(further.filter((finding) => !leading.includes(finding)).map(findingItem)),
    ),
  ];
  const rows = [
    ...answers.map(({ lead, text }) => ({ item: lead, statistic: 'answer', note: text })),
    ...findings.map(({ code, severity, message, provisional }) => {
      return { item: code, statistic: 'finding', verdict: severity, note: qualified(message, provisional) };
    }),
  ];
  return { title: 'Summary', blocks, estimates: () => rows.map((row) => ({ analysis: 'summary', ...row })) };
}

/** The keys that the analyses compared. A key can be in-domain for some runs and OOD for others. */
function keyUses({ runs }: Study): { role: string; keys: string[]; direction: string; source: string }[] {
  const comparisons = [...new Set(runs.map(({ comparison }) => comparison))];
  const roles = {
    'in-domain': comparisons.flatMap((each) => each.inDomain),
    OOD: comparisons.flatMap((each) => each.ood),
  };
  return Object.entries(roles).flatMap(([role, infos]) =>
    [...bucketsOf(infos, ({ direction, source }) => direction + source).values()].map((like) => {
      const [{ direction, source }] = like;
      return { role, keys: [...new Set(like.map(({ key }) => key))], direction, source: SOURCES[source] };
    }),
  );
}

/** A report is passed around, so it names files from `root` and never gives away what lies above. */
function methodsSection(
  study: Study,
  methods: string[],
  inputs: readonly string[],
  root: string,
): FullSection {
  const { runs, problems } = study;
  const pathOf = (file: string): string => relative(root, file).replaceAll(sep, '/');
  const formats = [...new Set(runs.map(({ log }) => log.format))].sort();
  const notes = [
    `OOD Lens ${version} read ${count(runs.length, 'run')} from ${count(inputs.length, 'file')} (${formats.length > 1 ? 'formats' : 'format'}: ${formats.join(', ')}). Test sets were taken as given: no interval covers drawing a new one.`,
    ...methods.filter(Boolean),
  ];
  const uses = keyUses(study);
  const keyTable = table('The logged keys that were compared, and what gave each its role.', uses, [
    ['Role', 'text', ({ role }) => role],
    ['Keys', 'text', ({ keys }) => listOf(keys, 12)],
    ['Better', 'text', ({ direction }) => direction],
    ['Role from', 'text', ({ source }) => source],
  ]);
  const logs = runs.flatMap(({ log }) => log.files);
  const runsIn = bucketsOf(logs, (file) => file);
  const inputTable = table("The input files, by their paths from the study's folder.", inputs, [
    ['File', 'text', pathOf],
    ['Runs', 'number', (file) => String(runsIn.get(file)?.length ?? '')],
  ]);
  const faults = problems.map(({ file, message }) => {
    return { item: pathOf(file), statistic: 'problem', note: message.replaceAll(root, '') };
  });
  const faultLines = faults.map(({ item, note }) => `${item}: ${note}`);
  const blocks = [
    ...paragraphs(...notes),
    ...(uses.length > 0 ? [keyTable] : []),
    ...(inputs.length <= FEW_FILES ? [inputTable] : details('Input files', [inputTable])),
    ...headed('Problems in reading the files', remarks(faultLines, MOST_PROBLEMS)),
  ];
  const rows = [
    ...notes.map((note) => ({ statistic: 'method', note })),
    ...uses.flatMap(({ role, keys, direction, source }) =>
      keys.map((set) => ({
        item: role,
        set,
        statistic: 'key',
        note: `${direction} is better; role: ${source}`,
      })),
    ),
    ...inputs.map((file) => ({ item: pathOf(file), statistic: 'input' })),
    ...faults,
  ];
  return { title: 'Methods', blocks, estimates: () => rows.map((row) => ({ analysis: 'methods', ...row })) };
}

/** It bears no date, so the same logs always give the same report. The study's problems must include the logs'. */
export function buildReport(
  study: Study,
  task: Task,
  { only, all = false, compareBy }: ReportChoices = {},
): Report {
  const printing = { mostRows: MOST_ROWS, withDetails: all, whereTheRestIs: 'The CSV report has them all.' };
  const request = { study, task, ...printing, params: compareBy === undefined ? {} : { compareBy } };
  const answers: Item[] = [];
  const methods: string[] = [];
  const sections = ANALYSES.filter(({ id }) => only?.includes(id) ?? true).map((analysis): FullSection => {
    const result = analysis.compute(request);
    const takesChoice =
      compareBy !== undefined &&
      analysis.command?.flags?.some(({ usage }) => usage.startsWith('--compare-by'));
    const refusal = takesChoice && analysis.refusal?.(result, request);
    if (refusal) throw new Refusal(refusal);
    const card = analysis.card?.(result, request);
    if (card && 'summary' in card)
      answers.push({ lead: analysis.title, text: qualified(card.summary, !!card.provisional) });
    // A question that the logs can't answer is left out, unless it was asked for by name.
    const isLeftOut = !only && ((card && 'needs' in card) || analysis.hasNews?.(result, request) === false);
    const blocks = isLeftOut ? [] : analysis.present(result, request);
    if (blocks.length > 0) methods.push(analysis.method(result, study));
    return { title: analysis.question, blocks, estimates: () => analysis.estimates?.(result) ?? [] };
  });
  const findings = allFindings(study, task).filter(
    ({ evidence }) => only?.includes(evidence.destination.view) ?? true,
  );
  const logs = [...new Set(study.runs.flatMap(({ log }) => log.files))].sort();
  const inputs = [...study.studyFiles.map(({ path }) => path), ...logs];
  const root = commonFolder(inputs);
  sections.unshift(summarySection(study, answers, findings, methods.length === 0));
  sections.push(methodsSection(study, methods, inputs, root));
  return {
    title: basename(root) ? `Robustness report: ${basename(root)}` : 'Robustness report',
    subtitle: `${count(study.runs.length, 'run')}, analysed by OOD Lens ${version}.`,
    version,
    sections: sections.map((section) => ({ ...section, blocks: printed(section.blocks, printing) })),
  };
}

import type { Choices } from '../page/controls';
import { cutTables } from '../page/fit';
import { experimentsOf, studyOf } from '../study/experiments';
import type { AnyAnalysis, Flag, Request, Queries, QueryContext } from './analysis';
import { overviewOf } from './overview/overview';
import { ANALYSES } from './registry';
import { canAnswer } from './scope';

export interface PageChoices {
  view: string;
  choices: Choices;
}

/** More rows come on request, so that an answer stays small beside thousands of pairs. */
const FIRST_ROWS = 100;

function analysisNamed(id: string): AnyAnalysis {
  const analysis = ANALYSES.find((each) => each.id === id);
  if (!analysis) throw new Error(`There is no analysis named ${id}.`);
  return analysis;
}

/** A page's choices are all text. Counts and switches get the type that the command line gives them. */
function paramOf({ command }: AnyAnalysis, name: string, text: string): unknown {
  const long = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  const flag: Flag | undefined = command?.flags?.find(({ usage }) => usage.split(' ')[0] === long);
  if (flag?.type === 'count') return /^\s*[1-9]\d*\s*$/.test(text) ? Number(text) : undefined;
  return text === '' ? undefined : flag?.usage === long ? text === 'true' : text;
}

export function requestFor(
  { study, task }: QueryContext,
  { view, choices }: PageChoices,
): [AnyAnalysis, Request<object>] {
  const analysis = analysisNamed(view);
  const params = Object.entries(choices).map(([name, text]) => [name, paramOf(analysis, name, text)]);
  return [
    analysis,
    { study, task, params: Object.fromEntries(params.filter(([, value]) => value !== undefined)) },
  ];
}

export const PAGE_QUERIES = {
  views: () => ANALYSES.map(({ id, tab, title, question }) => ({ id, tab, title, question })),

  page(context, asked: PageChoices & { mostRows?: number }) {
    const { choices, mostRows = FIRST_ROWS } = asked;
    const [analysis, request] = requestFor(context, asked);
    const blocks = analysis.present(analysis.compute(request), { ...request, mostRows });
    for (const control of blocks.flatMap((block) => (block.kind === 'controls' ? block.controls : []))) {
      if (control.kind !== 'text' || !choices[control.param] || control.param in request.params) continue;
      control.value = choices[control.param];
      control.problem = `"${control.value}" is not used: it must be a whole number above 0.`;
    }
    return cutTables(blocks, mostRows);
  },

  overview: ({ study, task }, { choices, ...limits }: { choices: Choices; most?: number; first?: string }) =>
    overviewOf(study, task, choices, limits),

  /** Another experiment that has an answer for this view, where the chosen one has none. */
  experimentFor({ study, task }, { view }: { view: string }) {
    const [analysis, { whole }] = [analysisNamed(view), study];
    if (!whole || experimentsOf(whole).length < 2 || canAnswer(analysis, study, task)) return null;
    return (
      experimentsOf(whole).find((other) => canAnswer(analysis, studyOf(other, whole), task))?.name ?? null
    );
  },
} satisfies Queries;

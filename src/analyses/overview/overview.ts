import type { Choices } from '../../page/controls';
import { assumptionsOf, type Assumption } from '../../study/assumptions';
import { questionOf } from '../../study/question';
import type { Study } from '../../study/study';
import { count } from '../../text/phrases';
import type { AnyAnalysis, Card, Lack, Task } from '../analysis';
import { ANALYSES } from '../registry';
import { tablesOf } from '../shared/tables';
import { resolveSubject } from '../shared/subject';

interface Topic extends Pick<AnyAnalysis, 'title' | 'question'> {
  analysis: string;
  /** Where the panel has the whole answer: "Results", or "Shifts › Drops". */
  place: string;
  /** The command that gives the whole answer. */
  command?: string;
}

export interface Overview {
  /** What was read: "12 runs of 4 models, 6 OOD sets". */
  found: string;
  assumptions: Assumption[];
  /** One for each question that these logs can answer, the lead answer first. */
  cards: (Topic & Card)[];
  lacks: (Topic & Lack)[];
}

/** Models are counted as the results table does, and sets as the answers do: for one run. */
function foundIn(study: Study): string {
  const { runs } = study;
  const comparisons = [...new Set(runs.map(({ comparison }) => comparison))];
  const sizes = comparisons.map(({ ood, tooManySets }) => tooManySets ?? ood.length);
  const most = Math.max(0, ...sizes);
  const named = new Set(comparisons.flatMap(({ ood }) => ood.map(({ set }) => set))).size;
  const sets = most > 0 ? count(most, 'OOD set') : 'no OOD set';
  const fewest = Math.min(most, ...sizes.filter(Boolean));
  const each =
    named <= most && (fewest > 1 || most <= 1)
      ? sets
      : `${count(named, 'OOD set')} (${fewest < most ? `${fewest} to ` : ''}${most} in each run)`;
  const tables = tablesOf(study);
  const models = new Set(tables.flatMap(({ groups }) => groups)).size;
  // Elsewhere each of a search's settings is a model.
  const noun = tables.every(({ isDomainBed }) => isDomainBed) ? 'algorithm' : 'model';
  const areTrained = runs.some(({ checkpoints }) => checkpoints > 1);
  if (models > 0 && (models < runs.length || (areTrained && models > 1)))
    return `${count(runs.length, 'run')} of ${count(models, noun)}, ${each}`;
  return `${count(runs.length, areTrained ? 'run' : 'model')}, ${each}`;
}

const hasPicture = ({ chart, table, curvesOf }: Card): boolean => Boolean(chart ?? table ?? curvesOf);

/** A run in training leads, unless `first` names another analysis. `most` stops at that many cards, so as not to wait for the rest. */
export function overviewOf(
  study: Study,
  task: Task,
  choices: Choices = {},
  { most = Infinity, first = '' } = {},
): Overview {
  const [cards, lacks]: [Overview['cards'], Overview['lacks']] = [[], []];
  const request = {
    study,
    task,
    params: Object.fromEntries(Object.entries(choices).filter(([, text]) => text)),
  };
  const isTraining =
    study.runs.some(({ growing }) => growing) && resolveSubject(study, choices)?.lead.growing;
  const isAsked = questionOf(study) !== undefined;
  const leads = ({ id }: AnyAnalysis): number => Number(id === (first || (isTraining && 'curves')));
  for (const analysis of ANALYSES.toSorted((a, b) => leads(b) - leads(a))) {
    if (cards.filter(hasPicture).length >= most) break;
    const { id, tab, title, question, command } = analysis;
    const place = tab === title ? tab : `${tab} › ${title}`;
    const topic = { analysis: id, title, place, question, command: command?.name };
    // Until the question is answered, there is only the table as it was read.
    if (isAsked && id !== 'results' && !analysis.isOfEachRun) continue;
    const card = analysis.card?.(analysis.compute(request), request);
    if (card && 'needs' in card) lacks.push({ ...topic, ...card });
    else if (card) cards.push({ ...topic, ...card });
  }
  // A card with nothing to draw can only say why there is no answer yet.
  cards.sort((a, b) => Number(hasPicture(b)) - Number(hasPicture(a)));
  return { found: foundIn(study), assumptions: assumptionsOf(study), cards: cards.slice(0, most), lacks };
}

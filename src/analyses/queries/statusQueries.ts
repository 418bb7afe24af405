import { assumptionsOf } from '../../study/assumptions';
import { experimentsOf } from '../../study/experiments';
import { factsOf } from '../../study/facts/runFacts';
import { hparamNamed } from '../../study/hparams';
import { count } from '../../text/phrases';
import type { Queries } from '../analysis';
import type { Finding } from '../finding';
import { overviewOf } from '../overview/overview';
import { allFindings } from '../registry';
import { nameOf, nounFor, resolveSubject, type Subject } from '../shared/subject';

export type Status = ReturnType<typeof STATUS_QUERIES.status>;

/** A hyperparameter with more values is no way to pool runs. */
const MOST_VALUES = 30;

const isWarning = ({ severity }: Finding): boolean => severity !== 'info';

/** For the toolbar, the side panel and the status bar: what can be chosen, and how the choice stands. */
export const STATUS_QUERIES = {
  experiments({ study }) {
    const all = experimentsOf(study.whole ?? study).map(({ name, runs }) => {
      return { name, size: count(runs.length, factsOf(runs[0]).hasSteps ? 'run' : 'row') };
    });
    return { chosen: study.experiment, all };
  },

  subjects: ({ study: { groups } }) => ({
    groups: groups.flatMap(({ name, runs }) =>
      runs.length > 1 ? { name, size: runs.length, noun: nounFor(runs) } : [],
    ),
    runs: groups.flatMap((group) =>
      group.runs.map((run) => ({ id: run.id, name: nameOf({ group, runs: [run] }) })),
    ),
  }),

  subject({ study }, asked: Subject) {
    const found = resolveSubject(study, asked);
    return found && { isChosen: found.isChosen, run: found.lead.id, checkpoints: found.lead.checkpoints };
  },

  /** How runs are pooled, and the hyperparameters that they could be pooled by. */
  grouping({ study }, asked: Subject) {
    const lead = resolveSubject(study, asked)?.lead;
    if (!lead) return null;
    const hparams = [...lead.hparams.keys()].sort().filter((name) => {
      const { size } = new Set(study.runs.flatMap((run) => hparamNamed(run, name) ?? []));
      return size > 1 && size <= MOST_VALUES;
    });
    return { run: lead.id, perRun: lead.settings.perRun, groupBy: lead.settings.groupBy, hparams };
  },

  /** What was assumed of the runs that are shown, with one of them to edit by. */
  assumptions({ study }, asked: Subject) {
    const found = resolveSubject(study, asked);
    return { assumptions: assumptionsOf(found?.isChosen ? found : study), run: found?.lead.id };
  },

  status({ study, task }, asked: Subject) {
    const shown = resolveSubject(study, asked);
    const group = shown?.lead.growing ? shown.group.name : '';
    const { found, cards } = overviewOf(study, task, asked, { most: 1 });
    const [card] = group ? overviewOf(study, task, { group }, { most: 1, first: 'agreement' }).cards : [];
    const falling = study.runs.flatMap((run) =>
      run.growing
        ? factsOf(run).falls.sets.map(({ column: { info } }) => ({
            run: run.id,
            set: info.set || info.key,
          }))
        : [],
    );
    return {
      hasOodSets: study.runs.some(({ comparison }) => comparison.ood.length > 0),
      warnings: allFindings(study, task).filter(isWarning).length,
      headline: cards.at(0)?.summary ?? found,
      /** Whether its sets speak for each other, for the group that is in training. */
      verdict: card?.analysis === 'agreement' ? { group, text: card.summary } : undefined,
      falling,
    };
  },

  /** The findings about a group or run, in one view if that is given, and how many warnings there are in all. */
  findingsAbout({ study, task }, { view, ...asked }: Subject & { view?: string }) {
    const found = resolveSubject(study, asked);
    const files = new Set(found?.runs.flatMap(({ log }) => log.files));
    const isAbout = ({ evidence }: Finding): boolean =>
      !found?.isChosen ||
      evidence.groups.length + evidence.files.length === 0 ||
      evidence.groups.some((name) => name === found.group.name || name === asked.run) ||
      evidence.files.some((file) => files.has(file));
    const all = allFindings(study, task).filter(
      ({ evidence }) => !view || evidence.destination.view === view,
    );
    return { about: all.filter(isAbout), warnings: all.filter(isWarning).length };
  },
} satisfies Queries;

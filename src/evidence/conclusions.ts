import { backedBy, type Finding } from '../analyses/finding';
import type { Task } from '../analyses/analysis';
import { checkSavedClaims } from '../analyses/claims/checkClaim';
import { measureFindings } from '../analyses/measures/findings';
import { sweepsOf } from '../analyses/measures/sweep';
import { allFindings } from '../analyses/registry';
import { costOfPicking } from '../analyses/shared/candidates';
import { carrySample, type PairTable } from '../analyses/shared/pairs/pairTable';
import { isConflictClear, partsOf, pairTablesOf } from '../analyses/shared/pairs/tables';
import { carrySentence, controlName, pairFigures, pairSummary } from '../analyses/shared/pairs/wording';
import { designsToSettle, USUAL_DESIGN } from '../stats/forecast';
import { factsOf } from '../study/facts/runFacts';
import { onlyRuns } from '../study/scores/filters';
import type { KeyInfo, Study, StudyRun } from '../study/study';
import { isStudyFile } from '../text/configMarkers';
import { count, listOf } from '../text/phrases';
import { FEWEST_CHECKPOINTS, NO_EVIDENCE, type Conclusions, type RunLink } from './evidence';
import { comparable, linkedRuns } from './linkedRuns';

type Remarks = Conclusions['remarks'];

const MOST_DETAILS = 5;

export function conclusionsFor(study: Study, link: RunLink, task: Task): Conclusions {
  const { runs } = linkedRuns(study, link);
  if (runs.length === 0) return NO_EVIDENCE.conclusions;
  if (isStudyFile(link.config)) return ofStudyFile(study, comparable(link.config), runs, task);
  const layouts = [...new Set(runs.map(({ keys }) => keys))].flat();
  const infos = (link.picked ?? []).flatMap((key) => layouts.find((each) => each.key === key) ?? []);
  const ood = infos.filter(({ role }) => role === 'ood');
  const newest = (table: PairTable): number =>
    table.runs.reduce((time, { log }) => Math.max(time, log.modifiedAt), 0);
  // So many runs get their verdict across models, whatever the schedule.
  const parts = ood.length > 0 || runs.length < FEWEST_CHECKPOINTS ? partsOf(onlyRuns(study, runs)) : [];
  const tables = pairTablesOf(parts, task).sort((a, b) => newest(b) - newest(a));
  // The design that `plan` advises: from earlier runs, or else from its assumptions.
  const pilot = tables.find(({ pairs, across }) => pairs.length > 0 && across === 'checkpoints');
  const design = pilot && (designsToSettle(carrySample(pilot, 'open'), pilot.pilot).at(0) ?? pilot.pilot);
  return {
    remarks: [
      ...ood.flatMap((info) => conflictOf(study, tables, info)),
      ...infos.flatMap(({ role, key }) => (role === 'measure' ? reversalsOf(study, runs, key, task) : [])),
    ],
    carryOver: ood.flatMap((info) => weakestCarryOver(tables, info)),
    claims: [],
    checkpoints: (design ?? USUAL_DESIGN).checkpoints,
  };
}

function remarkOf({ runs }: Study, finding: Finding): Remarks[number] {
  const { code, severity, message, nextStep, provisional, evidence } = finding;
  const { files, keys, destination } = evidence;
  const related = files.map((file) => {
    // A table holds many runs, and is no one run's log.
    const id = runs.find((each) => each.log.files[0] === file && factsOf(each).hasSteps)?.id;
    return { files: [file], key: keys[0], message: id ? `The log of ${id}.` : 'A file behind this finding.' };
  });
  const caveat = provisional ? ' A run is still growing, so this may change.' : '';
  return { code, severity, message: `${message} ${nextStep}${caveat}`, keys, related, destination };
}

/** The pairs that a set is in. A table may compare it on another metric than the one that picks. */
function pairsOf(tables: readonly PairTable[], picked: KeyInfo) {
  return tables.flatMap((table) => {
    const own = table.runs[0].comparison.ood.find(({ set }) => set === picked.set)?.key;
    return table.pairs.flatMap((pair) =>
      pair.a === own || pair.b === own ? { table, pair, own, other: pair.a === own ? pair.b : pair.a } : [],
    );
  });
}

/** How often a lead on the set that picks holds where it says least: on another set, in any of the tables. */
function weakestCarryOver(tables: readonly PairTable[], picked: KeyInfo): Conclusions['carryOver'] {
  const pairs = pairsOf(tables, picked).sort((a, b) => a.pair.carryOver.chance - b.pair.carryOver.chance);
  return pairs.slice(0, 1).map(({ table, pair }) => {
    const said = carrySentence(table, pair);
    const sentence = tables.length > 1 ? `In ${table.name}, ${said[0].toLowerCase()}${said.slice(1)}` : said;
    return { key: picked.key, sentence };
  });
}

/** The plainest conflict of the set that picks checkpoints with another, and what picking by it costs. */
function conflictOf(study: Study, tables: readonly PairTable[], picked: KeyInfo): Remarks {
  const conflicts = pairsOf(tables, picked)
    .filter(({ pair }) => pair.verdict === 'conflict')
    .sort((a, b) => a.pair.ci[1] - b.pair.ci[1]);
  if (conflicts.length === 0) return [];
  const [{ table, pair, own, other }] = conflicts;
  const { costs = [], runs = 1 } = costOfPicking(table.runs, picked.key) ?? {};
  const losses = costs
    .filter(({ regret, key }) => regret > 0 && key !== own)
    .sort((a, b) => Number(b.key === other) - Number(a.key === other))
    .map(({ text, label }) => `${text} on ${label}`);
  const average = runs > 1 ? `, on average over ${count(runs, 'run')}` : '';
  const cost = ` Against each set's best checkpoint, picking by it costs ${listOf(losses, 2)}${average}.`;
  const where = tables.length > 1 ? ` in ${table.name}` : '';
  const selection = { group: table.name, a: own, b: other };
  const remark = remarkOf(study, {
    code: 'ood-conflict',
    severity: table.isSure(own, other) && isConflictClear(tables) ? 'warning' : 'info',
    message: `${table.labelOf(own)} conflicts with ${table.labelOf(other)}${where} once ${controlName(table)} is controlled for (${pairFigures(pair)}).${losses.length > 0 ? cost : ''}`,
    nextStep: 'Pick by an in-domain validation score, and report both sets.',
    ...backedBy(table.runs, 'agreement', { groups: [table.name], keys: [own, other], selection }),
  });
  const details = conflicts.slice(0, MOST_DETAILS).map((each) => pairSummary(each.table, each.pair));
  return [{ ...remark, keys: [picked.key], details }];
}

function reversalsOf(study: Study, runs: readonly StudyRun[], key: string, task: Task): Remarks {
  const linked = new Set(runs);
  const sweeps = sweepsOf(study).filter((sweep) => sweep.runs.some((run) => linked.has(run)));
  return measureFindings(study, task)
    .filter(({ code, evidence }) => code === 'measure-reverses' && evidence.keys.includes(key))
    .filter(({ evidence }) => sweeps.some(({ name }) => evidence.groups.includes(name)))
    .map((finding) => {
      const { keys, groups, destination } = finding.evidence;
      // Several measures may share a finding.
      const alone = `${key} orders the models of ${groups[0]} one way in-domain and the opposite way under a shift.`;
      const remark = remarkOf(study, keys.length > 1 ? { ...finding, message: alone } : finding);
      const selection = keys.length > 1 ? { sweep: groups[0], measure: key } : destination.selection;
      return { ...remark, keys: [key], destination: { ...destination, selection } };
    });
}

function ofStudyFile(study: Study, path: string, runs: readonly StudyRun[], task: Task): Conclusions {
  const files = new Set([path, ...runs.flatMap(({ log }) => log.files.map(comparable))]);
  const findings = allFindings(study, task).filter(
    ({ evidence }) =>
      evidence.destination.view !== 'claims' && evidence.files.some((file) => files.has(comparable(file))),
  );
  const trained = new Set(runs.filter((each) => factsOf(each).hasSteps).map(({ id }) => id));
  const claims = checkSavedClaims(study, task).filter(
    ({ savedIn }) => savedIn && comparable(savedIn) === path,
  );
  const onClaims = claims.flatMap(({ claim, findings, better, than }): Remarks => {
    const remarks = findings.map((finding) => ({ ...remarkOf(study, finding), claim }));
    const lone = [better, than].flatMap((side) =>
      side?.runs.length === 1 && trained.has(side.runs[0]) ? side.name : [],
    );
    if (lone.length === 0) return remarks;
    const message = `This claim rests on one seed of ${listOf(lone)}, so the difference can't be told from the luck of a seed. Run three seeds or more.`;
    const destination = { view: 'claims', selection: { ...claim } };
    return [...remarks, { code: 'single-seed', severity: 'info', message, destination, keys: [], claim }];
  });
  return {
    ...NO_EVIDENCE.conclusions,
    remarks: [...findings.map((finding) => remarkOf(study, finding)), ...onClaims],
    claims: claims.flatMap(({ claim, summary, findings }) =>
      findings.length === 0 ? { claim, summary } : [],
    ),
  };
}

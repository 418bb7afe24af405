import type { Group, Study, StudyRun } from '../../study/study';
import { isStudyFile } from '../../text/configMarkers';
import { allFindings } from '../allFindings';
import { checkSavedClaims } from '../claims/checkClaim';
import type { ClaimSide } from '../claims/result';
import type { Finding } from '../finding';
import type { Task } from '../task';
import { NO_EVIDENCE, type Conclusions, type RunLink } from './evidence';
import { comparable, linkedRuns } from './linkedRuns';
import { pickConflict } from './pickConflict';

/** `picked` holds each spelling under which a metric that the config selects on may be logged. */
export function conclusionsFor(
  study: Study,
  link: RunLink,
  picked: readonly string[],
  task: Task,
): Conclusions {
  const { runs } = linkedRuns(study, link);
  if (isStudyFile(link.config)) return ofStudyFile(study, comparable(link.config), runs, task);
  const layouts = [...new Set(runs.map(({ keys }) => keys))].flat();
  const picks = picked.flatMap((key): Conclusions['picks'] => {
    const info = layouts.find((each) => each.key === key);
    if (info?.role === 'ood') return pickConflict(study, runs, info, task);
    if (info?.role !== 'measure') return [];
    const linked = new Set(runs);
    const groups = study.groups.filter((group) => group.runs.some((run) => linked.has(run)));
    return allFindings(study, task)
      .filter(({ code, evidence }) => code === 'measure-reverses' && evidence.keys.includes(key))
      .filter(isAbout(runs, groups))
      .map((finding) => ({ key, finding, details: [] }));
  });
  return { ...NO_EVIDENCE.conclusions, picks };
}

/** A finding lists only a few of its logs, so its groups count too. */
function isAbout(runs: readonly StudyRun[], groups: readonly Group[] = []): (finding: Finding) => boolean {
  const files = new Set(runs.flatMap(({ run }) => run.files));
  return ({ evidence }) =>
    evidence.files.some((file) => files.has(file)) ||
    groups.some(({ name }) => evidence.groups.includes(name));
}

function ofStudyFile(study: Study, path: string, runs: readonly StudyRun[], task: Task): Conclusions {
  const saved = checkSavedClaims(study, task);
  const isGoverned = isAbout(runs);
  const trained = new Set(runs.filter(({ run }) => run.stepName !== null).map(({ run }) => run.id));
  const oneSeed = (side: ClaimSide | null): string[] =>
    side?.runs.length === 1 && trained.has(side.runs[0]) ? [side.name] : [];
  return {
    picks: [],
    findings: allFindings(study, task)
      .filter(({ evidence }) => evidence.destination.view !== 'claims')
      .filter((finding) => isGoverned(finding) || finding.evidence.files.map(comparable).includes(path)),
    // Before there is any run, a claim's names can't match, and that is no fault.
    claims: (runs.length > 0 ? saved.claims : [])
      .filter(({ savedIn }) => savedIn !== null && comparable(savedIn) === path)
      .map(({ claim, summary, findings, better, than }) => ({
        claim,
        summary,
        findings,
        oneSeed: [better, than].flatMap(oneSeed),
      })),
  };
}

import { memo } from '../memo';
import { experimentsOf, experimentWith } from '../study/experiments';
import { questionOf } from '../study/question';
import type { Study } from '../study/study';
import type { AnyAnalysis, Task } from './analysis';
import { CLAIMS } from './claims';
import { COMPARISON, CORRELATE, PLAN, WORTH } from './correlate';
import { CURVES } from './curves';
import { DOMAINS } from './domains';
import { rankFindings, type Finding } from './finding';
import { MEASURES } from './measures';
import { PREDICTIONS } from './predictions';
import { RESULTS } from './results';
import { SELECTION } from './selection';

/** Every analysis, in the order of the overview, the panel's tabs and a report. */
export const ANALYSES: readonly AnyAnalysis[] = [
  RESULTS,
  CORRELATE,
  COMPARISON,
  WORTH,
  PLAN,
  CLAIMS,
  SELECTION,
  MEASURES,
  DOMAINS,
  PREDICTIONS,
  CURVES,
];

/** The findings of every analysis that needs no question from the user, the weightiest first. */
export const allFindings = memo((study: Study, task: Task): Finding[] => {
  const inQuestion = experimentsOf(study).flatMap(({ runs }) =>
    questionOf({ runs, isUnchosen: study.isUnchosen }) ? runs : [],
  );
  const doubted = new Set(inQuestion.map(({ log }) => log.files[0]));
  const found = ANALYSES.flatMap((each) =>
    each.isOfEachRun || inQuestion.length < study.runs.length
      ? (each.findings?.({ study, task, params: {} }) ?? []).filter(
          ({ evidence }) => each.isOfEachRun || !doubted.has(evidence.files[0]),
        )
      : [],
  );
  return rankFindings(found)
    .filter(isNews)
    .map((finding) => inItsExperiment(finding, study));
});

/** A link from outside the panel, as in a config's hover, must bring the right experiment with it. */
function inItsExperiment(finding: Finding, study: Study): Finding {
  const { files, destination } = finding.evidence;
  const experiment = experimentWith(study, { file: files[0] })?.name;
  if (experiment === undefined) return finding;
  const selection = { experiment, ...destination.selection };
  return { ...finding, evidence: { ...finding.evidence, destination: { ...destination, selection } } };
}

/** Two analyses can find the same sets at chance. */
function isNews({ code, evidence }: Finding, at: number, all: readonly Finding[]): boolean {
  if (code !== 'at-chance') return true;
  const earlier = all.slice(0, at).flatMap((other) => (other.code === code ? other.evidence.keys : []));
  return evidence.keys.some((key) => !earlier.includes(key));
}

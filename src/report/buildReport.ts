import { version } from '../../package.json';
import { allFindings } from '../analyses/allFindings';
import type { Task } from '../analyses/task';
import type { Study } from '../study/study';
import { count } from '../text/phrases';
import type { Report } from './document';
import { agreementSection } from './sections/agreement';
import { checkpointsSection } from './sections/checkpoints';
import { claimsSection } from './sections/claims';
import { comparisonSection } from './sections/comparison';
import { domainsSection } from './sections/domains';
import { sweepSections } from './sections/measures';
import { methodsSection } from './sections/methods';
import { predictionsSection } from './sections/predictions';
import { summarySection } from './sections/summary';
import { StudyPaths } from './studyPaths';

/** It bears no date, so the same logs always give the same report. The study's problems must include the logs'. */
export function buildReport(study: Study, task: Task, compareBy?: string): Report {
  const paths = new StudyPaths(study);

  const analyses = [
    claimsSection(study, task),
    agreementSection(study, task),
    comparisonSection(study, task, compareBy),
    ...sweepSections(study, task),
    checkpointsSection(study, task),
    domainsSection(study, task),
    predictionsSection(study, task),
  ].filter((analysis) => analysis !== null);

  return {
    title: paths.name ? `Robustness report: ${paths.name}` : 'Robustness report',
    subtitle: `${count(study.runs.length, 'run')}, analysed by OOD Lens ${version}.`,
    version,
    sections: [
      summarySection(analyses, allFindings(study, task), study.problems),
      ...analyses,
      methodsSection(study, analyses, paths),
    ],
  };
}

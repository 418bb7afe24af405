import type { Destination } from '../page/controls';
import { FINDING_CODES, type FindingCode } from '../page/findingCatalogue';
import type { StudyRun } from '../study/study';

export type { Destination };

/** Something that a researcher should know. Every surface shows the same findings. */
export interface Finding {
  code: FindingCode;
  severity: 'error' | 'warning' | 'info';
  /** What it names first, to follow its title. */
  about?: string;
  /** One plain sentence, with the numbers in it. */
  message: string;
  nextStep: string;
  /** True while a run behind it is still growing. */
  provisional: boolean;
  evidence: {
    groups: string[];
    keys: string[];
    /** Absolute paths of the main logs behind it, at most a few. */
    files: string[];
    destination: Destination;
  };
}

export const MOST_FILES = 5;

/** The main logs of the first few runs, for a finding's evidence. */
export function mainLogsOf(runs: Iterable<StudyRun>): string[] {
  const files = new Set<string>();
  for (const { log } of runs) if (files.add(log.files[0]).size === MOST_FILES) break;
  return [...files];
}

type Backing = Partial<Omit<Finding['evidence'], 'destination'>> & Pick<Destination, 'selection'>;

/** What a finding says of the runs behind it. Its link opens `view`, an analysis's id, with `selection` chosen. */
export function backedBy(
  runs: readonly StudyRun[],
  view: string,
  { groups = [], keys = [], files = mainLogsOf(runs), selection }: Backing = {},
): Pick<Finding, 'provisional' | 'evidence'> {
  return {
    provisional: runs.some(({ growing }) => growing),
    evidence: { groups, keys: [...new Set(keys)], files, destination: { view, selection } },
  };
}

const SEVERITIES: readonly Finding['severity'][] = ['error', 'warning', 'info'];

/** The gravest first. Findings of one code keep their order. */
export function rankFindings(findings: readonly Finding[]): Finding[] {
  return findings.toSorted(
    (a, b) =>
      SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
      FINDING_CODES.indexOf(a.code) - FINDING_CODES.indexOf(b.code),
  );
}

import type { Finding } from '../analyses/finding';
import type { Problem } from '../logs/run';

export interface LineDiagnostic {
  /** Counts from 1. */
  line: number;
  code: string;
  severity: Finding['severity'];
  message: string;
}

/** Puts each finding on the first line of the study file that names one of its keys. */
export function studyFileDiagnostics(
  text: string,
  findings: readonly Finding[],
  problems: readonly Problem[],
): LineDiagnostic[] {
  const lines = text.split('\n');
  const lineOf = (keys: readonly string[]): number => {
    const isSetting = (line: string): boolean => /^\s*[^#\s]/.test(line);
    const naming = lines.findIndex((line) => isSetting(line) && keys.some((key) => line.includes(key)));
    return 1 + (naming >= 0 ? naming : Math.max(0, lines.findIndex(isSetting)));
  };
  return [
    ...problems.map(({ line, message }) => ({
      line: line ?? 1,
      code: 'study-file',
      severity: 'error' as const,
      message,
    })),
    ...findings.map(({ code, severity, message, nextStep, evidence }) => ({
      line: lineOf(evidence.keys),
      code,
      severity,
      message: `${message} ${nextStep}`,
    })),
  ];
}

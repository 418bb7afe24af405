import type { Finding } from '../analyses/finding';

/** Each finding with its next step below it, for `printLines`. */
export function findingLines(findings: readonly Finding[]): string[] {
  return findings.flatMap(({ severity, code, provisional, message, nextStep }) => [
    `${severity} ${code}${provisional ? ' (provisional)' : ''}: ${message}`,
    `  Next: ${nextStep}`,
  ]);
}

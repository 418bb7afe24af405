import type { Finding } from '../finding';

export function domainFindings(): { findings: Finding[] } {
  return { findings: [] };
}

import { expect, it } from 'vitest';
import type { Finding } from '../../src/analyses/finding';
import { rankFindings } from '../../src/analyses/rankFindings';

it('ranks by severity, then by what is at stake, and keeps the order of unknown codes', () => {
  const ranked = [
    'error z',
    'warning ood-conflict',
    'warning fragile',
    'warning y',
    'warning x',
    'info ood-conflict',
  ];
  const findings = [5, 3, 2, 4, 1, 0].map((i) => {
    const [severity, code] = ranked[i].split(' ');
    return { severity, code } as Finding;
  });
  expect(rankFindings(findings).map(({ severity, code }) => `${severity} ${code}`)).toEqual(ranked);
});

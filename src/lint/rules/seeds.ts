import { listOf } from '../../text/phrases';
import type { Config } from '../config';
import { fixBy, type Diagnostic } from '../diagnostic';
import { numberOf, placeOf } from '../syntax/node';

export function singleSeed({ oneSeed, document }: Config): Diagnostic[] {
  if (!oneSeed) return [];
  const { node, compared, addSeeds } = oneSeed;
  const seeds = [0, 1, 2].map((offset) => (numberOf(node) ?? 0) + offset);
  return [
    {
      code: 'single-seed',
      severity: 'info',
      span: placeOf(node),
      message: `This sweep compares ${listOf(compared.options)} with one seed each, so a difference between them can't be told from the luck of a seed. Run three seeds or more.`,
      fixes: fixBy(document, `Run seeds ${listOf(seeds.map(String))}`, [addSeeds(seeds)]),
    },
  ];
}

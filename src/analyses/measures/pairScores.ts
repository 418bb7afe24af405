import { conditioningsOf, leastInformation, MOST_CLASSES, type Conditioning } from '../../stats/measures/cmi';
import { rankColumn } from '../../stats/measures/ranked';
import { environmentsOf, signErrorOf, type Environments } from '../../stats/measures/signError';
import { count } from '../../text/phrases';
import type { Measure } from './measureColumns';
import { cachedBy, type Models } from './models';
import { eachMeasure, meansOf, obstacle, type Part } from './rankScores';
import type { Target } from './targets';

const NO_ENVIRONMENTS = {
  'no-neighbours': 'The sign error needs configurations that differ in one hyperparameter alone.',
  'too-few-seeds':
    'The sign error needs 12 pairs of seeds between two configurations, so four seeds or more.',
  'too-many-pairs':
    'The sign error would compare over ten million pairs of models. Narrow the sweep with a condition.',
};
const TOO_CLOSE = 'No two neighbouring configurations differ by more than test-set noise over enough seeds.';

const rankedMeans = cachedBy((models, column: Measure | Target) =>
  'ranked' in column && meansOf(models, column) === column.values
    ? column.ranked
    : rankColumn(meansOf(models, column)),
);
const planOf = cachedBy((_, { grid }: Models) => conditioningsOf(grid));
const passesOf = cachedBy<Target, Map<Conditioning, number[]>>(() => new Map());

export function cmiNotes(models: Models): string[] {
  const { skipped } = planOf(models, models);
  if (skipped === 0) return [];
  return [
    `CMI passes over ${count(skipped, 'set')} of hyperparameters with more than ${MOST_CLASSES} values.`,
  ];
}

/** `onPass` is called before each pass, with the share done. Finished passes are kept if it throws. */
export function cmiParts(models: Models, target: Target, onPass: (share: number) => void): Part[] {
  const scored = models.measures.filter((measure) => !obstacle(models, measure, target));
  const { conditionings } = planOf(models, models);
  const passes = passesOf(models, target);
  for (const conditioning of conditionings) {
    if (passes.has(conditioning) || scored.length === 0) continue;
    onPass(passes.size / conditionings.length);
    const columns = scored.map((measure) => rankedMeans(models, measure));
    passes.set(conditioning, leastInformation(columns, rankedMeans(models, target), conditioning));
  }
  return eachMeasure(models, target, { cmi: null }, (measure) => {
    const cmi = Math.min(...[...passes.values()].map((pass) => pass[scored.indexOf(measure)]));
    return cmi < Infinity ? { cmi } : { cmi: null, reason: 'CMI needs configurations whose targets differ.' };
  });
}

export const signErrorParts = cachedBy((models, target: Target) => {
  const environments = environmentsFor(models, target);
  return models.measures.map((measure): Part => {
    const reason =
      obstacle(models, measure, target) ?? (typeof environments === 'string' ? environments : null);
    const found =
      reason || typeof environments === 'string' ? null : signErrorOf(measure.ranked, environments);
    return {
      signError: found ?? { environments: 0, mean: null, p90: null, max: null, reason: reason ?? TOO_CLOSE },
    };
  });
});

function environmentsFor({ grid }: Models, { values, fullScale, testSize }: Target): Environments | string {
  if (fullScale === null)
    return 'The sign error is defined for rates such as accuracy, and this target is none.';
  if (testSize === null) {
    return 'The sign error needs the size of the test set: pass --test-size, or set measures.test-size in ood-lens.yaml.';
  }
  const fractions = values.map((value) => value / fullScale);
  const environments = environmentsOf(fractions, grid, testSize);
  return 'reason' in environments ? NO_ENVIRONMENTS[environments.reason] : environments;
}

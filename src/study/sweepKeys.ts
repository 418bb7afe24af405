import { isGradientNorm } from '../reading/keys/measures';
import type { MeasuresSection } from './file/content';
import { selectKeys } from './glob';
import type { KeyInfo } from './study';

export * from '../reading/keys/measures';

/** A trainer's own gradient norm does not show that anyone picks models by a measure. */
export const logsMeasures = (keys: readonly KeyInfo[]): boolean =>
  keys.some((info) => info.isMeasure && !isGradientNorm(info));

/** The logged keys that are measures: by their names, or because the study file says so. */
export function measureKeysOf(keys: readonly KeyInfo[], section: MeasuresSection): KeyInfo[] {
  const named = Object.keys(section.keys ?? {}).flatMap((name) => selectKeys(name, keys).items);
  return keys.filter((info) => info.isMeasure || named.includes(info));
}

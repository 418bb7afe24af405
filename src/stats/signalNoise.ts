import { varianceOf, meanOrNull, mean, squaresAboutMean, sum } from './vectors';
import { jitterVariance } from './jitter';

/** How far a set's score moves, beside how far it would move for no reason. All are standard deviations. */
export interface SignalAndNoise {
  /** Between checkpoints or models, less the part that is noise. */
  signal: number;
  /** From one checkpoint to the next, between seeds, and from drawing the test set. Null where not known. */
  jitter: number | null;
  seedSpread: number | null;
  samplingError: number | null;
  /** The signal over the largest noise. */
  ratio: number | null;
}

const FIGURES = ['signal', 'jitter', 'seedSpread', 'samplingError'] as const;

function withRatio(moved: number, noise: Omit<SignalAndNoise, 'signal' | 'ratio'>): SignalAndNoise {
  const signal = Math.sqrt(Math.max(0, moved));
  const largest = Math.max(noise.jitter ?? 0, noise.seedSpread ?? 0, noise.samplingError ?? 0);
  return { signal, ...noise, ratio: largest > 1e-9 * signal ? signal / largest : null };
}

/** Each seed's scores, in step order. Noise is taken from a run's later half, where a checkpoint is picked. */
export function signalInRuns(seeds: readonly Float64Array[], samplingError: number | null): SignalAndNoise {
  const late = seeds.map((scores) => scores.subarray(-Math.max(4, scores.length >> 1)));
  return withRatio(mean(seeds.map((scores) => varianceOf(scores) - jitterVariance(scores))), {
    jitter: Math.sqrt(mean(late.map(jitterVariance))),
    seedSpread: seeds.length > 1 ? Math.sqrt(varianceOf(late.map(mean))) : null,
    samplingError,
  });
}

/** The scores of each configuration's seeds. */
export function signalInModels(
  configurations: readonly (readonly number[])[],
  samplingError: number | null,
): SignalAndNoise {
  const scores = configurations.flat();
  const df = scores.length - configurations.length;
  const within = df > 0 ? sum(configurations.map(squaresAboutMean)) / df : null;
  const seedSpread = within === null ? null : Math.sqrt(within);
  return withRatio(varianceOf(scores) - (within ?? 0), { jitter: null, seedSpread, samplingError });
}

/** The mean of each figure over several models. Null for none. */
export function meanSignal(models: readonly SignalAndNoise[]): SignalAndNoise | null {
  const [signal, jitter, seedSpread, samplingError] = FIGURES.map((field) =>
    meanOrNull(models.flatMap((model) => model[field] ?? [])),
  );
  return signal === null ? null : withRatio(signal ** 2, { jitter, seedSpread, samplingError });
}

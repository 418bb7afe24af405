import { gridOf, subsetsOf, type Partition } from './grid';

/** Trying every triple of more hyperparameters than this would take longer than the ranking. */
const MOST_FOR_TRIPLES = 12;

/**
 * The hyperparameters that merely follow from others, as a parameter count does from architecture and width,
 * each with those others. Left in, they would leave no cell in which one hyperparameter varies alone.
 */
export function dependentAxes(hparams: readonly Partition[], models: number): Map<number, number[]> {
  const { axes, cells } = gridOf(hparams, models);
  const dependent = new Map<number, number[]>();
  // Width follows from the parameter count too; the one with more values is taken as the consequence.
  const suspects = [...axes.keys()]
    .filter((at) => cells[at].length === 0)
    .sort((a, b) => axes[b].count - axes[a].count || b - a);
  for (const suspect of suspects) {
    const others = [...axes.keys()].filter((at) => at !== suspect && !dependent.has(at));
    const sizes = others.length > MOST_FOR_TRIPLES ? [1, 2] : [1, 2, 3];
    const causes = sizes
      .flatMap((size) => subsetsOf(others, size))
      .find((subset) =>
        determines(
          subset.map((at) => axes[at]),
          axes[suspect],
        ),
      );
    if (causes) dependent.set(suspect, causes);
  }
  return dependent;
}

/** In a random search anything determines anything, so the causes must repeat or fill a whole grid. */
function determines(causes: readonly Partition[], effect: Partition): boolean {
  const seen = new Map<number, number>();
  for (let row = 0; row < effect.codes.length; row++) {
    const cell = causes.reduce((code, { codes, count }) => code * count + codes[row], 0);
    if ((seen.get(cell) ?? effect.codes[row]) !== effect.codes[row]) return false;
    seen.set(cell, effect.codes[row]);
  }
  const wholeGrid = causes.reduce((product, { count }) => product * count, 1);
  return 3 * seen.size <= 2 * effect.codes.length || (causes.length > 1 && seen.size === wholeGrid);
}

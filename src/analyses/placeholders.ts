/** With fewer real scores than this, an even spacing could be chance. */
const FEWEST_SPACED = 4;

/**
 * Scripts that score a set only now and then often write -1 or 0 in the other rows. Sets would then rise and fall
 * together, and seem to agree. Returns the values with NaN in those rows, or the same array if there are none.
 */
export function withoutPlaceholders(values: Float64Array): Float64Array {
  const filler = values.includes(-1) ? -1 : 0;
  if (!values.includes(filler)) return values;
  const scored = [...values.keys()].filter((row) => values[row] !== filler && !Number.isNaN(values[row]));
  // A score can be a true 0, so zeros count only around scores that come at a fixed interval.
  const isFilled =
    scored.length > 0 && scored.every((row) => values[row] >= 0) && (filler === -1 || isSpaced(scored));
  return isFilled ? values.map((value) => (value === filler ? NaN : value)) : values;
}

/** The first and the last checkpoint are often scored out of turn. */
function isSpaced(rows: readonly number[]): boolean {
  const inner = rows.slice(1, -1);
  const interval = inner[1] - inner[0];
  return (
    inner.length >= FEWEST_SPACED &&
    interval > 1 &&
    inner.every((row, at) => row === inner[0] + at * interval)
  );
}

import type { Scalar } from '../run';

const DECIMAL = /^-?(0|[1-9]\d{0,14})(\.\d+)?(e[-+]?\d+)?$/;

/** MLflow stores each parameter as Python's `str` of it. Long integers and padded codes stay text. */
export function paramValue(text: string): Scalar {
  if (text === 'True' || text === 'False') return text === 'True';
  return DECIMAL.test(text) ? Number(text) : text;
}

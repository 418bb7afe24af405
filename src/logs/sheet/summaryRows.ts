import type { Layout } from './layout';
import type { Sheet } from './sheet';
import { holdsNames, ROW_LABEL } from './vocabulary';

const SUMMARY =
  /^(mean|avg|average|median|min(imum)?|max(imum)?|totals?|sum|standard (deviation|error)|variance)[.:]?$/i;
/** "SD" is also a model, so it must follow another summary row. */
const SPREAD = /^(s\.?d|std\.? ?(dev|err)?|stdev|sem)[.:]?$/i;
/** A pooling method may be called "max". */
const ALSO_A_SETTING = /^(mean|avg|average|median|min|max|sum)$/;

/** Whether a set or a model of this name only sums up the others. */
export function namesSummary(name: string): boolean {
  return SUMMARY.test(name);
}

/** Whether this text shows that its row only sums up other rows, as "Mean" does under a column of seeds. */
export function marksSummary(
  sheet: Sheet,
  layout: Layout,
  column: number,
  text: string,
  followsSummary: boolean,
): boolean {
  const isSpread = SPREAD.test(text);
  if (!isSpread && !SUMMARY.test(text)) return false;
  const { name, numbers, texts } = sheet.columns[column];
  if (numbers >= texts) return true;
  const listsRows = layout.step === undefined;
  if (listsRows ? layout.uses[column] !== 'label' : !layout.identity.includes(column)) return false;
  if (isSpread) return followsSummary;
  return !ALSO_A_SETTING.test(text) || (listsRows && (holdsNames(name) || name === ROW_LABEL));
}

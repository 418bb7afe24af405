import type { Assumption } from '../study/assumptions';

/** Only the correlations put something in the place of an in-domain set. The others take scores as they are. */
const CONTROLLED = ['agreement', 'compare', 'worth', 'plan'];

/** The assumptions as they hold for one analysis. */
export function assumedBy(view: string | undefined, assumptions: readonly Assumption[]): Assumption[] {
  if (view === undefined || CONTROLLED.includes(view)) return [...assumptions];
  return assumptions.map(({ text, choices, ...rest }) => ({
    ...rest,
    text: rest.uncontrolledText ?? text,
    choices: choices.filter(({ edit }) => edit.kind !== 'control'),
  }));
}

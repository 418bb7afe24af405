/** What the fields that describe an example are called, the likeliest first. */
const FIELDS = {
  subject: 'subject category topic subtask subset type difficulty level class',
  question: 'question problem query prompt input instruction goal ctx premise sentence sentence1 text',
  target: 'target label gold reference ground_truth solution',
  answer: 'prediction pred response completion generation output answer',
};

/** Describes an example by the usual names of a record's fields. */
export function describeRecord(get: (field: string) => unknown): Record<keyof typeof FIELDS, unknown> {
  const [subject, question, target, answer] = Object.values(FIELDS).map((names) =>
    names
      .split(' ')
      .map((name) => get(name))
      .find((value) => (value ?? '') !== ''),
  );
  return { subject, question, target, answer };
}

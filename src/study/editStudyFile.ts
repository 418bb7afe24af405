import { parseDocument } from 'yaml';
import type { StudyEdit } from './study';

/** The text of `ood-lens.yaml` with one choice written in. Throws a plain message when the file is broken. */
export function editStudyFile(text: string | null, edit: StudyEdit): string {
  const document = parseDocument(text ?? 'version: 1\n');
  if (document.errors.length > 0) throw new Error('ood-lens.yaml is not valid YAML.');
  if (edit.kind === 'in-domain') document.set('in-domain', edit.keys);
  if (edit.kind === 'metric') document.set('metric', edit.metric);
  return document.toString();
}

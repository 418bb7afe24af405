import { printable } from './printable';

/** Text as one CSV cell. A leading apostrophe keeps a spreadsheet from taking it for a formula. */
export function csvCell(text: string): string {
  const inert = printable(/^\s*[=+\-@]/.test(text) ? `'${text}` : text);
  // Spreadsheets in many locales split at semicolons.
  return /[",;]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

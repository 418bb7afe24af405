import { basename } from 'node:path';
import * as vscode from 'vscode';
import { count } from '../../text/phrases';
import { askWhereToSave, exists } from '../files';
import { plain } from '../notices';
import type { Queries } from '../queries';
import type { Services } from '../services';
import { pickOne } from './picks';

const FORMATS = [
  { value: 'html', label: 'HTML', description: 'one file with charts, to read, print or send' },
  { value: 'tex', label: 'LaTeX', description: 'tables and vector figures to paste into a paper' },
  { value: 'md', label: 'Markdown', description: 'with its charts as SVG files in a folder beside it' },
  { value: 'csv', label: 'CSV', description: 'every number at full precision, one a row' },
];

/** More than the worker needs to know a report by. */
const HEAD_BYTES = 256;

async function checkReplaceable(queries: Queries, uri: vscode.Uri): Promise<void> {
  if (!(await exists(uri))) return;
  const head = new TextDecoder().decode((await vscode.workspace.fs.readFile(uri)).subarray(0, HEAD_BYTES));
  const refusal = await queries.ask('reportRefusal', { path: uri.fsPath, head });
  if (refusal) throw new Error(refusal);
}

export async function exportReport({ queries }: Services): Promise<void> {
  if (!(await queries.ask('hasRuns', {}))) {
    throw new Error(
      'There are no training logs to report on. Open a folder that has some, or add a log folder.',
    );
  }
  const format = await pickOne('Export a report as', FORMATS);
  const target = format && (await askWhereToSave(`ood-report.${format}`));
  if (!target) return;
  const name = basename(target.fsPath);
  const files = (await queries.ask('reportFiles', { name })).map(({ path, text }) => {
    return { uri: vscode.Uri.joinPath(target, '..', path), text };
  });
  for (const { uri } of files) await checkReplaceable(queries, uri);
  for (const { uri, text } of files) await vscode.workspace.fs.writeFile(uri, new TextEncoder().encode(text));
  const figures = files.length > 1 ? `, with ${count(files.length - 1, 'figure')} in a folder beside it` : '';
  const notice = vscode.window.showInformationMessage(`OOD Lens saved ${plain(name)}${figures}.`, 'Open');
  void notice.then((choice) => choice && open(target));
}

/** A browser can show an HTML file only if that is on the user's own machine. */
function open(uri: vscode.Uri): Thenable<unknown> {
  const inBrowser = /\.html$/i.test(uri.path) && vscode.env.remoteName === undefined;
  return inBrowser ? vscode.env.openExternal(uri) : vscode.commands.executeCommand('vscode.open', uri);
}

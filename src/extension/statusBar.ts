import * as vscode from 'vscode';
import { count } from '../text/phrases';
import { plain } from './notices';
import type { Queries } from './queries';

const NOTICE_MS = 15_000;

/** Shown only where there is something to say about OOD sets. It also notes a verdict that changes in training. */
export function registerStatusBar(queries: Queries): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('oodLens.status', vscode.StatusBarAlignment.Left);
  item.name = 'OOD Lens';
  item.command = 'oodLens.openPanel';
  let lastVerdicts = new Map<string, string>();

  const following = queries.follow('status', {}, ({ groups, warnings, headline, growing }) => {
    item.text = `$(telescope) OOD Lens${warnings > 0 ? ` $(warning) ${warnings}` : ''}`;
    item.tooltip = plain(headline);
    item.accessibilityInformation = { label: `OOD Lens, ${count(warnings, 'warning')}` };
    if (groups > 0 || warnings > 0) item.show();
    else item.hide();

    const changed = growing.find(({ name, verdicts }) => (lastVerdicts.get(name) ?? verdicts) !== verdicts);
    lastVerdicts = new Map(growing.map(({ name, verdicts }) => [name, verdicts]));
    if (changed && vscode.workspace.getConfiguration('oodLens').get('noticeVerdictChanges')) {
      vscode.window.setStatusBarMessage(
        plain(`Verdict changed for ${changed.name}: ${changed.verdicts}`),
        NOTICE_MS,
      );
    }
  });
  return vscode.Disposable.from(item, following);
}

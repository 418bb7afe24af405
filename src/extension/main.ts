import * as vscode from 'vscode';
import type { Destination } from '../page/controls';
import { count } from '../text/phrases';
import { startWhenNeeded } from './autoStart';
import { addOodSets } from './commands/addOodSets';
import { exportReport } from './commands/exportReport';
import { addLogFolder, addProbe, isExampleWindow, openExample, silence } from './commands/workspace';
import { pickOne, reportingErrors } from './dialogs';
import { panelTabs, registerPanels, type ShowPanel } from './panels';
import { Session } from './session';
import { registerStatusBar } from './statusBar';

let session: Session | undefined;

export function activate(context: vscode.ExtensionContext): void {
  session = new Session(context);
  const show = registerPanels(session);
  for (const [name, run] of Object.entries(commandsOf(session, show))) {
    const handler = (argument: unknown): unknown => reportingErrors(() => run(argument));
    context.subscriptions.push(vscode.commands.registerCommand(`oodLens.${name}`, handler));
  }
  context.subscriptions.push(
    registerStatusBar(session),
    session.follow('hasRuns', (has) => vscode.commands.executeCommand('setContext', 'oodLens.hasRuns', has)),
    startWhenNeeded(session),
  );
  if (isExampleWindow(context) && panelTabs().length === 0) show();
}

export const deactivate = (): unknown => session?.stop();

function commandsOf(session: Session, show: ShowPanel): Record<string, (argument: unknown) => unknown> {
  // A question that was asked by name goes to an experiment that can answer it.
  const answer = (view: string) => async () => {
    show({ view });
    const experiment = await session.ask('experimentFor', { view });
    // Showing the panel again would take the focus from whatever is being typed by now.
    if (experiment)
      await session.select({ ...session.selection, group: undefined, run: undefined, experiment });
  };
  return {
    // A button in a view's title bar passes other things.
    openPanel: (argument) => show('view' in Object(argument) ? (argument as Destination) : undefined),
    showResults: answer('results'),
    compareModels: answer('compare'),
    plan: answer('plan'),
    rankMeasures: answer('measures'),
    recommendModel: answer('measures'),
    showDomains: answer('domains'),
    selectCheckpoint: answer('selection'),
    showPredictions: answer('predictions'),
    showCurves: answer('curves'),
    checkClaim: () => show({ view: 'claims' }),
    chooseSets: () => show({ view: 'sets' }),
    showFiles: () => show({ view: 'files' }),
    analyseRun: (clicked) => chooseRun(session, clicked).then(show),
    analyse: (clicked) => chooseRun(session, clicked).then(show),
    addOodSets: (argument) => addOodSets(session, argument),
    silence: (argument) => silence(session, argument),
    exportReport: () => exportReport(session),
    openExample: () => openExample(session.context),
    addProbe: () => addProbe(session.context.extensionUri),
    addLogFolder,
    refresh: () => session.start().then(() => session.notify('oodLens/refresh', {})),
  };
}

/** From the palette, or from the Explorer with the file or folder that was clicked. */
async function chooseRun(session: Session, clicked: unknown): Promise<Destination> {
  const under = clicked instanceof vscode.Uri ? clicked.fsPath : undefined;
  const rows = await session.ask('runs', { under });
  // The Files view says why a file was not read; with no logs at all, the panel says what to do.
  if (rows.length === 0)
    return under ? { view: 'files', selection: { filter: under } } : { view: 'overview' };
  const isOneTable = rows.every(({ file, checkpoints }) => file === rows[0].file && checkpoints <= 1);
  const choices = rows.map((row) => ({
    value: row,
    label: row.id,
    description: `${count(row.checkpoints, 'checkpoint')}, ${count(row.oodSets, 'OOD set')}`,
  }));
  const run =
    under && (rows.length === 1 || isOneTable) ? rows[0] : await pickOne('Analyse which run?', choices);
  // The run brings its experiment, and no filter may hide it.
  await session.select({ run: run.id });
  return { view: run.oodSets > 0 ? 'agreement' : 'curves' };
}

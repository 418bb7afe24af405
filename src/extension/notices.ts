import * as vscode from 'vscode';
import { errorMessage } from '../text/phrases';

/** Notifications turn `[a](b)` into a link, and pick lists turn `$(a)` into an icon. Log text must stay text. */
export function plain(text: string): string {
  return text.replaceAll('](', ']\u200b(').replaceAll('$(', '$\u200b(');
}

export async function reportingErrors(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    void vscode.window.showErrorMessage(`OOD Lens: ${plain(errorMessage(error))}`);
  }
}

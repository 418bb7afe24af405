import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { runCli } from '../../src/cli/runCli';

/** Runs a command line in this process. */
export async function cli(...argv: string[]) {
  let stdout = '';
  let stderr = '';
  const code = await runCli(argv, { out: (text) => void (stdout += text), err: (text) => (stderr += text) });
  return { code, stdout, stderr };
}

/** The document that a command prints with `--json`. Throws unless the command succeeds. */
export async function cliJson(...argv: string[]) {
  const { code, stdout, stderr } = await cli(...argv, '--json');
  if (code !== 0) throw new Error(`Exit code ${code}: ${stderr}`);
  return JSON.parse(stdout);
}

/** A temporary folder that holds these files until the current test ends. */
export function folderWith(files: Record<string, string | Uint8Array>) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'ood-lens-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

import { cli, cliJson, folderWith } from './cli';

type Files = Record<string, string | Uint8Array>;

export const lines = (...rows: string[]) => `${rows.join('\n')}\n`;

/** All that `compare` prints about a folder with these files. */
export async function printed(files: Files, ...flags: string[]) {
  const { stdout, stderr } = await cli('compare', folderWith(files), ...flags);
  return stdout + stderr;
}

/** Every value that was read, as `export` prints it. */
export const exported = async (files: Files, ...flags: string[]) =>
  (await cli('export', folderWith(files), ...flags)).stdout;

/** The main experiment's table, as `compare --json` gives it. */
export const tableIn = async (files: Files, ...flags: string[]) =>
  (await cliJson('compare', folderWith(files), ...flags)).tables[0];

/** Each model's mean on each set. */
export async function meansIn(files: Files, ...flags: string[]) {
  const { rows } = await tableIn(files, ...flags);
  return Object.fromEntries(
    rows.map(({ name, cells }) => [
      name,
      Object.fromEntries(cells.map(({ set, mean }) => [set, mean === null ? null : +mean.toFixed(4)])),
    ]),
  );
}

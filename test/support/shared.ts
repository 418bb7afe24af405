import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = process.env.OOD_LENS_SHARED ?? fileURLToPath(new URL('../../../shared', import.meta.url));

/** A path in the folder of public logs and reference values, which is kept outside the repository. */
export function sharedPath(...segments) {
  if (!existsSync(root)) throw new Error(`The corpus suite needs ${root}. Set OOD_LENS_SHARED to its place.`);
  return resolve(root, ...segments);
}

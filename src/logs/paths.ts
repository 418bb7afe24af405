// Paths here are absolute, with forward slashes, on every platform.

/** The top of the file system is its own parent. */
export function parentOf(path: string): string {
  const slash = path.lastIndexOf('/');
  return path.slice(0, slash === path.indexOf('/') ? slash + 1 : slash);
}

/** The nearest first. */
export function foldersAbove(path: string): string[] {
  const parent = parentOf(path);
  return parent === path ? [] : [parent, ...foldersAbove(parent)];
}

export function childOf(folder: string, name: string): string {
  return folder.endsWith('/') ? folder + name : `${folder}/${name}`;
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(childOf(folder, ''));
}

export function resolveFolder(base: string, relative: string): string {
  return relative
    .split('/')
    .filter((segment) => segment !== '' && segment !== '.')
    .reduce((folder, segment) => (segment === '..' ? parentOf(folder) : childOf(folder, segment)), base);
}

/** The deepest folder that holds all of these, with its last slash. */
export function commonFolder(paths: readonly string[]): string {
  let folder = (paths[0] ?? '').replace(/[^/]*$/, '');
  for (const path of paths) while (!path.startsWith(folder)) folder = folder.replace(/[^/]*\/$/, '');
  return folder;
}

const PRINTED = /\.(log|out)$|^std(out|err)$|(log|out|train|eval|result|metric|hist|progress|_test).*\.txt$/i;
const RESULTS_FOLDER = /\/(results?|scores|metrics|logs?|outputs?)\/[^/]+$/i;

export function fileName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function fileStem(path: string): string {
  return fileName(path).replace(/(?<=.)\.[^.]*(\.gz)?$/, '');
}

export function folderName(path: string): string {
  return path.split('/').at(-2) ?? '';
}

/** Data sets keep labels in a million `.txt` files, so one is opened only for a telling name. */
export function mayBePrinted(path: string): boolean {
  if (/\/wandb\/(.*\/)?(debug[\w.-]*|output)\.log$/.test(path)) return false;
  return PRINTED.test(fileName(path)) || (path.endsWith('.txt') && RESULTS_FOLDER.test(path));
}

export const mayBeJson = (path: string): boolean =>
  /\.jsonl?$/i.test(path) || (path.endsWith('.txt') && mayBePrinted(path));

const CONVENTIONAL_STEM =
  /^((train(ing|er)?|eval|val|test|wandb)[-_]?)?(metrics|results?|progress|logs?|history|summary|scalars|state|measures)?$|^(ood[-_]lens(-probe)?|(std)?out(put)?)$/i;

/** `metrics.csv` is the log of its folder, but `resnet.csv` may lie beside other runs. */
export function runNameOfFile(path: string): string | undefined {
  const stem = fileStem(path);
  return CONVENTIONAL_STEM.test(stem) ? undefined : stem;
}

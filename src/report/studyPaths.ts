import { basename, dirname, relative, sep } from 'node:path';
import type { Study } from '../study/study';

/** A report is passed around, so it names files from the study's folder and never gives away what lies above. */
export class StudyPaths {
  /** Absolute paths of the logs and study files, in order. */
  readonly inputs: readonly string[];
  private readonly root: string;

  constructor({ runs, studyFiles }: Study) {
    const logs = [...new Set(runs.flatMap(({ run }) => run.files))].sort();
    this.inputs = [...studyFiles.map(({ path }) => path), ...logs];
    this.root = this.inputs.reduce(folderHolding, dirname(this.inputs[0] ?? ''));
  }

  /** The folder's own name. */
  get name(): string {
    return basename(this.root);
  }

  of(file: string): string {
    return relative(this.root, file).replaceAll(sep, '/');
  }

  /** For a message that may quote an absolute path. */
  within(text: string): string {
    return this.name === '' ? text : text.replaceAll(this.root + sep, '');
  }
}

function folderHolding(folder: string, file: string): string {
  const holds = relative(folder, file).split(sep)[0] !== '..';
  return holds || dirname(folder) === folder ? folder : folderHolding(dirname(folder), file);
}

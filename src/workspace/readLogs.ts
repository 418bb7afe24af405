import { Unread } from '../study/examples';
import { buffer } from 'node:stream/consumers';
import { FORMATS } from '../logs/formats';
import { readBytes } from '../logs/packed/gzip';
import { absolutePath, Disk, Pacer } from './disk';
import type { ReadingRules } from './followedFile';
import { FollowedLog } from './followedLog';
import { LogIndex, type OnProgress, type LogSnapshot } from './logIndex';

const STANDARD_INPUT = '-';
/** Piped text has no name to tell its format, so it is tried under each of these. */
const PIPED_AS = ['', '.json', '.csv', '.log', '.csv.gz'];

/** It is read as a file `stdin` in the working folder would be. */
async function readStandardInput(rules: ReadingRules): Promise<FollowedLog> {
  const log = new FollowedLog(absolutePath('stdin'), rules, true, rules.flags);
  const bytes = await buffer(process.stdin);
  log.size = bytes.length;
  for (const suffix of PIPED_AS) {
    const content = await readBytes(FORMATS, { path: log.path + suffix, stated: log.stated }, bytes);
    // Where no name gives a run, the first that gave a reason stands.
    if (content?.parts.length) return Object.assign(log, { content });
    log.content ??= content;
  }
  return log;
}

/** Reads files and folders once, taking every writer to have stopped. `use` is called again whenever it needs files of examples. */
export async function withLogs<Result>(
  paths: string[],
  use: (snapshot: LogSnapshot) => Result | Promise<Result>,
  onProgress?: OnProgress,
  flags?: ReadingRules['flags'],
): Promise<Result> {
  const rules = { disk: new Disk(), pacer: new Pacer(), quietMs: 0, flags };
  const piped = paths.includes(STANDARD_INPUT) ? await readStandardInput(rules) : undefined;
  const roots = paths.map((path) => (piped && path === STANDARD_INPUT ? piped.path : path));
  const index = new LogIndex(roots, rules, undefined, piped);
  await index.refreshRoots();
  for (;;) {
    await index.readFound(onProgress);
    try {
      return await use(await index.snapshot());
    } catch (error) {
      if (!(error instanceof Unread && index.want(error.wanted))) throw error;
    }
  }
}

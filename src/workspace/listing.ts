import { opendirSync } from 'node:fs';
import { posix } from 'node:path';
import { bucketsOf } from '../buckets';
import { childOf, fileName } from '../logs/paths';
import { USUAL_NAMES } from '../logs/traits';
import { suggestsLogs } from '../reading/guess/trainingFiles';
import { count } from '../text/phrases';
import { realPathOf, statOf, type Pacer } from './disk';

/** Everyone knows that these hold no logs, so they are not worth a report. */
export const TOOL_FOLDER =
  /\/(\.(git|hg|svn|dvc|idea|vscode(-[a-z]+)?|cache|tox|nox|npm|cargo|rustup|ipynb_checkpoints|[a-z]+_cache)|__pycache__|__MACOSX|[^/]*\.(egg|dist)-info)$/;
const ENVIRONMENT_MARKS = ['pyvenv.cfg', 'conda-meta'];
/** An image, a sound or an array: what data sets are made of. */
export const SAMPLE =
  /\.(jpe?g|png|gif|bmp|tiff?|webp|wav|flac|mp3|ogg|mp4|avi|webm|np[yz]|dcm|nii(\.gz)?|ply|xml|arrow|tfrecords?|(?<!\.pth\.)tar)$/i;

const reasonAmong =
  (...reasons: [pattern: RegExp, reason: string][]) =>
  (text: string): string | undefined =>
    reasons.find(([pattern]) => pattern.test(text))?.[1];

/** Why a folder is not entered, judging by its path. */
export const whyNotEntered = reasonAmong(
  [/\/(node_modules|(site|dist)-packages)$/, 'It holds installed packages.'],
  [/\/\.trash$/, 'It holds deleted runs.'],
  [
    /\/([0-9a-f]{32}\/artifacts|mlartifacts|run-[^/]+\/(tmp|files\/(media|code)))$/,
    "It holds a tracker's artifacts, not its metrics.",
  ],
);

/** For the name of a file that may well hold scores, in a form that is not read. */
export const whyUnsupported = reasonAmong(
  [/^(?!~\$).*\.(xls|ods|numbers)$/i, 'This kind of spreadsheet is not read. Save it as .xlsx or CSV.'],
  [
    /\.([ct]sv|jsonl?|ndjson|log|out)\.(bz2|xz|zst|zip)$/i,
    'Of compressed files, only .gz is read. Unpack it.',
  ],
  [
    /(result|metric|score|histor|summar).*\.(feather|pkl|pickle|npz)$/i,
    'Feather files, arrays and pickles are not read. Save it as CSV or Parquet.',
  ],
);

/** A kind of entry is taken for a data set after this many that hold no log, and none that does. */
const MOST_MISSES = 50;
/** The same for a name such as `results`. */
const MOST_LIKELY_MISSES = 1000;

/** Tells which of a folder's files, or subfolders, are more of a data set. */
export class Sampling {
  /** By kind. It is negative for a kind that has had a log. */
  private readonly misses = new Map<string, number>();

  constructor(private readonly ofFolders: boolean) {}

  note(path: string, isData: boolean): void {
    const [series, extension] = this.kindsOf(path);
    // A numbered series counts once against its extension, so that `resnet.jsonl` is read beside `gen_0001.jsonl`.
    for (const kind of isData && this.misses.has(series) ? [series] : [series, extension])
      this.misses.set(kind, isData ? (this.misses.get(kind) ?? 0) + 1 : -Infinity);
  }

  isLikelyData(path: string): boolean {
    const [series = 0, extension = 0] = this.kindsOf(path).map((kind) => this.misses.get(kind));
    return (
      series >= 0 && Math.max(series, extension) >= (suggestsLogs(path) ? MOST_LIKELY_MISSES : MOST_MISSES)
    );
  }

  private kindsOf(path: string): [series: string, extension: string] {
    return [fileName(path).replace(/[\da-f]{8,}|\d+/g, '0'), `/${this.ofFolders ? '' : posix.extname(path)}`];
  }
}

const MOST_ENTRIES = 1_000_000;

export interface Entry {
  path: string;
  isFolder: boolean;
  /** Where a symbolic link leads. */
  target?: string;
}

/** What was not looked at, and why. */
export interface Omission {
  path: string;
  detail: string;
  failed?: boolean;
  /** The search gave up there, so a log may have been missed. */
  gaveUp?: boolean;
}

export interface Listing {
  /** Folders and wanted files, by name. */
  entries: Entry[];
  omissions: Omission[];
  samples: number;
  /** How many entries of any kind were seen. */
  size: number;
  isEnvironment?: boolean;
  /** A link that leads nowhere may come to lead somewhere with no change to its folder. */
  hasDanglingLink?: boolean;
}

export interface FileFilter {
  wants(path: string): boolean;
  excludes?(path: string): boolean;
}

/** Streams a folder's entries, so that only those of interest are held. Pipes and devices are left out. */
export async function list(folder: string, filter: FileFilter, pacer: Pacer): Promise<Listing> {
  const listing: Listing = { entries: [], omissions: [], samples: 0, size: 0 };
  const unread: Omission[] = [];
  const add = (path: string, kind?: { isDirectory(): boolean; isFile(): boolean }, target?: string): void => {
    const isFolder = kind?.isDirectory() === true;
    if (isFolder || (kind?.isFile() && filter.wants(path))) listing.entries.push({ path, isFolder, target });
  };
  const handle = opendirSync(folder, { bufferSize: 256 });
  try {
    for (let dirent; listing.size < MOST_ENTRIES && !pacer.stopped && (dirent = handle.readSync());) {
      const { name } = dirent;
      const path = childOf(folder, name);
      listing.isEnvironment ||= ENVIRONMENT_MARKS.includes(name);
      const detail = dirent.isDirectory() ? undefined : whyUnsupported(name);
      if (detail) unread.push({ path, detail });
      else if (!dirent.isDirectory() && SAMPLE.test(name)) listing.samples++;
      else if (dirent.isDirectory() || dirent.isFile()) add(path, dirent);
      else if (statOf(path)) add(path, statOf(path), realPathOf(path));
      else {
        listing.hasDanglingLink = true;
        if (filter.wants(path) || !name.includes('.'))
          unread.push({ path, detail: 'It is a link that leads nowhere.' });
      }
      if (++listing.size % 256 === 0) await pacer.pause();
    }
  } finally {
    handle.closeSync();
  }
  if (listing.size === MOST_ENTRIES) {
    const detail = `Only its first ${count(MOST_ENTRIES, 'entry', 'entries')} were looked at.`;
    listing.omissions.push({ path: folder, detail, gaveUp: true });
    for (const path of USUAL_NAMES.map((name) => childOf(folder, name)))
      add(path, statOf(path), realPathOf(path));
  }
  const reported = unread.filter(({ path }) => !filter.excludes?.(path));
  for (const alike of bucketsOf(reported, ({ detail }) => detail).values())
    listing.omissions.push(inOneLine(alike));
  listing.entries.sort(byPath);
  return listing;
}

export const byPath = (a: { path: string }, b: { path: string }): number => (a.path < b.path ? -1 : 1);

/** It is a fault only where a name suggests scores, and is no tracker's alias. */
function inOneLine(alike: Omission[]): Omission {
  const missed = alike
    .sort(byPath)
    .find(({ path }) => suggestsLogs(path) && !/^(latest|debug)/.test(fileName(path)));
  const { path, detail } = missed ?? alike[0];
  const others = alike.length > 1 ? ` The same goes for ${count(alike.length - 1, 'more file')} here.` : '';
  return { path, detail: detail + others, failed: missed !== undefined };
}

import { idsIn, type Log } from '../logs/rows';
import type { RunHints } from '../logs/run';
import { memo } from '../memo';
import { valuesOf } from '../reading/keys/values';
import { bucketsOf } from '../buckets';
import { isRow } from './facts/steps';
import type { LoggedKeys } from './roles/resolveRoles';

/** Finds the runs whose keys are laid out alike, so that their roles are worked out once. */
export class Layouts {
  private known = new Map<string, LoggedKeys>();
  private pools = new Map<string, { runs: readonly Log[]; layout: LoggedKeys }>();

  /** The rows of a table share one layout, so that a blank cell does not change what the other columns mean. */
  assign(all: readonly Log[]): (run: Log) => LoggedKeys {
    const rows = all.filter((run) => isRow({ log: run }));
    const tableOf = tableFinder(rows);
    const tables = bucketsOf(rows, tableOf);
    // Like files of one model each are a table too.
    const isLone = (row: Log): boolean => tables.get(tableOf(row))?.length === 1 && idsIn(row).length === 1;
    const poolOf = (run: Log): string =>
      !isRow({ log: run }) ? logText(run) : isLone(run) ? `rows ${logText(run)}` : tableOf(run);
    const layouts = new Map<Log, LoggedKeys>();
    const before = this.pools;
    this.pools = new Map();
    for (const [name, runs] of bucketsOf(all, poolOf)) {
      const last = before.get(name);
      const isSame = last?.runs.length === runs.length && runs.every((run, at) => run === last.runs[at]);
      const layout = isSame ? last.layout : this.layoutOf(runs);
      this.pools.set(name, { runs, layout });
      for (const run of runs) layouts.set(run, layout);
    }
    // Each new key of a growing run leaves a layout behind.
    if (this.known.size > 2 * all.length + 100) this.known = new Map();
    return (run) => layouts.get(run) ?? this.layoutOf([run]);
  }

  private layoutOf(runs: readonly Log[]): LoggedKeys {
    const distinct = <Part>(partOf: (run: Log) => Part): Part[] => [...new Set(runs.map(partOf))];
    const longestFirst = distinct(({ series }) => series.keys).sort((a, b) => b.length - a.length);
    const keys = [...new Set(longestFirst.flat())];
    const isTable = isRow({ log: runs[0] });
    const hints = {
      keys: new Map(distinct(({ hints }) => hints.keys).flatMap((each) => [...(each ?? [])])),
      sets: new Map(distinct(({ hints }) => hints.sets).flatMap((each) => [...(each ?? [])])),
    };
    const values = valuesOf(runs, keys, isTable, hints);
    const text = JSON.stringify([isTable, keys, hintText(hints), [...values]]);
    const known = this.known.get(text) ?? { keys, hints, isTable, values };
    this.known.set(text, known);
    return known;
  }
}

/** Names a row's table. A table may be split into one file a set, and a row need not be in all of them. */
function tableFinder(rows: readonly Log[]): (row: Log) => string {
  const tables = new Map<string, string>();
  const spread = rows.filter(({ files }) => files.length > 1).sort((a, b) => b.files.length - a.files.length);
  for (const { files } of spread) {
    const table = tables.get(files.find((file) => tables.has(file)) ?? '') ?? files[0];
    for (const file of files) if (!tables.has(file)) tables.set(file, table);
  }
  return ({ files }) => tables.get(files[0]) ?? files[0];
}

const logText = memo(({ series, hints }: Log) => JSON.stringify(series.keys) + hintText(hints));

/** Only what bears on roles: standard errors, for one, differ in every run. */
function hintText({ keys, sets }: RunHints): string {
  const fields = ['set', 'metric', 'role', 'direction', 'isScore', 'group'];
  return JSON.stringify([[...(keys ?? [])], [...(sets ?? [])]], fields);
}

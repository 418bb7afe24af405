/** Gives a run its roles. A table is described once, and each of its rows is a position in its columns. */
import { type IdParts } from '../logs/names';
import { isTable, labelsAt, seriesOfRow, valueInRow, type Log, type Table } from '../logs/rows';
import type { Run, Scalar } from '../logs/run';
import { type LogFacts } from '../logs/run';
import { lastValue, seriesOf, type SeriesTable } from '../logs/seriesTable';
import { memo } from '../memo';
import { modelSize, tellsOrigin } from '../reading/names/model';
import { trainedOn } from './facts/origin';
import { countCheckpoints } from './facts/steps';
import { type LoggedKeys, type Roles } from './roles/resolveRoles';
import { setFactsOf } from './roles/setFacts';
import { Rules, type Placed, type Rulebook } from './rules';
import { type AnalysisSettings, type Comparison, type KeyInfo, type StudyFile, type StudyRun } from './study';

/** What the runs with one layout, one set of rules and one training domain share. */
type Description = Pick<StudyRun, 'keys' | 'comparison' | 'sets' | 'settings' | 'studyFile'> &
  Pick<Roles, 'hparamKeys'>;

function describe(roles: Roles, rules: Rules, { hints }: LogFacts): Description {
  const { keys, comparison, hparamKeys } = roles;
  const sets = hints.sets ? setFactsOf(keys, rules, hints.sets) : roles.sets;
  return { keys, comparison, hparamKeys, sets, settings: rules.settings, studyFile: rules.studyFile };
}

/** A run may lack some keys of the runs like it, as a row with blank cells does. */
function keysIn({ keys: own }: SeriesTable, keys: readonly KeyInfo[]): readonly KeyInfo[] {
  const has = own.length === keys.length ? undefined : new Set(own);
  return has ? keys.filter(({ key }) => has.has(key)) : keys;
}

/** Adds the keys that hold one value. A learning rate that changes is a series, not a setting. */
function withSettled(
  logged: Run['hparams'],
  { hparamKeys }: Description,
  valuesOf: (key: string) => Float64Array,
): Run['hparams'] {
  let hparams: Map<string, Scalar> | undefined;
  for (const { key, isChosen } of hparamKeys) {
    const values = valuesOf(key);
    const last = values.at(-1) ?? NaN;
    if (!logged.has(key) && Number.isFinite(last) && (isChosen || values.every((value) => value === last)))
      (hparams ??= new Map(logged)).set(key, last);
  }
  return hparams ?? logged;
}

/** Most questions about a large table never ask a row for more than its position, so the rest waits until they do. */
class Row implements StudyRun {
  readonly id: string;
  readonly inTable: SeriesTable;
  readonly idParts: IdParts;
  readonly comparison: Comparison;
  readonly sets: StudyRun['sets'];
  readonly settings: AnalysisSettings;
  readonly studyFile: StudyFile | null;
  readonly checkpoints = 1;
  readonly growing = false;
  private known?: Partial<Pick<StudyRun, 'series' | 'keys' | 'hparams' | 'size'>>;

  constructor(
    readonly log: Table,
    readonly row: number,
    private readonly shared: Description,
  ) {
    this.id = log.ids[row];
    this.inTable = log.series;
    this.idParts = log.idParts[row];
    this.comparison = shared.comparison;
    this.sets = shared.sets;
    this.settings = shared.settings;
    this.studyFile = shared.studyFile;
  }

  get series(): SeriesTable {
    return ((this.known ??= {}).series ??= seriesOfRow(this.log, this.row));
  }

  get keys(): readonly KeyInfo[] {
    const { rows, series, ids } = this.log;
    const hasAll = rows.keepsBlanks || series.values.length === series.keys.length * ids.length;
    return ((this.known ??= {}).keys ??= keysIn(hasAll ? series : this.series, this.shared.keys));
  }

  get hparams(): StudyRun['hparams'] {
    const { log, row, shared } = this;
    return ((this.known ??= {}).hparams ??= withSettled(
      labelsAt(log.rows.labels, row, log.hparams),
      shared,
      (key) => Float64Array.of(valueInRow(log.series, key, row) ?? NaN),
    ));
  }

  get size(): number | null {
    const known = (this.known ??= {});
    return known.size === undefined ? (known.size = modelSize(this)) : known.size;
  }
}

export function describeLog(log: Log, rulesOf: Rulebook, layout: LoggedKeys, growing: boolean): StudyRun[] {
  const rolesUnder = (rules: Rules, run: Placed, hparams: Run['hparams']): Roles =>
    rules.rolesOf(layout, trainedOn({ ...run, hparams, studyFile: rules.studyFile }, log.series.keys));
  if (!isTable(log)) {
    const { id, idParts, series } = log;
    const run = { id, idParts, log, series };
    const shared = describe(rolesUnder(rulesOf(run), run, log.hparams), rulesOf(run), log);
    const keys = keysIn(series, shared.keys);
    const hparams = withSettled(log.hparams, shared, (key) => seriesOf(series, key).values);
    const [checkpoints, size] = [countCheckpoints(run, keys), modelSize({ ...run, hparams })];
    return [{ id, idParts, log, series, growing, ...shared, keys, hparams, checkpoints, size }];
  }
  const tellsOrigins = log.rows.labels.some(({ name }) => tellsOrigin(name));
  const [described, rolesOfAll] = [memo(describe), memo(rolesUnder)];
  return log.ids.map((id, row) => {
    const run = { id, idParts: log.idParts[row], log };
    const rules = rulesOf(run);
    const roles =
      tellsOrigins || rules.studyFile?.content.domains
        ? rolesUnder(rules, run, labelsAt(log.rows.labels, row, log.hparams))
        : rolesOfAll(rules, run, log.hparams);
    return new Row(log, row, described(roles, rules, log));
  });
}

/** The same run with other values, which are its own from then on. A spread would lose what a row works out. */
export function withValues(run: StudyRun, changes: Pick<StudyRun, 'series'> & Partial<StudyRun>): StudyRun {
  return Object.create(run, Object.getOwnPropertyDescriptors({ inTable: undefined, ...changes }));
}

/** A key's last value. Undefined if the run has none. */
export function lastLogged(run: StudyRun, key: string): number | undefined {
  return run.inTable ? valueInRow(run.inTable, key, run.row ?? 0) : lastValue(run.series, key);
}

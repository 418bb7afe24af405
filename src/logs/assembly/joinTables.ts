/** Joins the tables of a folder on their models' names, column by column. */
import { bucketsOf } from '../../buckets';
import { memo } from '../../memo';
import { isBookkeeping, isOneShape, shapeOf, type TableShape } from '../../reading/guess/sameRun';
import { nameWithin, type Name } from '../names';
import { fileStem } from '../paths';
import { labelsAt, partsOfRows, valueInRow, type LabelColumn, type Rows } from '../rows';
import { packSeries, positionOf } from '../seriesTable';
import { compareText, joined, mergeMaps, type Draft } from './draft';
import { bySettings, inWritingOrder, mergeDrafts, type Variant } from './mergeDrafts';
import { isSameValue } from './mergedSeries';

type TableDraft = Draft & { rows: Rows };

/** Where a model lies in one table. `series` is the whole table's. */
interface RowAt extends Variant {
  table: TableDraft;
  row: number;
}

/** Only tables of one shape join, as with a file for each test set. */
export const joinTables = memo(
  (tables: readonly Draft[]): Draft[] => {
    const kinds: { shape: TableShape; members: Draft[] }[] = [];
    const files = [...bucketsOf(tables, ({ files }) => files[0])].sort(([a], [b]) => compareText(a, b));
    for (const [, own] of files) {
      const shape = shapeOf(own[0]);
      const kind = kinds.find((each) => isOneShape(each.shape, shape));
      if (kind) kind.members = kind.members.concat(own);
      else kinds.push({ shape, members: own });
    }
    return kinds.flatMap(({ members }) => (shareModels(members) ? joinAlike(members) : members));
  },
  (tables) => ({ owner: tables[0], inputs: tables }),
);

function shareModels(members: readonly Draft[]): boolean {
  const names = members.length > 1 ? members.flatMap((each) => each.rows?.names ?? each) : [];
  return new Set(names.map(({ name }) => name)).size < names.length;
}

function joinAlike(members: readonly Draft[]): Draft[] {
  // Models with examples or facts of their own were read as runs, and join as any logs do.
  const loose = members.filter(({ rows }) => !rows);
  if (
    loose.some(({ examples }) => examples) ||
    bucketsOf(loose, ({ files }) => files[0]).size < loose.length
  ) {
    const runs = members.flatMap((table) => partsOfRows(table) as Draft[]);
    return [...bucketsOf(runs, ({ name }) => name).values()].flatMap(mergeDrafts);
  }
  const tables = members.map(inColumns);
  const models = [...bucketsOf(tables.flatMap(rowsIn), ({ name }) => name).values()].flatMap((own) =>
    own.length > 1 ? bySettings(own) : [own],
  );
  const shares = models.map(shareThatDiffers);
  // Where two versions of a table differ, each keeps even the rows that agree.
  const kept = shares.every((share) => share === 0)
    ? models
    : models.flatMap((own, model) =>
        own.map((each, at) => [at > 0 || shares[model] > 0.5 ? { ...each, ...nameInFile(each) } : each]),
      );
  const byTables = bucketsOf(kept, (own) => own.map(({ table }) => tables.indexOf(table)).join());
  return [...byTables.values()].map((alike) => tableOf(alike.sort(([a], [b]) => a.row - b.row)));
}

const nameInFile = (row: RowAt): Name => nameWithin(fileStem(row.table.files[0]), row);

const valueIn = ({ series, row }: RowAt, key: string): number | undefined => valueInRow(series, key, row);

/** How far a table's row is from the model's last values, at most. Settings may differ, as a leaderboard's shots do. */
function shareThatDiffers(rows: readonly RowAt[]): number {
  const shares = rows.slice(0, -1).map((row, at) => {
    let [compared, differing] = [0, 0];
    for (const key of row.series.keys) {
      const value = valueIn(row, key);
      const last = rows.findLast((other, place) => place > at && valueIn(other, key) !== undefined);
      if (value === undefined || !last || isBookkeeping(key)) continue;
      compared++;
      differing += Number(!row.settings?.has(key) && !isSameValue(value, valueIn(last, key) ?? NaN));
    }
    return differing && differing / compared;
  });
  return Math.max(0, ...shares);
}

/** A file of one model is a table of one row. */
function inColumns(draft: Draft): TableDraft {
  const { rows = rowsOf([[draft]], false) } = draft;
  return { ...draft, name: undefined, nameParts: undefined, settings: undefined, rows };
}

function rowsIn(table: TableDraft): RowAt[] {
  const { rows, series, hparams } = table;
  return rows.names.map(({ name, nameParts }, row) => {
    const [labels, settings] = [labelsAt(rows.labels, row, hparams), labelsAt(rows.settings, row)];
    return { name, nameParts, table, row, series, hparams: labels, settings };
  });
}

function rowsOf(models: readonly (readonly Variant[])[], keepsBlanks: boolean): Rows {
  const columns = (kind: 'hparams' | 'settings'): LabelColumn[] => {
    const maps = models.map((own) => mergeMaps(own.map((each) => each[kind])));
    const names = new Set(maps.flatMap((map) => [...(map?.keys() ?? [])]));
    return [...names].map((name) => ({ name, cells: maps.map((map) => map?.get(name)) }));
  };
  const names = models.map(([{ name, nameParts }]) => ({ name, nameParts }));
  return { names, labels: columns('hparams'), settings: columns('settings'), keepsBlanks };
}

/** The models that are in the very same tables. */
function tableOf(models: readonly RowAt[][]): Draft {
  const given = models[0].map(({ table }) => table);
  const tables = inWritingOrder(given);
  const keys = [...new Set(tables.flatMap(({ series }) => series.keys))];
  const columns = keys.map((key) => {
    const sources = tables.flatMap((table) =>
      positionOf(table.series, key) === undefined ? [] : given.indexOf(table),
    );
    const [steps, values]: number[][] = [[], []];
    models.forEach((own, model) => {
      const value = sources.reduce<number | undefined>(
        (last, at) => valueIn(own[at], key) ?? last,
        undefined,
      );
      if (value !== undefined) values[steps.push(model) - 1] = value;
    });
    return [key, { steps, values }] as const;
  });
  const main = tables[tables.length - 1];
  const whole = joined(tables, packSeries(new Map(columns)));
  const copies = main.series.keys.length === keys.length ? whole.files.slice(1) : [];
  const keepsBlanks = tables.length === 1 && main.rows.keepsBlanks;
  return { ...whole, hparams: new Map(), isPartOfTable: true, copies, rows: rowsOf(models, keepsBlanks) };
}

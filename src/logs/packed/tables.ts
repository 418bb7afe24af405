/** Parquet files and workbooks. Their cells are read exactly as the same table saved as CSV is. */

import { brotliDecompressSync, gunzipSync } from 'node:zlib';
import type { FileMetaData, parquetReadObjects } from 'hyparquet';
import { readTogether } from '../../reading/pathReader';
import { quoted } from '../../text/phrases';
import { skipped, unreadable } from '../format';
import type { ByteSource, LogContent, LogFile, PackedFormat, RunPart } from '../format';
import { nameWithin } from '../names';
import { LIMITS, refusedFor, contentOf, countedIn } from '../problemList';
import { asBuffer } from '../lines/encoding';
import { LineReader } from '../lines/lineReader';
import { fileName } from '../paths';
import { partsOfRows } from '../rows';
import { TableSyntax } from '../table/tableSyntax';

/** A column with more bytes a row holds texts or images, which are never read. */
const MOST_BYTES_A_CELL = 400;
/** Enough to tell a data set by. */
const FIRST_ROWS = 256;
const MOST_CELLS_AT_ONCE = 2 ** 22;
/** pandas gives its unnamed index this name in Parquet, and none in a CSV. */
const INDEX = '__index_level_0__';

/** Lists and bytes are blank. */
function cellText(cell: unknown): string {
  const text =
    (cell instanceof Date ? cell.toJSON() : typeof cell === 'object' ? '' : String(cell ?? '')) ?? '';
  return /[\r\n",;|\t]/.test(text) ? `"${text.replace(/[\r\n]+/g, ' ').replaceAll('"', '""')}"` : text;
}

const asCsv = (rows: readonly unknown[][]): Buffer =>
  Buffer.from(rows.map((row) => `${row.map(cellText).join(',')}\n`).join(''));

export async function openParquet({ size, read }: ByteSource): Promise<{
  metadata: FileMetaData;
  read(columns: string[], rowStart: number, rowEnd: number): ReturnType<typeof parquetReadObjects>;
}> {
  const [library, zstd] = await Promise.all([import('hyparquet'), import('fzstd')]);
  const slice = (start: number, end = size): ArrayBuffer => new Uint8Array(read(start, end - start)).buffer;
  const file = { byteLength: size, slice };
  const compressors = {
    GZIP: (bytes: Uint8Array) => gunzipSync(bytes),
    BROTLI: (bytes: Uint8Array) => brotliDecompressSync(bytes),
    ZSTD: (bytes: Uint8Array) => zstd.decompress(bytes),
  };
  const metadata = await library.parquetMetadataAsync(file);
  return {
    metadata,
    read: (columns, rowStart, rowEnd) =>
      library.parquetReadObjects({ file, metadata, compressors, columns, rowStart, rowEnd }),
  };
}

async function readParquet(file: LogFile, source: ByteSource): Promise<LogContent> {
  const { metadata, read } = await openParquet(source);
  const [group] = metadata.row_groups;
  const leaves = group?.columns.flatMap(({ meta_data }) => meta_data ?? []) ?? [];
  const paths = leaves.map((leaf) => leaf.path_in_schema).sort(([a], [b]) => +(b === INDEX) - +(a === INDEX));
  const columns = new Set(paths.map(([column]) => column));
  // Each column has some bytes of its own, however few its rows.
  const mostBytes = 2 ** 16 + MOST_BYTES_A_CELL * Number(group?.num_rows);
  for (const leaf of leaves)
    if (leaf.total_uncompressed_size > mostBytes) columns.delete(leaf.path_in_schema[0]);

  const reader = new LineReader(new TableSyntax(file.path), file);
  reader.read(asCsv([paths.map((names) => (names[0] === INDEX ? '' : names.join('/')))]));
  const total = columns.size > 0 ? Number(metadata.num_rows) : 0;
  for (let start = 0, end = 0; !reader.done && start < total; start = end) {
    end = Math.min(total, start + (start ? Math.ceil(MOST_CELLS_AT_ONCE / paths.length) : FIRST_ROWS));
    const rows = await read([...columns], start, end);
    reader.read(
      asCsv(rows.map((row) => paths.map((names) => names.reduce((cell, name) => cell?.[name], row)))),
    );
  }
  const content = reader.content();
  return { ...content, format: 'parquet', problems: countedIn('Row', content.problems) };
}

export const parquet: PackedFormat = {
  mayHold: (path) => /\.parquet$/i.test(path),
  isSurelyNamed: (name) => /^(results|metrics|history|summary)\.parquet$/i.test(name),
  recognises: ({ head }) => asBuffer(head).toString('latin1', 0, 4) === 'PAR1',
  unpack: (file, source) => readParquet(file, source).catch(unreadable('parquet', 'Parquet')),
};

async function readWorkbook(file: LogFile, bytes: Uint8Array): Promise<LogContent> {
  const all = await (await import('read-excel-file/universal')).default(bytes);
  const filled = all.filter(({ data }) => data.flat().some((cell) => /\d/.test(`${cell}`)));
  const read = filled.map(({ sheet, data }) => {
    // Among several, a sheet's name does what a file's would: it may name a run, a test set or a metric.
    const path = filled.length > 1 ? file.path.replace(/[^/]*$/, () => `${sheet}.csv`) : file.path;
    const reader = new LineReader(new TableSyntax(path), { ...file, path });
    reader.read(asCsv(data));
    return { sheet, path, ...reader.content() };
  });
  const sheets = read.length > 1 ? readTogether(read) : read;
  if (sheets.every((sheet) => sheet.skipped))
    return skipped('xlsx', sheets[0]?.skipped ?? 'It holds no numbers.');
  const models = sheets.map(({ parts }) => parts.flatMap(partsOfRows));
  const scores = models.flatMap((own) => [
    ...new Set(own.flatMap(({ name, series }) => series.keys.map((key) => `${name}\0${key}`))),
  ]);
  const apart = (part: RunPart, sheet: string): RunPart => ({
    ...part,
    ...nameWithin(sheet, part),
    hparams: new Map([['sheet', sheet], ...part.hparams]),
  });
  const clashes = new Set(scores).size < scores.length;
  const found = sheets.map(({ sheet, parts, problems, omitted, skipped: why }, at) => ({
    parts: clashes ? models[at].map((part) => apart(part, sheet)) : parts,
    problems: why
      ? [{ message: `Sheet ${quoted(sheet)} was not read. ${why}` }]
      : countedIn(`In sheet ${quoted(sheet)}, row`, problems),
    omitted,
  }));
  return { ...contentOf('xlsx', found), reading: sheets.find(({ reading }) => reading)?.reading };
}

/** Excel's workbooks, a table a sheet. A name that begins with `~$` is its lock on an open one. */
export const workbook: PackedFormat = {
  mayHold: (path) => /\.xls[xm]$/i.test(path) && !fileName(path).startsWith('~$'),
  recognises: ({ path, head }) =>
    workbook.mayHold(path) || (head[0] === 0x50 && asBuffer(head).includes('xl/work')),
  unpack: async (file, { size, read }) =>
    size > LIMITS.workbookBytes
      ? refusedFor('xlsx', 'workbookBytes')
      : readWorkbook(file, read(0, size)).catch(unreadable('xlsx', 'a workbook')),
};

import crc32 from 'crc-32';
import { message } from '../tensorboard/writeEvents';

/** Values are JSON text, and `>` in a key nests it. */
function itemsRecord(field: number, values: Record<string, string | number>): Uint8Array {
  const items = Object.entries(values).map(([key, json]) =>
    message((pbf) => {
      const path = key.split('>');
      path.forEach((name) => pbf.writeStringField(path.length > 1 ? 2 : 1, name));
      pbf.writeStringField(16, String(json));
    }),
  );
  const body = message((pbf) => items.forEach((item) => pbf.writeBytesField(1, item)));
  return message((pbf) => pbf.writeBytesField(field, body));
}

export const row = (values: Record<string, string | number>) => itemsRecord(2, values);
export const config = (values: Record<string, string | number>) => itemsRecord(5, values);

export function stepDeclaration(key: string): Uint8Array {
  const metric = message((pbf) => {
    pbf.writeStringField(2, '*');
    pbf.writeStringField(4, key);
  });
  return message((pbf) => pbf.writeBytesField(12, metric));
}

/** Frames records as LevelDB's log does, in blocks of 32 KiB. */
export function runFile(records: Uint8Array[]): Buffer {
  const pieces = [Buffer.from(':W&B\xe1\xbe\0', 'latin1')];
  let room = 32_768 - 7;
  for (const record of records) {
    for (let at = 0, first = true; first || at < record.length; first = false) {
      if (room < 7) {
        pieces.push(Buffer.alloc(room));
        room = 32_768;
      }
      const data = record.subarray(at, at + room - 7);
      at += data.length;
      const chunk = Buffer.concat([Buffer.alloc(7), data]);
      chunk.writeUInt16LE(data.length, 4);
      chunk[6] = at === record.length ? (first ? 1 : 4) : first ? 2 : 3;
      chunk.writeInt32LE(crc32.buf(chunk.subarray(6)));
      pieces.push(chunk);
      room -= chunk.length;
    }
  }
  return Buffer.concat(pieces);
}

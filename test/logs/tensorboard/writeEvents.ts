import crc32c from 'crc-32/crc32c';
import Pbf from 'pbf';

/** Encodes with pbf, which shares no code with the reader. */
export function message(write: (pbf: Pbf) => void): Uint8Array {
  const pbf = new Pbf();
  write(pbf);
  return pbf.finish();
}

export function event(step: number, ...values: Uint8Array[]): Uint8Array {
  return message((pbf) => {
    pbf.writeDoubleField(1, 1_700_000_000);
    if (step !== 0) pbf.writeVarintField(2, step);
    const summary = message((inner) => values.forEach((value) => inner.writeBytesField(1, value)));
    pbf.writeBytesField(5, summary);
  });
}

export function summaryValue(tag: string, write: (pbf: Pbf) => void): Uint8Array {
  return message((pbf) => {
    pbf.writeStringField(1, tag);
    write(pbf);
  });
}

export function simpleValue(tag: string, value: number): Uint8Array {
  return summaryValue(tag, (pbf) => pbf.writeFloatField(2, value));
}

export function scalar(tag: string, step: number, value: number): Uint8Array {
  return event(step, simpleValue(tag, value));
}

export function maskedChecksum(bytes: Uint8Array): number {
  const crc = crc32c.buf(bytes) >>> 0;
  return (((crc >>> 15) | (crc << 17)) + 0xa282ead8) >>> 0;
}

function withChecksum(bytes: Uint8Array): Uint8Array[] {
  const masked = Buffer.alloc(4);
  masked.writeUInt32LE(maskedChecksum(bytes));
  return [bytes, masked];
}

/** Frames each payload as a record of an event file. */
export function events(payloads: Uint8Array[]): Buffer {
  return Buffer.concat(
    payloads.flatMap((payload) => {
      const length = Buffer.alloc(8);
      length.writeUInt32LE(payload.length);
      return [...withChecksum(length), ...withChecksum(payload)];
    }),
  );
}

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

/** How many bytes `detectEncoding` looks at. */
export const SIGNATURE_BYTES = 4;

export function detectEncoding([first, second, third, fourth]: Uint8Array): Encoding {
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  if (first === 0xfe && second === 0xff) return 'utf-16be';
  if (first > 0 && second === 0 && third > 0 && fourth === 0) return 'utf-16le';
  if (first === 0 && second > 0 && third === 0 && fourth > 0) return 'utf-16be';
  return 'utf-8';
}

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** Drops a byte-order mark. What is not valid UTF-8 is taken as Windows-1252, as Excel saves it. */
export function decodeRange(bytes: Buffer, start: number, end: number, encoding: Encoding): string {
  if (encoding !== 'utf-8') return new TextDecoder(encoding).decode(bytes.subarray(start, end));
  const text = bytes.toString('utf8', start, end);
  if (text.charCodeAt(0) === 0xfeff) return text.slice(1);
  if (!text.includes('\ufffd') || bytes.subarray(start, end).includes('\ufffd')) return text;
  return new TextDecoder('windows-1252').decode(bytes.subarray(start, end));
}

/** A whole file's text, in UTF-8, UTF-16 or Windows-1252. */
export function decodeText(bytes: Uint8Array): string {
  return decodeRange(asBuffer(bytes), 0, bytes.length, detectEncoding(bytes));
}

/** The length without the zeros that a network mount shows where data has yet to arrive. */
export function filledLength(bytes: Uint8Array): number {
  let length = bytes.length;
  while (length > 0 && bytes[length - 1] === 0) length--;
  return length;
}

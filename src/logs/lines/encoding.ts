import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** UTF-8, or the UTF-16 that a byte order mark names, as PowerShell's redirection writes it. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

export const headText = ({ head }: { head: Uint8Array }): string => decodeText(head);

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** The length without the zeros that a network mount shows where data has yet to arrive. */
export function filledLength(bytes: Uint8Array): number {
  let length = bytes.length;
  while (length > 0 && bytes[length - 1] === 0) length--;
  return length;
}

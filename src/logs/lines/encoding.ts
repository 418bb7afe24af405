import { isUtf8 } from 'node:buffer';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type { LogProblem } from '../format';
import { problemAt } from '../problemList';

/** UTF-8, or the UTF-16 that a byte order mark names, as PowerShell's redirection writes it. */
export const decodeText = (bytes: Uint8Array): string => legacyHookDecode(bytes);

export const NOT_UTF8 = 'is not UTF-8, so some of its characters are lost. Save the file as UTF-8';

/** For a file that is decoded whole: the first line that lost characters. U+FFFD itself may be valid text. */
export function lostCharacters(text: string, bytes: Uint8Array): LogProblem[] {
  if (isUtf8(bytes) || getBOMEncoding(bytes)?.startsWith('utf-16')) return [];
  return [problemAt(text.slice(0, text.indexOf('\ufffd')).split('\n').length, NOT_UTF8)];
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

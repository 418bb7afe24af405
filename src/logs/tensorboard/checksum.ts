const POLYNOMIAL = 0x82f63b78;
const MASK_OFFSET = 0xa282ead8;

/** Row k holds each byte's effect on the CRC when k more bytes follow it. */
const TABLE = new Int32Array(8 * 256);
for (let index = 0; index < TABLE.length; index++) {
  let crc = index < 256 ? index : TABLE[index - 256];
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? POLYNOMIAL : 0);
  TABLE[index] = crc;
}

function effectOf(word: number, row: number): number {
  return (
    TABLE[row + 768 + (word & 0xff)] ^
    TABLE[row + 512 + ((word >>> 8) & 0xff)] ^
    TABLE[row + 256 + ((word >>> 16) & 0xff)] ^
    TABLE[row + (word >>> 24)]
  );
}

/**
 * TensorFlow's masked CRC-32C of a range, as a signed integer. The crc-32 package takes only whole arrays,
 * and making one for each short record costs as much as the sum itself.
 */
export function checksum(view: DataView, start: number, end: number): number {
  let crc = -1;
  let at = start;
  for (; at + 8 <= end; at += 8) {
    crc = effectOf(view.getInt32(at, true) ^ crc, 1024) ^ effectOf(view.getInt32(at + 4, true), 0);
  }
  for (; at < end; at++) crc = (crc >>> 8) ^ TABLE[(crc ^ view.getUint8(at)) & 0xff];
  return (((~crc >>> 15) | (~crc << 17)) + MASK_OFFSET) | 0;
}

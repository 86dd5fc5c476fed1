import { viewOf } from '../base/binary';

export const CRC_POLYNOMIAL = 0xedb88320;

/** Eight tables of 256 entries; table `k` advances a byte that is followed by `k` more. The first is the usual one. */
export const CRC_TABLES = new Int32Array(8 * 256);
for (let entry = 0; entry < CRC_TABLES.length; entry++) {
  let crc = entry < 256 ? entry : CRC_TABLES[entry - 256];
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? CRC_POLYNOMIAL : 0);
  CRC_TABLES[entry] = crc;
}

/** zlib's CRC32, eight bytes a step. Pass an earlier result as `previous` to continue it. */
export function crc32(bytes: Uint8Array, previous = 0): number {
  const table = CRC_TABLES;
  const view = viewOf(bytes);
  let crc = ~previous;
  let at = 0;
  for (const last = bytes.length - 8; at <= last; at += 8) {
    const low = view.getInt32(at, true) ^ crc;
    const high = view.getInt32(at + 4, true);
    // prettier-ignore
    crc =
      table[1792 + (low & 255)] ^ table[1536 + ((low >>> 8) & 255)] ^
      table[1280 + ((low >>> 16) & 255)] ^ table[1024 + (low >>> 24)] ^
      table[768 + (high & 255)] ^ table[512 + ((high >>> 8) & 255)] ^
      table[256 + ((high >>> 16) & 255)] ^ table[high >>> 24];
  }
  for (; at < bytes.length; at++) crc = table[(crc ^ bytes[at]) & 255] ^ (crc >>> 8);
  return ~crc >>> 0;
}

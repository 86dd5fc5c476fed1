import { viewOf } from '../../base/binary';

/** Eight tables of 256 entries; table `k` advances a byte that is followed by `k` more. The first is the usual one. */
function tablesFor(polynomial: number): Int32Array {
  const tables = new Int32Array(8 * 256);
  for (let entry = 0; entry < tables.length; entry++) {
    let crc = entry < 256 ? entry : tables[entry - 256];
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? polynomial : 0);
    tables[entry] = crc;
  }
  return tables;
}

export const CRC_TABLES = tablesFor(0xedb88320);
const CASTAGNOLI_TABLES = tablesFor(0x82f63b78);

/** zlib's CRC32. Pass an earlier result as `previous` to continue it. */
export function crc32(bytes: Uint8Array, previous = 0): number {
  return crcWith(CRC_TABLES, bytes, previous);
}

/** Castagnoli's CRC, which E57 uses. */
export function crc32c(bytes: Uint8Array): number {
  return crcWith(CASTAGNOLI_TABLES, bytes, 0);
}

/** Eight bytes a step. */
function crcWith(table: Int32Array, bytes: Uint8Array, previous: number): number {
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

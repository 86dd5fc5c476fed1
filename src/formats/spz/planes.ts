import { decompress } from 'fzstd';
import { getUint64, viewOf } from '../../base/binary';
import type { ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';
import { readExactly } from '../bytes/read';

const HEADER_BYTES = { gzipped: 16, streams: 32 };
const TABLE_ENTRY_BYTES = 16;
/** Far more than real positions are packed by. */
const MAX_RATIO = 1000;

const damaged = () => new InputError('its SPZ data is damaged');

/** Versions 1 to 3, once the file is unpacked: one plane after another. */
export async function plainPlanes(source: ByteSource, sizes: readonly number[]): Promise<Uint8Array[]> {
  const planes = [];
  let at = HEADER_BYTES.gzipped;
  for (const size of sizes) planes.push(await readExactly(source, (at += size) - size, size, 'its splats'));
  return planes;
}

/** Version 4: a table of sizes, then each plane as a Zstandard stream. */
export async function packedPlanes(source: ByteSource, sizes: readonly number[]): Promise<Uint8Array[]> {
  if (sizes[0] === 0) return sizes.map(() => new Uint8Array());
  const header = viewOf(await readExactly(source, 0, HEADER_BYTES.streams, 'its header'));
  const [streams, tableAt] = [header.getUint8(15), header.getUint32(16, true)];
  if (streams < sizes.length || sizes[0] > MAX_RATIO * source.size) throw damaged();
  const table = viewOf(await readExactly(source, tableAt, streams * TABLE_ENTRY_BYTES, 'its header'));
  const planes = [];
  let at = tableAt + table.byteLength;
  for (const [index, size] of sizes.entries()) {
    const length = getUint64(table, index * TABLE_ENTRY_BYTES);
    if (getUint64(table, index * TABLE_ENTRY_BYTES + 8) !== size) throw damaged();
    const packed = await readExactly(source, (at += length) - length, length, 'its splats');
    try {
      planes.push(decompress(packed));
    } catch {
      throw damaged();
    }
    if (planes[index].length !== size) throw damaged();
  }
  return planes;
}

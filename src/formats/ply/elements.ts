import { viewOf } from '../../base/binary';
import type { ByteSource } from '../../base/bytes';
import { CapacityError, InputError } from '../../base/errors';
import { quote } from '../../base/naming';
import { readUpTo, requireRange, truncated } from '../bytes/read';
import { readColumn, SCALAR_BYTES, type ScalarType } from '../decode/scalars';
import { BLOCK_BYTES, type NamedColumn } from '../points/records';
import { LineCursor } from '../text/lines';
import type { PlyElement, PlyHeader, PlyProperty } from './header';

const MAX_RECORD_BYTES = 2 ** 30;

export const hasLists = (element: PlyElement) => element.properties.some((property) => property.lengthType);
const describe = (element: PlyElement) => `its ${quote(element.name)} element`;

/** The element's scalar properties, laid side by side. */
export function scalarColumns(header: PlyHeader, element: PlyElement): { columns: NamedColumn[]; stride: number } {
  const scalars = element.properties.filter((property) => !property.lengthType);
  const stride = scalars.reduce((sum, { type }) => sum + SCALAR_BYTES[type], 0);
  const bigEndian = header.encoding === 'binary_big_endian';
  let end = 0;
  const columns = scalars.map(({ name, type }) => {
    const offset = end;
    end += SCALAR_BYTES[type];
    return { name, type, offset, stride, bigEndian };
  });
  return { columns, stride };
}

/** Whole records of an element with lists. */
export interface WalkedBlock {
  readonly bytes: Uint8Array;
  readonly records: number;
  /** For each property of each record, where its values start in `bytes` and how many they are. */
  readonly spans: Uint32Array;
  /** Where the block ends in the file. */
  readonly end: number;
}

function walkBlock(bytes: Uint8Array, properties: readonly PlyProperty[], wanted: number, bigEndian: boolean) {
  const view = viewOf(bytes);
  const sizeOf = (type?: ScalarType) => (type ? SCALAR_BYTES[type] : 0);
  const steps = properties.map(({ type, lengthType }) => ({
    itemBytes: sizeOf(type),
    lengthBytes: sizeOf(lengthType),
    lengthColumn: lengthType && { type: lengthType, offset: 0, stride: 1, bigEndian },
  }));
  const most = Math.min(wanted, Math.ceil(2 ** 19 / properties.length));
  const spans = new Uint32Array(most * properties.length * 2);
  const length = new Float64Array(1);
  let [records, used] = [0, 0];
  for (let at = 0, span = 0; records < most; records++, used = at) {
    for (const { itemBytes, lengthBytes, lengthColumn } of steps) {
      if (at + lengthBytes > bytes.length) return { records, used, spans, needed: at + lengthBytes };
      length[0] = 1;
      if (lengthColumn) readColumn(view, lengthColumn, at, 1, length);
      if (!Number.isInteger(length[0]) || length[0] < 0)
        throw new InputError(`is damaged: it has a list of ${length[0]} items`);
      spans[span++] = at + lengthBytes;
      spans[span++] = length[0];
      at += lengthBytes + length[0] * itemBytes;
      if (at > bytes.length) return { records, used, spans, needed: at };
    }
  }
  return { records, used, spans, needed: 0 };
}

/** Records with lists differ in size, so they are found one after another. */
export async function* walkElement(source: ByteSource, header: PlyHeader, element: PlyElement, offset: number) {
  const bigEndian = header.encoding === 'binary_big_endian';
  for (let left = element.count, window = Math.min(BLOCK_BYTES, left * 64); left > 0;) {
    const bytes = await readUpTo(source, offset, window);
    const { records, used, spans, needed } = walkBlock(bytes, element.properties, left, bigEndian);
    if (records === 0) {
      if (offset + needed > source.size) throw truncated(describe(element));
      if (needed > MAX_RECORD_BYTES) throw new CapacityError(`${describe(element)} has a record above 1 GiB`);
      window = Math.min(2 * needed, MAX_RECORD_BYTES);
      continue;
    }
    offset += used;
    left -= records;
    yield { bytes, records, spans, end: offset } satisfies WalkedBlock;
  }
}

/** An element without properties takes no room, whatever its count. */
function elementsBefore(header: PlyHeader, element: PlyElement): PlyElement[] {
  return header.elements.slice(0, header.elements.indexOf(element)).filter(({ properties }) => properties.length > 0);
}

export async function binaryStart(source: ByteSource, header: PlyHeader, element: PlyElement): Promise<number> {
  let offset = header.bytes;
  for (const earlier of elementsBefore(header, element)) {
    if (hasLists(earlier)) {
      for await (const block of walkElement(source, header, earlier, offset)) offset = block.end;
    } else {
      const length = earlier.count * scalarColumns(header, earlier).stride;
      requireRange(source, offset, length, describe(earlier));
      offset += length;
    }
  }
  return offset;
}

export async function asciiStart(source: ByteSource, header: PlyHeader, element: PlyElement): Promise<LineCursor> {
  const cursor = new LineCursor(source, header.bytes, header.lines + 1);
  for (const earlier of elementsBefore(header, element)) {
    for await (const block of cursor.blocks(earlier.count, describe(earlier))) void block;
  }
  return cursor;
}

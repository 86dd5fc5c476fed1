import { concatBytes, getUint64, setInt64, viewOf } from '../../base/binary';
import { measure } from '../../base/streams';
import { ByteReader } from '../bytes/byte-reader';
import { ByteWriter } from '../bytes/byte-writer';
import { runInOrder, runnerFor } from '../pool/in-order';
import { TABLE_OFFSET_BYTES, writeChunkTable } from './chunk-table';
import { CODING_COST, describeCoding, type LazCoding } from './layout';

const CHUNK_POINTS = 50_000;
/** The table's offset comes before the chunks, so they are held until all are made. Any more are compressed twice. */
const MAX_HELD_BYTES = 2 ** 30;
const COMPRESSED = 128;
const AT = { minor: 25, headerBytes: 94, pointsStart: 96, records: 100, format: 104, recordBytes: 105 };
const COUNT_AT = { legacy: 107, extended: 247 };
/** The offsets of what follows the points, each with the minor version that brought it. */
const TRAILERS = [
  { at: 227, since: 3 },
  { at: 235, since: 4 },
];

/** All that comes before the points. */
async function takeHead(las: ByteReader) {
  const start = await las.take(AT.records);
  const bytes = concatBytes([start, await las.take(viewOf(start).getUint32(AT.pointsStart, true) - start.length)]);
  const view = viewOf(bytes);
  const coding = {
    pointFormat: bytes[AT.format],
    recordBytes: view.getUint16(AT.recordBytes, true),
    isVersion4: false,
  };
  const points = bytes[AT.minor] >= 4 ? getUint64(view, COUNT_AT.extended) : view.getUint32(COUNT_AT.legacy, true);
  return { bytes, coding, points };
}

/** The head of the LAS file, marked as compressed and with the record that says how, and the offset of the table. */
function lazHead(head: Uint8Array, coding: LazCoding, chunkBytes: number, tableBytes: number, plainBytes: number) {
  const payload = describeCoding(coding, CHUNK_POINTS);
  const headerBytes = viewOf(head).getUint16(AT.headerBytes, true);
  const out = new ByteWriter().bytes(head.subarray(0, headerBytes));
  out.uint16(0).text('laszip encoded', 16).uint16(22204, payload.length).text('Voxleaf', 32).bytes(payload);
  const pointsStart = out.bytes(head.subarray(headerBytes)).length;
  const tableStart = pointsStart + TABLE_OFFSET_BYTES + chunkBytes;
  const { view } = out.int64(tableStart);
  view.setUint32(AT.pointsStart, pointsStart, true);
  view.setUint32(AT.records, view.getUint32(AT.records, true) + 1, true);
  view.setUint8(AT.format, coding.pointFormat | COMPRESSED);
  for (const { at, since } of TRAILERS) {
    const offset = head[AT.minor] >= since ? getUint64(view, at) : 0;
    if (offset > 0) setInt64(view, at, offset - head.length - plainBytes + tableStart + tableBytes);
  }
  return out.take();
}

/** Makes LAZ of a LAS file, with the same header, records and points. The workers compress chunks side by side. */
export async function* compressLas(
  openLas: () => AsyncIterable<Uint8Array>,
  signal?: AbortSignal,
): AsyncGenerator<Uint8Array> {
  let head: Uint8Array = new Uint8Array();
  // Some readers cannot find a table whose offset follows it, which is what a single pass would need.
  async function* body(): AsyncGenerator<Uint8Array> {
    await using las = new ByteReader(openLas());
    const { bytes, coding, points } = await takeHead(las);
    async function* tasks() {
      for (let left = points; left > 0; left -= CHUNK_POINTS)
        yield { task: { bytes: await las.take(Math.min(left, CHUNK_POINTS) * coding.recordBytes), coding } };
    }
    const plainBytes = points * coding.recordBytes;
    const runner = await runnerFor(points > CHUNK_POINTS ? plainBytes * CODING_COST : 0);
    const sizes: number[] = [];
    for await (const { result } of runInOrder(runner, 'compressLaz', tasks(), signal)) {
      sizes.push(result.length);
      yield result;
    }
    const table = writeChunkTable(sizes);
    const chunkBytes = sizes.reduce((sum, size) => sum + size, 0);
    head = lazHead(bytes, coding, chunkBytes, table.length, plainBytes);
    yield table;
    yield* las.rest();
  }
  const [{ chunks }] = await measure([body], MAX_HELD_BYTES);
  yield head;
  yield* chunks();
}

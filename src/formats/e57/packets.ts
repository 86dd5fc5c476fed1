import { concatBytes, getUint64, viewOf } from '../../base/binary';
import type { ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';
import { readExactly, requireRange, truncated } from '../bytes/read';
import { BLOCK_BYTES } from '../points/records';
import { STREAM_SLACK, streamBytes } from './decode';
import { logicalOffset } from './pages';
import type { Scan } from './scans';

const COMPRESSED_VECTOR_SECTION = 1;
const [DATA_PACKET, LAST_PACKET_TYPE] = [1, 2];
const MAX_RUN_RECORDS = 2 ** 19;
/** Writers keep their streams within a packet or two of each other. */
const MAX_WAITING_BYTES = 2 ** 27;

const damaged = () => new InputError('its E57 point data is damaged');

/** Where a scan's packets lie in the payload. */
export async function packetRange(payload: ByteSource, scan: Scan): Promise<{ start: number; end: number }> {
  const what = `a scan of ${scan.records} points`;
  const section = logicalOffset(scan.fileOffset);
  const header = viewOf(await readExactly(payload, section, 32, what));
  if (header.getUint8(0) !== COMPRESSED_VECTOR_SECTION) throw damaged();
  const length = getUint64(header, 8);
  requireRange(payload, section, length, what);
  const recordBits = scan.fields.reduce((sum, { bits }) => sum + bits, 0);
  if (scan.records * Math.max(1, recordBits) > length * 8) throw truncated(what);
  return { start: logicalOffset(getUint64(header, 16)), end: section + length };
}

/** Hands the pieces in a block's whole packets to the queues of their fields. Returns the size of those packets. */
function sortPackets(block: Uint8Array, scan: Scan, queues: Uint8Array[][]): number {
  const view = viewOf(block);
  let at = 0;
  for (let end; at + 4 <= block.length && (end = at + view.getUint16(at + 2, true) + 1) <= block.length; at = end) {
    if (block[at] > LAST_PACKET_TYPE || end < at + (block[at] === DATA_PACKET ? 6 : 4)) throw damaged();
    if (block[at] !== DATA_PACKET) continue;
    const streams = view.getUint16(at + 4, true);
    let from = at + 6 + 2 * streams;
    for (let stream = 0; stream < streams && from <= end; stream++) {
      const to = from + view.getUint16(at + 6 + 2 * stream, true);
      const field = scan.fields.findIndex((candidate) => candidate.stream === stream);
      if (field >= 0 && to > from) queues[field].push(block.subarray(from, to));
      from = to;
    }
    if (from > end) throw damaged();
  }
  return at;
}

function take(queue: Uint8Array[], bytes: number): Uint8Array[] {
  let whole = 0;
  for (; whole < queue.length && queue[whole].length <= bytes; whole++) bytes -= queue[whole].length;
  const pieces = queue.splice(0, whole);
  if (bytes > 0) {
    pieces.push(queue[0].subarray(0, bytes));
    queue[0] = queue[0].subarray(bytes);
  }
  return pieces;
}

/** Packets hold a different number of records for each field. This regroups them into runs of whole records. */
export async function* runsOfScan(payload: ByteSource, scan: Scan) {
  const { start, end } = await packetRange(payload, scan);
  const queues = scan.fields.map((): Uint8Array[] => []);
  const queued = (field: number) => queues[field].reduce((sum, { length }) => sum + length, 0);
  for (let at = start, left = scan.records; left > 0;) {
    const ready = scan.fields.map(({ bits }, field) => (bits ? Math.floor((queued(field) * 8) / bits) : Infinity));
    const whole = Math.min(left, MAX_RUN_RECORDS, ...ready);
    // Eight records end on a byte in every stream.
    const records = whole === left ? whole : whole - (whole % 8);
    if (records > 0) {
      const pieces = scan.fields.flatMap((field, i) => take(queues[i], streamBytes(field, records)));
      left -= records;
      yield { bytes: concatBytes([...pieces, new Uint8Array(STREAM_SLACK)]), records };
    } else {
      if (queues.some((_, field) => queued(field) > MAX_WAITING_BYTES)) throw damaged();
      const used = at < end ? sortPackets(await payload.read(at, Math.min(BLOCK_BYTES, end - at)), scan, queues) : 0;
      if (used === 0) throw truncated(`a scan of ${scan.records} points`);
      at += used;
    }
  }
}

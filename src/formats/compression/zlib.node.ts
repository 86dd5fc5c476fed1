import { pipeline } from 'node:stream';
import { promisify } from 'node:util';
import { constants, createGunzip, createInflate, deflateRaw } from 'node:zlib';
import { viewOf } from '../../base/binary';

/** Large enough that starting each with no history costs a thousandth of the size. */
const PIECE_BYTES = 2 ** 20;
/** Twice Node's default number of threads, so that none waits while the next window is read. */
const PIECES_AT_ONCE = 8;
/** Each buffer of output is a trip to a thread, and the default of 16 KiB spends most of the time on those. */
const OUTPUT_BYTES = 2 ** 17;

const ZLIB_HEADER = [0x78, 0x9c];
const EMPTY_LAST_BLOCK = [3, 0];
const ADLER_MODULUS = 65521;
/** The most bytes whose sums stay below 2^31. */
const ADLER_RUN = 3800;

export const INFLATE_FEED_BYTES = 2 ** 18;

function adler32(bytes: Uint8Array, previous: number): number {
  let low = previous & 0xffff;
  let high = previous >>> 16;
  for (let at = 0; at < bytes.length; low %= ADLER_MODULUS, high %= ADLER_MODULUS) {
    for (const end = Math.min(at + ADLER_RUN, bytes.length); at < end; at++) {
      low = (low + bytes[at]) | 0;
      high = (high + low) | 0;
    }
  }
  return (high << 16) | low;
}

/** One zlib stream, made on several threads as pigz does: each piece ends on a whole byte, so the next can follow it. */
export async function* deflated(chunks: AsyncGenerator<Uint8Array>): AsyncIterable<Uint8Array> {
  const options = { finishFlush: constants.Z_SYNC_FLUSH, chunkSize: OUTPUT_BYTES };
  const pending: Promise<Uint8Array>[] = [];
  let checksum = 1;
  yield Uint8Array.from(ZLIB_HEADER);
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += PIECE_BYTES) {
      const piece = chunk.subarray(at, at + PIECE_BYTES);
      // A copy, because a small result would keep its whole buffer alive.
      pending.push(promisify(deflateRaw)(piece, options).then((packed) => new Uint8Array(packed)));
      checksum = adler32(piece, checksum);
      yield* pending.splice(0, pending.length - PIECES_AT_ONCE);
    }
  }
  yield* pending;
  const end = Uint8Array.of(...EMPTY_LAST_BLOCK, 0, 0, 0, 0);
  viewOf(end).setInt32(EMPTY_LAST_BLOCK.length, checksum);
  yield end;
}

export function inflated(chunks: AsyncGenerator<Uint8Array>, format: 'deflate' | 'gzip'): AsyncIterable<Uint8Array> {
  const create = format === 'gzip' ? createGunzip : createInflate;
  // Whoever reads the result gets its errors.
  return pipeline(chunks, create({ chunkSize: OUTPUT_BYTES }), () => undefined);
}

import { INFLATE_FEED_BYTES, inflated } from '#zlib';
import { getUint64, viewOf } from '../../base/binary';
import type { ByteSource } from '../../base/bytes';
import { CapacityError, InputError } from '../../base/errors';
import { formatBytes } from '../../base/format';
import { unpackBlosc } from '../compression/blosc';
import { BLOSC_FRAME_BYTES, SIZE_PREFIX_BYTES } from './structs';
import type { Codec } from './types';

/** A compressed grid cannot be read out of order, so it is unpacked into memory as far as it has been asked for. */
export const MAX_UNPACKED_BYTES = 8 * 2 ** 30;

/** The most that deflate can achieve; BLOSC's LZ4 stays below it. */
const MAX_RATIO = 1032;

const PAGE_BYTES = 2 ** 20;

/** The size of the compressed run at `offset`. */
async function runSize(packed: ByteSource, offset: number): Promise<number> {
  const room = packed.size - offset - SIZE_PREFIX_BYTES;
  const size = room < 0 ? Infinity : getUint64(viewOf(await packed.read(offset, SIZE_PREFIX_BYTES)), 0);
  if (size > room) throw new InputError('its compressed data is cut short or damaged');
  return size;
}

async function* zipChunks(packed: ByteSource): AsyncGenerator<Uint8Array> {
  const end = SIZE_PREFIX_BYTES + (await runSize(packed, 0));
  async function* feed() {
    for (let at = SIZE_PREFIX_BYTES; at < end; at += INFLATE_FEED_BYTES)
      yield await packed.read(at, Math.min(INFLATE_FEED_BYTES, end - at));
  }
  try {
    yield* inflated(feed(), 'deflate');
  } catch (cause) {
    throw cause instanceof InputError ? cause : new InputError('its ZIP data is damaged', { cause });
  }
}

async function* bloscChunks(packed: ByteSource, size: number): AsyncGenerator<Uint8Array> {
  for (let offset = 0, left = size; left > 0; left -= BLOSC_FRAME_BYTES) {
    const length = await runSize(packed, offset);
    yield await unpackBlosc(await packed.read(offset + SIZE_PREFIX_BYTES, length), Math.min(left, BLOSC_FRAME_BYTES));
    offset += SIZE_PREFIX_BYTES + length;
  }
}

/** Random access to `size` bytes that arrive in order. */
function paged(chunks: AsyncGenerator<Uint8Array>, size: number): ByteSource {
  const pages: Uint8Array[] = [];
  let filled = 0;
  let filling = Promise.resolve();

  function append(chunk: Uint8Array): void {
    for (let at = 0; at < chunk.length;) {
      const used = filled % PAGE_BYTES;
      if (used === 0) pages.push(new Uint8Array(Math.min(PAGE_BYTES, size - filled)));
      const part = chunk.subarray(at, at + PAGE_BYTES - used);
      pages[pages.length - 1].set(part, used);
      at += part.length;
      filled += part.length;
    }
  }

  async function fill(end: number): Promise<void> {
    // After the last byte, one more step lets the codec compare its own checksum.
    while (filled < end || filled === size) {
      const { done, value } = await chunks.next();
      if (done && filled === size) return;
      if (done || filled + value.length > size) {
        await chunks.return(undefined);
        throw new InputError(`its compressed data does not unpack to the ${size} bytes that it claims`);
      }
      append(value);
    }
  }

  return {
    size,
    async read(offset, length) {
      await (filling = filling.then(() => fill(offset + length)));
      const bytes = new Uint8Array(length);
      for (let at = 0; at < length;) {
        const start = (offset + at) % PAGE_BYTES;
        const part = pages[Math.floor((offset + at) / PAGE_BYTES)].subarray(start, start + length - at);
        bytes.set(part, at);
        at += part.length;
      }
      return bytes;
    },
  };
}

/** The `size` bytes of a grid, given its bytes in the file. */
export function unpacked(packed: ByteSource, codec: Exclude<Codec, 'none'>, size: number): ByteSource {
  if (size > packed.size * MAX_RATIO)
    throw new InputError(`it claims a grid of ${size} bytes, which ${packed.size} compressed bytes cannot hold`);
  if (size > MAX_UNPACKED_BYTES) {
    const message = `a compressed grid unpacks to ${formatBytes(size)} and the limit is ${formatBytes(MAX_UNPACKED_BYTES)}; save it without compression`;
    throw new CapacityError(message, size / MAX_UNPACKED_BYTES);
  }
  return paged(codec === 'zip' ? zipChunks(packed) : bloscChunks(packed, size), size);
}

import { viewOf } from '../../base/binary';
import { BLOSC_HEADER, MOST_BLOCK_BYTES } from '../compression/blosc';
import { runInOrder, runnerFor } from '../pool/in-order';
import { sizePrefix } from './binary';
import { BLOSC_FRAME_BYTES } from './structs';

const PIECE_BYTES = 16 * MOST_BLOCK_BYTES;

/** The bytes again, in pieces of one size, each after a lead of zeros unless it is a whole frame. */
async function* piecesOf(chunks: AsyncIterable<Uint8Array>, size: number) {
  let [bytes, filled, done] = [new Uint8Array(), 0, 0];
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length;) {
      if (filled === bytes.length) {
        const isFrame = done % BLOSC_FRAME_BYTES === 0 && size - done <= PIECE_BYTES;
        filled = isFrame ? 0 : MOST_BLOCK_BYTES;
        bytes = new Uint8Array(filled + Math.min(PIECE_BYTES, size - done));
      }
      const part = chunk.subarray(at, at + bytes.length - filled);
      bytes.set(part, filled);
      [at, filled, done] = [at + part.length, filled + part.length, done + part.length];
      if (filled < bytes.length) continue;
      yield { task: { bytes }, end: done };
      [bytes, filled] = [new Uint8Array(), 0];
    }
  }
}

/** A frame's blocks, without those of its lead. One thread packed them, so they lie in order. */
function blocksOf(frame: Uint8Array): Uint8Array[] {
  const view = viewOf(frame);
  const blockBytes = view.getUint32(BLOSC_HEADER.blockSize, true);
  const count = Math.ceil(view.getUint32(BLOSC_HEADER.unpackedSize, true) / blockBytes);
  const startOf = (block: number) =>
    block < count ? view.getUint32(BLOSC_HEADER.bytes + 4 * block, true) : frame.length;
  const blocks = Array.from({ length: count }, (_, block) => frame.subarray(startOf(block), startOf(block + 1)));
  return blocks.slice(MOST_BLOCK_BYTES / blockBytes);
}

function* joined(frames: readonly Uint8Array[], unpackedSize: number): Generator<Uint8Array> {
  const blocks = frames.flatMap(blocksOf);
  const head = new Uint8Array(BLOSC_HEADER.bytes + 4 * blocks.length);
  const view = viewOf(head);
  head.set(frames[0].subarray(0, BLOSC_HEADER.bytes));
  const size = blocks.reduce((start, { length }, block) => {
    view.setUint32(BLOSC_HEADER.bytes + 4 * block, start, true);
    return start + length;
  }, head.length);
  view.setUint32(BLOSC_HEADER.unpackedSize, unpackedSize, true);
  view.setUint32(BLOSC_HEADER.packedSize, size, true);
  yield* [sizePrefix(size), head, ...blocks];
}

/**
 * A grid as NanoVDB stores it with BLOSC: a frame for each GiB, after its size. A frame's blocks are independent, so
 * workers pack pieces, whose blocks are then joined. A lead of zeros makes sure that every piece shrinks, as BLOSC stores
 * one that does not without any blocks.
 */
export async function* bloscFrames(chunks: AsyncIterable<Uint8Array>, size: number, signal?: AbortSignal) {
  const runner = await runnerFor(size);
  let [frames, start] = [[] as Uint8Array[], 0];
  for await (const { item, result } of runInOrder(runner, 'packBlosc', piecesOf(chunks, size), signal)) {
    frames.push(result);
    if (item.end < size && item.end - start < BLOSC_FRAME_BYTES) continue;
    yield* frames.length === 1 ? [sizePrefix(result.length), result] : joined(frames, item.end - start);
    [frames, start] = [[], item.end];
  }
}

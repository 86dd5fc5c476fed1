import { chunksOf, streamOf } from '../../base/streams';

function through(
  chunks: AsyncGenerator<Uint8Array>,
  zlib: CompressionStream | DecompressionStream,
): AsyncIterable<Uint8Array> {
  return chunksOf(streamOf(chunks as AsyncGenerator<BufferSource>).pipeThrough(zlib));
}

/** How much to give `inflated` at a time. It is small, because a browser inflates all that it is given at once. */
export const INFLATE_FEED_BYTES = 2 ** 15;

export function deflated(chunks: AsyncGenerator<Uint8Array>): AsyncIterable<Uint8Array> {
  return through(chunks, new CompressionStream('deflate'));
}

export function inflated(chunks: AsyncGenerator<Uint8Array>, format: 'deflate' | 'gzip'): AsyncIterable<Uint8Array> {
  return through(chunks, new DecompressionStream(format));
}

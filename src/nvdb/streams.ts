/** A stream that draws on `chunks` only as fast as it is read, and ends the generator when it is cancelled. */
export function streamOf<Chunk>(chunks: AsyncGenerator<Chunk>): ReadableStream<Chunk> {
  return new ReadableStream(
    {
      async pull(controller) {
        const { done, value } = await chunks.next();
        if (done) controller.close();
        else controller.enqueue(value);
      },
      async cancel() {
        await chunks.return(undefined);
      },
    },
    { highWaterMark: 0 },
  );
}

/** Passes bytes through the platform's zlib, in either direction. */
export function throughZlib(
  chunks: AsyncGenerator<Uint8Array>,
  zlib: CompressionStream | DecompressionStream,
): ReadableStream<Uint8Array> {
  return streamOf(chunks as AsyncGenerator<BufferSource>).pipeThrough(zlib);
}

export interface StreamOptions {
  readonly signal?: AbortSignal;
  /** Called with the share of the work done so far, from 0 to 1. */
  readonly onProgress?: (fraction: number) => void;
}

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

/** Safari cannot iterate over a stream. Leaving early cancels it, as it would elsewhere. */
export async function* chunksOf<Chunk>(stream: ReadableStream<Chunk>): AsyncGenerator<Chunk> {
  const reader = stream.getReader();
  try {
    for (let next; !(next = await reader.read()).done;) yield next.value;
  } finally {
    await reader.cancel();
  }
}

export interface StreamOptions {
  readonly signal?: AbortSignal;
  /** Called with the share of the work done so far, from 0 to 1. */
  readonly onProgress?: (fraction: number) => void;
}

export class Progress {
  #done = 0;

  constructor(
    private readonly total: number,
    private readonly options: StreamOptions,
  ) {}

  /** Also the place where cancellation takes effect. */
  add(amount: number): void {
    this.options.signal?.throwIfAborted();
    this.#done += amount;
    this.options.onProgress?.(this.#done < this.total ? this.#done / this.total : 1);
  }
}

type Chunks = () => AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

const MAX_KEPT_BYTES = 512 * 2 ** 20;

/**
 * For formats that state a size before the bytes. Runs each producer to learn its size, and keeps what it made as far
 * as `keep` bytes allow; any other producer runs again when its chunks are wanted.
 */
export async function measure(
  producers: readonly Chunks[],
  keep = MAX_KEPT_BYTES,
): Promise<{ size: number; chunks: Chunks }[]> {
  const measured = [];
  for (const produce of producers) {
    const kept: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of produce()) {
      size += chunk.length;
      if (size <= keep) kept.push(chunk);
      else kept.length = 0;
    }
    measured.push({ size, chunks: size <= keep ? () => kept : produce });
    if (size <= keep) keep -= size;
  }
  return measured;
}

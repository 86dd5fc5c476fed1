import type { ByteSource } from '../../base/bytes';
import { CapacityError, InputError } from '../../base/errors';
import type { ReadOptions } from '../points';
import { readUpTo } from './read';

const PACKED_BLOCK = 2 ** 16;
const KEPT_BYTES = 2 ** 28;
/** Point files shrink up to about twenty times. Past `KEPT_BYTES`, this ratio marks a decompression bomb. */
const MAX_RATIO = 200;

/** One pass over the unpacked bytes, which remembers the latest of them. */
class Inflation {
  readonly #reader: ReadableStreamDefaultReader<Uint8Array>;
  readonly #kept: { start: number; bytes: Uint8Array }[] = [];
  consumed = 0;
  end = 0;

  constructor(packed: ByteSource) {
    const blocks = new ReadableStream<BufferSource>({
      pull: async (controller) => {
        const block = await readUpTo(packed, this.consumed, PACKED_BLOCK);
        this.consumed += block.length;
        controller.enqueue(block as Uint8Array<ArrayBuffer>);
        if (this.consumed === packed.size) controller.close();
      },
    });
    this.#reader = blocks.pipeThrough(new DecompressionStream('gzip')).getReader();
  }

  get start(): number {
    return this.#kept[0]?.start ?? 0;
  }

  /** Unpacks a little more; false at the end. */
  async advance(): Promise<boolean> {
    const { value } = await this.#reader.read().catch((error: unknown) => {
      throw error instanceof InputError ? error : new InputError('its gzip data is cut short or damaged');
    });
    if (!value) return false;
    this.#kept.push({ start: this.end, bytes: value });
    this.end += value.length;
    return true;
  }

  forgetBefore(offset: number): void {
    const needed = this.#kept.findIndex(({ start, bytes }) => start + bytes.length > offset);
    this.#kept.splice(0, needed < 0 ? this.#kept.length - 1 : needed);
  }

  copy(offset: number, length: number): Uint8Array {
    const range = new Uint8Array(length);
    for (const { start, bytes } of this.#kept) {
      if (start >= offset + length || start + bytes.length <= offset) continue;
      range.set(bytes.subarray(Math.max(0, offset - start), offset + length - start), Math.max(0, start - offset));
    }
    return range;
  }
}

/**
 * Gzip does not record sizes above 4 GiB, so a first pass measures the content and checks its CRC. Small content then
 * stays in memory. Larger content is unpacked again as it is read, from the start whenever a read goes far back.
 */
export async function gunzipped(packed: ByteSource, { signal, onProgress }: ReadOptions = {}): Promise<ByteSource> {
  let pass = new Inflation(packed);
  const trim = (before: number) => {
    if (pass.end - pass.start > KEPT_BYTES && pass.start < before) pass.forgetBefore(before);
  };
  for (let reported = 0; await pass.advance();) {
    signal?.throwIfAborted();
    if (pass.end > Math.max(KEPT_BYTES, packed.size * MAX_RATIO)) {
      throw new CapacityError(`unpacks to more than ${MAX_RATIO} times its size; if that is right, gunzip it first`);
    }
    trim(pass.end - KEPT_BYTES / 2);
    if (pass.consumed > reported) onProgress?.((reported = pass.consumed) / packed.size);
  }

  async function read(offset: number, length: number): Promise<Uint8Array> {
    if (offset < pass.start) pass = new Inflation(packed);
    while (pass.end < offset + length && (await pass.advance())) trim(Math.min(offset, pass.end) - KEPT_BYTES / 4);
    return pass.copy(offset, length);
  }
  let previous: Promise<unknown> = Promise.resolve();
  return {
    size: pass.end,
    read(offset, length) {
      const result = previous.then(() => read(offset, length));
      previous = result.catch(() => {});
      return result;
    },
  };
}

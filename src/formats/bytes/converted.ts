import type { ByteSource } from '../../base/bytes';
import { CapacityError } from '../../base/errors';
import type { ReadOptions } from '../../model/points';
import { readUpTo } from './read';

const INPUT_BLOCK = 2 ** 16;
const KEPT_BYTES = 2 ** 28;
/** Point files shrink up to about twenty times. Past `KEPT_BYTES`, this ratio marks a decompression bomb. */
const MAX_RATIO = 200;

/** Turns bytes into other bytes, in order. */
export type Conversion = (blocks: AsyncGenerator<Uint8Array>) => AsyncGenerator<Uint8Array>;

/** One pass over the converted bytes, which remembers the latest of them. */
class Pass {
  readonly #output: AsyncGenerator<Uint8Array>;
  readonly #kept: { start: number; bytes: Uint8Array }[] = [];
  consumed = 0;
  end = 0;

  constructor(source: ByteSource, convert: Conversion) {
    this.#output = convert(this.#blocksOf(source));
  }

  async *#blocksOf(source: ByteSource): AsyncGenerator<Uint8Array> {
    while (this.consumed < source.size) {
      const block = await readUpTo(source, this.consumed, INPUT_BLOCK);
      this.consumed += block.length;
      yield block;
    }
  }

  get start(): number {
    return this.#kept[0]?.start ?? 0;
  }

  /** Converts a little more; false at the end. */
  async advance(): Promise<boolean> {
    const { value } = await this.#output.next();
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
 * Random access to what a conversion makes of a source. A first pass measures it. Small content then stays in memory.
 * Larger content is converted again as it is read, from the start whenever a read goes far back.
 */
export async function converted(
  source: ByteSource,
  convert: Conversion,
  { signal, onProgress }: ReadOptions = {},
  keptBytes = KEPT_BYTES,
): Promise<ByteSource> {
  let pass = new Pass(source, convert);
  const trim = (before: number) => {
    if (pass.end - pass.start > keptBytes && pass.start < before) pass.forgetBefore(before);
  };
  for (let reported = 0; await pass.advance();) {
    signal?.throwIfAborted();
    if (pass.end > Math.max(keptBytes, source.size * MAX_RATIO)) {
      throw new CapacityError(`unpacks to more than ${MAX_RATIO} times its size; if that is right, gunzip it first`);
    }
    trim(pass.end - keptBytes / 2);
    if (pass.consumed > reported) onProgress?.((reported = pass.consumed) / source.size);
  }

  async function read(offset: number, length: number): Promise<Uint8Array> {
    if (offset < pass.start) pass = new Pass(source, convert);
    while (pass.end < offset + length && (await pass.advance())) trim(Math.min(offset, pass.end) - keptBytes / 4);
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

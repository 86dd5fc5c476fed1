import { getInt64, viewOf } from '../../../base/binary';
import type { ByteSource } from '../../../base/bytes';
import { InputError } from '../../../base/errors';
import { readUpTo, requireRange } from '../../bytes/read';

const WINDOW_BYTES = 4 * 2 ** 20;
const MAX_TEXT_BYTES = 2 ** 24;

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** Reads a file's fields one after the other, through a window. */
export class Cursor {
  position = 0;
  #window: Uint8Array = new Uint8Array(0);
  #windowStart = 0;

  /** @param onWindow Called with the position before each read of the source. */
  constructor(
    private readonly source: ByteSource,
    private readonly onWindow: (position: number) => void,
  ) {}

  skip(length: number): void {
    requireRange(this.source, this.position, length, 'a grid');
    this.position += length;
  }

  async bytes(length: number): Promise<Uint8Array> {
    const start = this.position;
    this.skip(length);
    if (this.position > this.#windowStart + this.#window.length) {
      this.onWindow(start);
      this.#window = await readUpTo(this.source, start, Math.max(length, WINDOW_BYTES));
      this.#windowStart = start;
    }
    return this.#window.subarray(start - this.#windowStart, this.position - this.#windowStart);
  }

  async view(length: number): Promise<DataView> {
    return viewOf(await this.bytes(length));
  }

  async uint32(): Promise<number> {
    return (await this.view(4)).getUint32(0, true);
  }

  async int64(): Promise<number> {
    return getInt64(await this.view(8), 0);
  }

  async doubles(count: number): Promise<number[]> {
    const view = await this.view(8 * count);
    return Array.from({ length: count }, (_, index) => view.getFloat64(8 * index, true));
  }

  async text(): Promise<string> {
    const length = await this.uint32();
    if (length > MAX_TEXT_BYTES) throw new InputError(`is damaged: it claims a text of ${length} bytes`);
    return decoder.decode(await this.bytes(length));
  }
}

import { getInt64, viewOf } from '../../../base/binary';
import type { ByteSource } from '../../../base/bytes';
import { InputError } from '../../../base/errors';
import { readUpTo, requireRange } from '../../bytes/read';

/** Windows grow while reading goes straight on, so that a list of grids reads little more than their headers. */
const WINDOW_BYTES = { least: 2 ** 12, most: 2 ** 21 } as const;
const WINDOWS_AHEAD = 4;
const MAX_TEXT_BYTES = 2 ** 24;

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** Reads a file's fields one after the other, through a window. */
export class Cursor {
  position = 0;
  #window: Uint8Array = new Uint8Array(0);
  #windowStart = 0;
  #ahead: { readonly start: number; readonly end: number; readonly bytes: Promise<Uint8Array> }[] = [];

  /** @param onWindow Called with the position before each read of the source. */
  constructor(
    private readonly source: ByteSource,
    readonly signal?: AbortSignal,
    private readonly onWindow?: (position: number) => void,
  ) {}

  skip(length: number): void {
    requireRange(this.source, this.position, length, 'a grid');
    this.position += length;
  }

  /** Starts to read on, in windows that overlap by as much as the next calls of `peek` will ask for. */
  readAhead(overlap: number): void {
    for (let more = 2; more > 0 && this.#ahead.length < WINDOWS_AHEAD; more--) {
      const last = this.#ahead.at(-1);
      const start = last ? last.end - overlap : this.position;
      if (start >= this.source.size) return;
      const end = start + WINDOW_BYTES.most + overlap;
      const bytes = readUpTo(this.source, start, end - start);
      // A failure is reported when the bytes are asked for.
      bytes.catch(() => undefined);
      this.#ahead.push({ start, end, bytes });
    }
  }

  /** All that is at hand from the position on: at least `least` bytes, unless the file ends first. */
  async peek(least: number): Promise<Uint8Array> {
    const { position, source } = this;
    const end = this.#windowStart + this.#window.length;
    if (position < this.#windowStart || Math.min(position + least, source.size) > end) {
      this.signal?.throwIfAborted();
      this.onWindow?.(position);
      const grown = position <= end ? Math.min(8 * this.#window.length, WINDOW_BYTES.most) : 0;
      const next = this.#ahead.shift();
      const ahead = next && next.start <= position && position + least <= next.end ? next : undefined;
      if (!ahead) this.#ahead = [];
      this.#window = await (ahead?.bytes ?? readUpTo(source, position, Math.max(least, grown, WINDOW_BYTES.least)));
      this.#windowStart = ahead?.start ?? position;
    }
    return this.#window.subarray(position - this.#windowStart);
  }

  async bytes(length: number): Promise<Uint8Array> {
    requireRange(this.source, this.position, length, 'a grid');
    const bytes = await this.peek(length);
    this.position += length;
    return bytes.subarray(0, length);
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

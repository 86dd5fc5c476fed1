import { setInt64, viewOf } from '../../base/binary';

const CHUNK_BYTES = 4 * 2 ** 20;
const encoder = new TextEncoder();

/** Appends little-endian fields to a buffer that grows. */
export class ByteWriter {
  length = 0;
  #bytes: Uint8Array;
  view: DataView;

  constructor(capacity = 256) {
    this.#bytes = new Uint8Array(capacity);
    this.view = viewOf(this.#bytes);
  }

  /** Appends `size` zero bytes and returns where they begin in `view`, which may have been replaced. */
  append(size: number): number {
    if (this.length + size > this.#bytes.length) {
      const larger = new Uint8Array(2 * (this.length + size));
      larger.set(this.#bytes.subarray(0, this.length));
      this.#bytes = larger;
      this.view = viewOf(larger);
    }
    return (this.length += size) - size;
  }

  bytes(bytes: ArrayLike<number>): this {
    const at = this.append(bytes.length);
    this.#bytes.set(bytes, at);
    return this;
  }

  uint16(...values: number[]): this {
    return this.#each(values, 2, (at, value) => this.view.setUint16(at, value, true));
  }

  /** Signed or not. */
  int32(...values: number[]): this {
    return this.#each(values, 4, (at, value) => this.view.setInt32(at, value, true));
  }

  int64(...values: number[]): this {
    return this.#each(values, 8, (at, value) => setInt64(this.view, at, value));
  }

  float64(...values: number[]): this {
    return this.#each(values, 8, (at, value) => this.view.setFloat64(at, value, true));
  }

  /** UTF-8, cut or padded with zeros to `size` if that is given. */
  text(text: string, size?: number): this {
    if (size === undefined) return this.bytes(encoder.encode(text));
    const at = this.append(size);
    encoder.encodeInto(text, this.#bytes.subarray(at, at + size));
    return this;
  }

  /** UTF-8 after its length. */
  sizedText(text: string): this {
    const bytes = encoder.encode(text);
    return this.int32(bytes.length).bytes(bytes);
  }

  /** Whether enough has gathered to be worth passing on to a stream. */
  get isFull(): boolean {
    return this.length >= CHUNK_BYTES;
  }

  /** Gives what has been written, and starts afresh. */
  take(): Uint8Array {
    const bytes = this.#bytes.slice(0, this.length);
    this.#bytes.fill(0, 0, this.length);
    this.length = 0;
    return bytes;
  }

  #each(values: number[], size: number, set: (at: number, value: number) => void): this {
    for (const value of values) set(this.append(size), value);
    return this;
  }
}

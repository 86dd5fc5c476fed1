/** Takes runs of any length from a stream of bytes, however that is cut. */
export class ByteReader implements AsyncDisposable {
  readonly #chunks: AsyncIterator<Uint8Array>;
  #unread: Uint8Array = new Uint8Array();

  constructor(chunks: AsyncIterable<Uint8Array>) {
    this.#chunks = chunks[Symbol.asyncIterator]();
  }

  /** A copy of the next bytes, which is shorter only at the stream's end. */
  async take(length: number): Promise<Uint8Array> {
    const bytes = new Uint8Array(length);
    for (let filled = 0; filled < length;) {
      if (this.#unread.length === 0) {
        const next = await this.#chunks.next();
        if (next.done) return bytes.subarray(0, filled);
        this.#unread = next.value;
      }
      const part = this.#unread.subarray(0, length - filled);
      bytes.set(part, filled);
      filled += part.length;
      this.#unread = this.#unread.subarray(part.length);
    }
    return bytes;
  }

  async *rest(): AsyncGenerator<Uint8Array> {
    if (this.#unread.length > 0) yield this.#unread;
    for (let next; !(next = await this.#chunks.next()).done;) yield next.value;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#chunks.return?.();
  }
}

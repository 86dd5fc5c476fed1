/** LASzip's adaptive arithmetic coding of 32-bit integers, as far as its chunk table needs it. */

const MIN_LENGTH = 2 ** 24;

class BitModel {
  zeroProbability = 2 ** 12;
  #zeros = 1;
  #total = 2;
  #cycle = 4;
  #untilUpdate = 4;

  record(bit: number): void {
    this.#zeros += 1 - bit;
    if (--this.#untilUpdate > 0) return;
    if ((this.#total += this.#cycle) > 2 ** 13) {
      this.#zeros = (this.#zeros + 1) >> 1;
      this.#total = Math.max((this.#total + 1) >> 1, this.#zeros + 1);
    }
    this.zeroProbability = (this.#zeros * Math.floor(2 ** 31 / this.#total)) >>> 18;
    this.#untilUpdate = this.#cycle = Math.min((5 * this.#cycle) >> 2, 64);
  }
}

class SymbolModel {
  /** Where each symbol's share of 2^15 starts. */
  readonly starts: Uint32Array;
  #counts: Uint32Array;
  #cycle: number;
  #untilUpdate: number;

  constructor(symbols: number) {
    this.starts = new Uint32Array(symbols);
    this.#counts = new Uint32Array(symbols).fill(1);
    this.#untilUpdate = this.#cycle = (symbols + 6) >> 1;
    this.#distribute();
  }

  record(symbol: number): void {
    this.#counts[symbol]++;
    if (--this.#untilUpdate > 0) return;
    this.#distribute();
    this.#untilUpdate = this.#cycle = Math.min((5 * this.#cycle) >> 2, (this.starts.length + 6) << 3);
  }

  #distribute(): void {
    const total = () => this.#counts.reduce((sum, count) => sum + count);
    if (total() > 2 ** 15) this.#counts = this.#counts.map((count) => (count + 1) >> 1);
    const scale = Math.floor(2 ** 31 / total());
    let sum = 0;
    this.#counts.forEach((count, symbol) => {
      this.starts[symbol] = (scale * sum) >>> 16;
      sum += count;
    });
  }
}

export class IntegerDecoder {
  readonly #bytes: Uint8Array;
  readonly #widths = [new SymbolModel(33), new SymbolModel(33)];
  readonly #smallest = new BitModel();
  readonly #highBits = Array.from({ length: 32 }, (_, width) => new SymbolModel(2 ** Math.min(width, 8)));
  #at = 0;
  #value = 0;
  #length = 2 ** 32 - 1;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
    while (this.#at < 4) this.#takeByte();
  }

  /** The coder looks up to four bytes ahead. */
  get overran(): boolean {
    return this.#at > this.#bytes.length + 4;
  }

  /** The next integer of one of two series, each coded as differences from the one before. */
  next(previous: number, series: 0 | 1): number {
    const width = this.#symbol(this.#widths[series]);
    if (width === 0) return (previous + this.#bit(this.#smallest)) >>> 0;
    if (width === 32) return (previous + 2 ** 31) >>> 0;
    let code = this.#symbol(this.#highBits[width]);
    if (width > 8) code = code * 2 ** (width - 8) + this.#raw(width - 8);
    return (previous + (code >= 2 ** (width - 1) ? code + 1 : code - (2 ** width - 1))) >>> 0;
  }

  #bit(model: BitModel): number {
    const split = model.zeroProbability * (this.#length >>> 13);
    const bit = Number(this.#value >= split);
    this.#narrow(bit ? split : 0, bit ? this.#length : split);
    model.record(bit);
    return bit;
  }

  #symbol(model: SymbolModel): number {
    const { starts } = model;
    const unit = this.#length >>> 15;
    const symbol = starts.findLastIndex((start) => start * unit <= this.#value);
    this.#narrow(starts[symbol] * unit, symbol + 1 < starts.length ? starts[symbol + 1] * unit : this.#length);
    model.record(symbol);
    return symbol;
  }

  #raw(bits: number): number {
    if (bits > 19) return this.#raw(16) + this.#raw(bits - 16) * 2 ** 16;
    const unit = this.#length >>> bits;
    const value = Math.floor(this.#value / unit);
    this.#narrow(value * unit, (value + 1) * unit);
    return value;
  }

  #narrow(low: number, high: number): void {
    this.#value -= low;
    for (this.#length = high - low; this.#length < MIN_LENGTH; this.#length *= 256) this.#takeByte();
  }

  #takeByte(): void {
    this.#value = ((this.#value << 8) | (this.#bytes[this.#at++] ?? 0)) >>> 0;
  }
}

import { InputError } from '../../base/errors';
import { BIT_PRECISION, type BitModel, SYMBOL_PRECISION, type SymbolModel } from './models';

/**
 * One stream of LAZ's arithmetic coding, in either direction. A writer codes the value that it is given and returns it.
 * A reader ignores that value and returns the one that it reads. So each field's prediction is written once, for both.
 */
export interface Coder {
  readonly isReading: boolean;
  bit(model: BitModel, bit: number): number;
  symbol(model: SymbolModel, symbol: number): number;
  /** Up to 19 bits, all equally likely. */
  raw(bits: number, value: number): number;
}

export const damagedPoints = () => new InputError('its LAZ points are damaged: they do not decode to their own length');

/** The low `bits` bits of a value, up to 32. */
export function codeRaw(coder: Coder, bits: number, value: number): number {
  if (bits <= 19) return coder.raw(bits, value & ((1 << bits) - 1));
  return coder.raw(16, value & 0xffff) | (coder.raw(bits - 16, (value >>> 16) & ((1 << (bits - 16)) - 1)) << 16);
}

// The interval's numbers are unsigned, but are held as int32 so that they stay integers in the engine.
const needsByte = (length: number) => length >>> 24 === 0;

export class Writer implements Coder {
  readonly isReading = false;
  #bytes = new Uint8Array(4096);
  #at = 0;
  #low = 0;
  #length = -1;

  bit(model: BitModel, bit: number): number {
    const split = Math.imul(model.zeroShare, this.#length >>> BIT_PRECISION);
    this.#narrow(split & -bit, bit ? (this.#length - split) | 0 : split);
    model.record(bit);
    return bit;
  }

  symbol(model: SymbolModel, symbol: number): number {
    const { table, countsAt } = model;
    const unit = this.#length >>> SYMBOL_PRECISION;
    const start = Math.imul(table[symbol], unit);
    const end = symbol + 2 === countsAt ? this.#length : Math.imul(table[symbol + 1], unit);
    this.#narrow(start, (end - start) | 0);
    table[countsAt + symbol]++;
    if (--model.untilUpdate === 0) model.update();
    return symbol;
  }

  raw(bits: number, value: number): number {
    const unit = (this.#length >>> bits) | 0;
    this.#narrow(Math.imul(value, unit), unit);
    return value;
  }

  /** Ends with the four bytes that a reader looks ahead. */
  finish(): Uint8Array {
    const isWide = this.#length >>> 0 > 2 ** 25;
    const end = this.#at + 4;
    this.#narrow(isWide ? 1 << 24 : 1 << 23, isWide ? 1 << 23 : 1 << 15);
    return this.#bytes.subarray(0, end);
  }

  #narrow(start: number, length: number): void {
    let low = (this.#low + start) | 0;
    if (low >>> 0 < start >>> 0) this.#carry();
    for (; needsByte(length); length <<= 8, low <<= 8) {
      if (this.#at + 8 > this.#bytes.length) this.#grow();
      this.#bytes[this.#at++] = low >>> 24;
    }
    this.#low = low;
    this.#length = length;
  }

  #carry(): void {
    let at = this.#at - 1;
    while (this.#bytes[at]++ === 255) at--;
  }

  #grow(): void {
    const larger = new Uint8Array(4 * this.#bytes.length);
    larger.set(this.#bytes);
    this.#bytes = larger;
  }
}

export class Reader implements Coder {
  readonly isReading = true;
  #at = 0;
  /** From the low end of the interval. */
  #value = 0;
  #length = -1;

  constructor(private readonly bytes: Uint8Array) {
    while (this.#at < 4) this.#value = (this.#value << 8) | this.#nextByte();
  }

  /** A sound stream ends with its last value. After a wrong bit, a reader all but never arrives just there. */
  get isAtEnd(): boolean {
    return this.#at === this.bytes.length;
  }

  bit(model: BitModel): number {
    const split = Math.imul(model.zeroShare, this.#length >>> BIT_PRECISION);
    const bit = this.#value >>> 0 >= split >>> 0 ? 1 : 0;
    this.#narrow(split & -bit, bit ? (this.#length - split) | 0 : split);
    model.record(bit);
    return bit;
  }

  symbol(model: SymbolModel): number {
    const { table, countsAt } = model;
    const unit = this.#length >>> SYMBOL_PRECISION;
    const share = Math.min(((this.#value >>> 0) / unit) >>> 0, (1 << SYMBOL_PRECISION) - 1);
    let symbol = table[model.indexAt + (share >> model.indexShift)];
    let next = table[symbol + 1];
    while (next <= share) next = table[++symbol + 1];
    const start = Math.imul(table[symbol], unit);
    this.#narrow(start, ((symbol + 2 === countsAt ? this.#length : Math.imul(next, unit)) - start) | 0);
    table[countsAt + symbol]++;
    if (--model.untilUpdate === 0) model.update();
    return symbol;
  }

  raw(bits: number): number {
    const unit = this.#length >>> bits;
    const value = (((this.#value >>> 0) / unit) >>> 0) & ((1 << bits) - 1);
    this.#narrow(Math.imul(value, unit), unit | 0);
    return value;
  }

  #narrow(start: number, length: number): void {
    let value = (this.#value - start) | 0;
    for (; needsByte(length); length <<= 8) value = (value << 8) | this.#nextByte();
    this.#value = value;
    this.#length = length;
  }

  #nextByte(): number {
    if (this.#at >= this.bytes.length) throw damagedPoints();
    return this.bytes[this.#at++];
  }
}

import { concatBytes, viewOf } from '../../base/binary';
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
const shiftFor = (length: number) => Math.clz32(length) & 24;

/** Four bytes are moved at every step, however few count, because a branch on their number cannot be predicted. */
const SPARE_BYTES = 8;

export class Writer implements Coder {
  readonly isReading = false;
  #view: DataView = new DataView(new ArrayBuffer(4096));
  #room = 4096 - SPARE_BYTES;
  /** The byte before the first takes the carries of zero. */
  #at = 1;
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
    return new Uint8Array(this.#view.buffer, 0, end).fill(0, this.#at).subarray(1);
  }

  #narrow(start: number, length: number): void {
    const view = this.#view;
    const at = this.#at;
    const low = (this.#low + start) | 0;
    const carried = view.getUint8(at - 1) + +(low >>> 0 < start >>> 0);
    view.setUint8(at - 1, carried);
    if (carried > 255) this.#carry(at - 2);
    view.setInt32(at, low);
    const shift = shiftFor(length);
    this.#low = low << shift;
    this.#length = length << shift;
    if ((this.#at = at + (shift >> 3)) > this.#room) this.#grow();
  }

  #carry(at: number): void {
    const bytes = new Uint8Array(this.#view.buffer);
    while (bytes[at]++ === 255) at--;
  }

  #grow(): void {
    const larger = new Uint8Array(4 * this.#view.byteLength);
    larger.set(new Uint8Array(this.#view.buffer));
    this.#view = viewOf(larger);
    this.#room = larger.length - SPARE_BYTES;
  }
}

export class Reader implements Coder {
  readonly isReading = true;
  readonly #view: DataView;
  #end = 0;
  #at = 4;
  /** From the low end of the interval. */
  #value = 0;
  #length = -1;

  constructor(bytes: Uint8Array) {
    if (bytes.length < this.#at) throw damagedPoints();
    this.#view = viewOf(concatBytes([bytes, new Uint8Array(SPARE_BYTES)]));
    this.#end = bytes.length | 0;
    this.#value = this.#view.getInt32(0);
  }

  /** A sound stream ends with its last value. After a wrong bit, a reader all but never arrives just there. */
  get isAtEnd(): boolean {
    return this.#at === this.#end;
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
    const shift = shiftFor(length);
    this.#value = ((this.#value - start) << shift) | ((this.#view.getInt32(this.#at) >>> 8) >> (24 - shift));
    this.#length = length << shift;
    if ((this.#at += shift >> 3) > this.#end) throw damagedPoints();
  }
}

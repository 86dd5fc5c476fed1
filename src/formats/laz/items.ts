import { type Coder, codeRaw } from './coder';
import { highAfter, IntegerCoder, smallDifference } from './integers';
import { ModelFamily, SymbolModel } from './models';

/** Codes one part of each record. It reads that part from the records, and puts there what the coder returns. */
export interface ItemCoder {
  /** @param last Where the same part of the record lies that predicts it. */
  code(at: number, last: number): void;
}

const clampByte = (value: number) => Math.max(0, Math.min(value, 255));

/** Codes a byte by how far it is from a guess, and gives it. */
export function codeByte(records: DataView, coder: Coder, model: SymbolModel, at: number, guess: number): number {
  const value = (guess + coder.symbol(model, (records.getUint8(at) - guess) & 255)) & 255;
  records.setUint8(at, value);
  return value;
}

/** A bit for each of two bytes that differs from the last record's. */
function changedBytes(records: DataView, at: number, last: number): number {
  const changes = records.getUint16(at, true) ^ records.getUint16(last, true);
  return (((changes & 255) + 255) >> 8) | ((((changes >> 8) + 255) >> 7) & 2);
}

export class ExtraByteCoder implements ItemCoder {
  readonly #model: SymbolModel;

  constructor(
    private readonly records: DataView,
    private readonly coder: Coder,
  ) {
    this.#model = new SymbolModel(256, coder.isReading);
  }

  code(at: number, last: number): void {
    codeByte(this.records, this.coder, this.#model, at, this.records.getUint8(last));
  }
}

/** Values of 16 bits, coded as a mask of the bytes that changed and then those bytes. */
abstract class WordsCoder {
  protected readonly masks: SymbolModel;
  readonly #bytes: ModelFamily;

  constructor(
    protected readonly records: DataView,
    protected readonly coder: Coder,
    masks: number,
  ) {
    this.masks = new SymbolModel(masks, coder.isReading);
    this.#bytes = new ModelFamily(6, 256, coder.isReading);
  }

  /** Codes one byte, which is expected to have changed by `trend`, and gives by how much it did. */
  protected change(at: number, last: number, mask: number, byte: number, trend: number): number {
    const { records } = this;
    const before = records.getUint8(last + byte);
    if (mask & (1 << byte))
      return codeByte(records, this.coder, this.#bytes.at(byte), at + byte, clampByte(before + trend)) - before;
    records.setUint8(at + byte, before);
    return 0;
  }
}

const NOT_GREY = 64;

/** Green is expected to change as red does, and blue as the mean of both. */
export class ColorCoder extends WordsCoder implements ItemCoder {
  constructor(records: DataView, coder: Coder) {
    super(records, coder, 128);
  }

  code(at: number, last: number): void {
    const { records, coder } = this;
    const mask = coder.symbol(this.masks, coder.isReading ? 0 : this.#maskOf(at, last));
    const redLow = this.change(at, last, mask, 0, 0);
    const redHigh = this.change(at, last, mask, 1, 0);
    if (mask & NOT_GREY) {
      for (let half = 0; half < 2; half++) {
        const red = half ? redHigh : redLow;
        const green = this.change(at, last, mask, 2 + half, red);
        this.change(at, last, mask, 4 + half, ((red + green) / 2) | 0);
      }
    } else records.setInt32(at + 2, Math.imul(records.getUint16(at, true), 0x10001), true);
  }

  #maskOf(at: number, last: number): number {
    const { records } = this;
    const isGrey = records.getInt32(at, true) === records.getInt32(at + 2, true);
    return (
      changedBytes(records, at, last) |
      (changedBytes(records, at + 2, last + 2) << 2) |
      (changedBytes(records, at + 4, last + 4) << 4) |
      (isGrey ? 0 : NOT_GREY)
    );
  }
}

export class InfraredCoder extends WordsCoder implements ItemCoder {
  constructor(records: DataView, coder: Coder) {
    super(records, coder, 4);
  }

  code(at: number, last: number): void {
    const mask = this.coder.symbol(this.masks, changedBytes(this.records, at, last));
    this.change(at, last, mask, 0, 0);
    this.change(at, last, mask, 1, 0);
  }
}

/** Where a waveform lies, compared with the last one. */
const PLACE = { same: 0, next: 1, near: 2, far: 3 };
const WAVE = { offset: 1, size: 9, returnPoint: 13, direction: 17 };

/** The 29 bytes that point to a waveform. */
export class WavePacketCoder implements ItemCoder {
  readonly #descriptors: SymbolModel;
  readonly #places: ModelFamily;
  readonly #jumps: IntegerCoder;
  readonly #sizes: IntegerCoder;
  readonly #returnPoints: IntegerCoder;
  readonly #directions: IntegerCoder;
  #place = PLACE.same;
  #jump = 0;

  constructor(
    private readonly records: DataView,
    private readonly coder: Coder,
  ) {
    this.#descriptors = new SymbolModel(256, coder.isReading);
    this.#places = new ModelFamily(4, 4, coder.isReading);
    this.#jumps = new IntegerCoder(coder, 32);
    this.#sizes = new IntegerCoder(coder, 32);
    this.#returnPoints = new IntegerCoder(coder, 32);
    this.#directions = new IntegerCoder(coder, 32, 3);
  }

  code(at: number, last: number): void {
    codeByte(this.records, this.coder, this.#descriptors, at, 0);
    this.#codeOffset(at + WAVE.offset, last + WAVE.offset, this.records.getInt32(last + WAVE.size, true));
    this.#codeWord(this.#sizes, at, last, WAVE.size, 0);
    this.#codeWord(this.#returnPoints, at, last, WAVE.returnPoint, 0);
    for (let axis = 0; axis < 3; axis++) this.#codeWord(this.#directions, at, last, WAVE.direction + 4 * axis, axis);
  }

  #codeOffset(at: number, last: number, lastSize: number): void {
    const { records, coder } = this;
    const [low, high] = [records.getInt32(last, true), records.getInt32(last + 4, true)];
    let jump = smallDifference(records, at, low, high);
    const place =
      jump === undefined ? PLACE.far : jump === 0 ? PLACE.same : jump === lastSize ? PLACE.next : PLACE.near;
    this.#place = coder.symbol(this.#places.at(this.#place), place);
    if (this.#place === PLACE.far) {
      for (const word of [at, at + 4]) records.setInt32(word, codeRaw(coder, 32, records.getInt32(word, true)), true);
      return;
    }
    if (this.#place === PLACE.near) jump = this.#jump = this.#jumps.code(this.#jump, jump ?? 0, 0);
    else jump = this.#place === PLACE.next ? lastSize : 0;
    records.setInt32(at, low + jump, true);
    records.setInt32(at + 4, highAfter(low, high, jump), true);
  }

  #codeWord(words: IntegerCoder, at: number, last: number, field: number, context: number): void {
    const { records } = this;
    const word = words.code(records.getInt32(last + field, true), records.getInt32(at + field, true), context);
    records.setInt32(at + field, word, true);
  }
}

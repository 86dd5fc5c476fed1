import { unzlibSync } from 'fflate';
import { asBytes, getInt64, viewOf } from '../../../base/binary';
import { countBits } from '../../../base/bits';
import { InputError } from '../../../base/errors';
import { unpackBlosc } from '../../compression/blosc';
import { valueBytes, type ValueFormat } from '../../nvdb/types';
import { negated, wordsOf, wordsOfHalves } from '../../volume/words';
import { COMPRESSION, INACTIVE } from './format';

/** How a tree is stored, as plain data. */
export interface TreeCoding {
  /** Of single values. */
  readonly format: ValueFormat;
  /** Arrays of values are stored as half floats. */
  readonly half: boolean;
  /** `bool` and `mask` leaves are bit masks. */
  readonly leaf: 'values' | 'bool' | 'mask';
  readonly compression: number;
  readonly background: Int32Array;
}

const SIZE_BYTES = 8;
const SHORT_BYTES = 256;
/** A BLOSC frame with this flag is its header and then the plain bytes. OpenVDB writes one for every short array. */
const PLAIN_FRAME = { flags: 2, flag: 2, headerBytes: 16 } as const;
/** How many inactive values a node spells out, by its mode. */
const SPELT_OUT = [0, 0, 1, 0, 1, 2, 0];

export const damaged = (cause: string) => new InputError(`is damaged: ${cause}`);

function unzip(packed: Uint8Array, size: number): Uint8Array {
  try {
    // One spare byte shows data that is too long, which fflate would cut off in silence.
    return unzlibSync(packed, { out: new Uint8Array(size + 1) });
  } catch (cause) {
    throw new InputError('its ZIP data is damaged', { cause });
  }
}

/**
 * The values of one node after another: a mode, up to two inactive values, a mask that chooses between them, and an
 * array. `locate` finds these, and the other members tell of the node that it found last.
 */
export class NodeValues {
  mode = 0;
  /** Places in the bytes. There is no selection if that is negative. */
  selection = -1;
  end = 0;
  /** The array has a value for every slot, not only the active ones. */
  isDense = false;
  isPacked = false;
  activeCount = 0;
  readonly view: DataView;
  #valueMask = 0;
  #inactive = 0;
  #array = 0;
  #arraySize = 0;
  #target: { readonly words: Int32Array; readonly bytes: Uint8Array } | undefined;
  readonly #singleBytes: number;
  readonly #arrayBytes: number;

  constructor(
    private readonly coding: TreeCoding,
    private readonly bytes: Uint8Array,
    private readonly slots: number,
  ) {
    this.view = viewOf(bytes);
    this.#singleBytes = valueBytes(coding.format);
    this.#arrayBytes = coding.half ? 2 * coding.format.components : this.#singleBytes;
  }

  /** The most that a node takes, from its value mask on. */
  static longest({ format }: TreeCoding, slots: number): number {
    return slots / 4 + 1 + 2 * valueBytes(format) * (slots + 1) + SIZE_BYTES + 64;
  }

  /** Finds the values that follow the value mask at `at`, and tells whether they end within the bytes. */
  locate(at: number): boolean {
    const { bytes, slots } = this;
    const { compression, half } = this.coding;
    this.#valueMask = at;
    this.#inactive = at + slots / 8 + 1;
    if (this.#inactive > bytes.length) return false;
    const mode = (this.mode = bytes[this.#inactive - 1]);
    if (mode > INACTIVE.allStored) throw damaged(`a node stores its values in an unknown way (${mode})`);
    let next = this.#inactive + SPELT_OUT[mode] * this.#singleBytes;
    this.selection = mode >= INACTIVE.signedBackgroundByMask && mode <= INACTIVE.twoValuesByMask ? next : -1;
    if (this.selection >= 0) next += slots / 8;

    this.isDense = mode === INACTIVE.allStored || !(compression & COMPRESSION.activeMask);
    this.activeCount = countBits(this.view, at, slots);
    const size = (this.#arraySize = (this.isDense ? slots : this.activeCount) * this.#arrayBytes);
    let length = size;
    this.isPacked = false;
    // Of an empty array of half floats not even the size is stored.
    if (compression & (COMPRESSION.zip | COMPRESSION.blosc) && !(half && size === 0)) {
      if (next + SIZE_BYTES > bytes.length) return false;
      // An array that would not shrink is stored as it is, with its size negated.
      const claimed = getInt64(this.view, next);
      next += SIZE_BYTES;
      length = Math.abs(claimed);
      this.isPacked = claimed > 0;
      if (this.isPacked ? length > 2 * size + 64 : length !== size)
        throw damaged(`an array of ${size} bytes claims ${length}`);
      const isBlosc = this.isPacked && compression & COMPRESSION.blosc;
      if (isBlosc && length === size + PLAIN_FRAME.headerBytes && bytes[next + PLAIN_FRAME.flags] & PLAIN_FRAME.flag) {
        next += PLAIN_FRAME.headerBytes;
        length = size;
        this.isPacked = false;
      }
    }
    this.#array = next;
    this.end = next + length;
    return this.end <= bytes.length;
  }

  /** The array as it is stored. */
  get array(): Uint8Array {
    return this.bytes.subarray(this.#array, this.end);
  }

  async unpacked(): Promise<Uint8Array> {
    if (!this.isPacked) return this.array;
    const isBlosc = this.coding.compression & COMPRESSION.blosc;
    const size = this.#arraySize;
    const bytes = isBlosc ? await unpackBlosc(this.array, size) : unzip(this.array, size);
    if (bytes.length !== size) throw damaged(`an array does not have the ${size} bytes that its mask calls for`);
    return bytes;
  }

  wordsOf(array: Uint8Array): Int32Array {
    const { half, format } = this.coding;
    return (half ? wordsOfHalves : wordsOf)(array, format.scalar);
  }

  /**
   * Writes the mask of the inactive slots that hold `insideValue`, and tells whether all the others hold the background.
   * Nearly every node of a real file is such, and needs no value for each slot.
   */
  findInside(insideValue: Int32Array | undefined, mask: Int32Array): boolean {
    const { mode, selection, view } = this;
    if (this.isDense || (mode !== INACTIVE.background && !insideValue)) return false;
    const spelt = SPELT_OUT[mode];
    const unselected = spelt > 0 ? this.#insideBits(0, insideValue) : mode === INACTIVE.background ? 0 : -1;
    const selected = spelt > 1 ? this.#insideBits(1, insideValue) : 0;
    if (unselected === undefined || selected === undefined) return false;
    for (let word = 0; word < mask.length; word++) {
      const chosen = selection < 0 ? 0 : view.getInt32(selection + 4 * word, true);
      mask[word] = ((chosen & selected) | (~chosen & unselected)) & ~view.getInt32(this.#valueMask + 4 * word, true);
    }
    return true;
  }

  /** All ones for a value that is `insideValue`, zero for the background, and undefined for any other. */
  #insideBits(index: number, insideValue: Int32Array | undefined): number | undefined {
    const value = this.#spelt(index);
    const is = (other?: Int32Array) => other?.every((word, at) => word === value[at]);
    return is(insideValue) ? -1 : is(this.coding.background) ? 0 : undefined;
  }

  #spelt(index: number): Int32Array {
    const start = this.#inactive + index * this.#singleBytes;
    return wordsOf(this.bytes.subarray(start, start + this.#singleBytes), this.coding.format.scalar);
  }

  /** Copies an array that is neither packed nor of narrow numbers. A view of a short one would cost more than that. */
  copyTo(words: Int32Array, start: number): void {
    const { view, end } = this;
    if (this.#target?.words !== words) this.#target = { words, bytes: asBytes(words) };
    if (end - this.#array > SHORT_BYTES) return this.#target.bytes.set(this.array, 4 * start);
    for (let from = this.#array, to = start; from < end; from += 4) words[to++] = view.getInt32(from, true);
  }

  /** A value for every slot, given the unpacked array. */
  expand(array: Uint8Array): Int32Array {
    const stored = this.wordsOf(array);
    if (this.isDense) return stored;
    const { bytes, slots, selection } = this;
    const [unselected, selected] = this.#inactiveValues();
    const width = selected.length;
    const values = new Int32Array(slots * width);
    for (let slot = 0, from = 0, to = 0; slot < slots; slot++) {
      const byte = slot >> 3;
      const bit = 1 << (slot & 7);
      if (bytes[this.#valueMask + byte] & bit) {
        for (let word = 0; word < width; word++) values[to++] = stored[from++];
      } else {
        const value = selection >= 0 && bytes[selection + byte] & bit ? selected : unselected;
        for (let word = 0; word < width; word++) values[to++] = value[word];
      }
    }
    return values;
  }

  #inactiveValues(): [unselected: Int32Array, selected: Int32Array] {
    const { format, background, leaf } = this.coding;
    if (this.mode === INACTIVE.background) return [background, background];
    if (SPELT_OUT[this.mode] > 0) return [this.#spelt(0), SPELT_OUT[this.mode] > 1 ? this.#spelt(1) : background];
    return [leaf === 'values' ? negated(background, format.scalar) : background.map((bit) => bit ^ 1), background];
  }
}

import { zlibSync } from 'fflate';
import { asBytes, viewOf } from '../../../base/binary';
import { forEachBit, hasBit, lowestBit } from '../../../base/bits';
import type { ByteWriter } from '../../bytes/byte-writer';
import { UPPER_SLOTS } from '../../nvdb/structs';
import type { Stored } from '../../nvdb/tree';
import { INACTIVE } from '../read/format';

/** A shorter array gains next to nothing, and setting up zlib costs more than the rest of a leaf. */
const LEAST_ZIPPED_BYTES = 16;

/** A node's values as NanoVDB stores them. All but `stride` and `slots` are places in `view`. */
export interface NodeValues {
  readonly view: DataView;
  readonly slots: number;
  readonly values: number;
  readonly stride: number;
  readonly valueMask: number;
  /** Slots with a child hold an offset, not a value. */
  readonly childMask?: number;
}

/** Writes nodes' values with OpenVDB's mask compression. Values are copied and compared as 32-bit words. */
export class ValueEncoder {
  readonly #array: Int32Array;
  readonly #selection = new Int32Array(UPPER_SLOTS / 32);
  readonly #active = new Int32Array(UPPER_SLOTS / 32);
  readonly #activeView = viewOf(this.#active);

  constructor(
    private readonly background: Stored,
    private readonly words: number,
    private readonly zip: boolean,
    private readonly isFog: boolean,
  ) {
    this.#array = new Int32Array(UPPER_SLOTS * words);
  }

  /** Writes the value mask, then the values. Gives that mask, which holds until the next call. */
  write(out: ByteWriter, node: NodeValues): Int32Array {
    const { view, slots, values, stride, valueMask, childMask } = node;
    const active = this.#active.subarray(0, slots / 32);
    const hasChild = (word: number) => (childMask === undefined ? 0 : view.getInt32(childMask + 4 * word, true));
    for (let word = 0; word < active.length; word++)
      active[word] = view.getInt32(valueMask + 4 * word, true) & ~hasChild(word);

    const inactiveWord = (word: number) => ~(active[word] | hasChild(word));
    let inactive = this.#inactiveValues(node, inactiveWord);
    if (this.isFog && (inactive?.some((at) => this.activates({ view, at })) ?? true)) {
      for (let slot = 0; slot < slots; slot++) {
        const isInactive = (inactiveWord(slot >> 5) >>> slot) & 1;
        if (isInactive && this.activates({ view, at: values + slot * stride })) active[slot >> 5] |= 1 << slot;
      }
      inactive = this.#inactiveValues(node, inactiveWord);
    }
    out.bytes(asBytes(active));
    const array = this.#array;
    const { words } = this;
    let length = 0;
    const copy = (slot: number) => {
      for (let word = 0; word < words; word++) array[length++] = view.getInt32(values + slot * stride + 4 * word, true);
    };
    if (inactive) {
      this.#writeInactive(out, node, inactive);
      forEachBit(this.#activeView, 0, slots, copy);
    } else {
      out.bytes([INACTIVE.allStored]);
      for (let slot = 0; slot < slots; slot++) {
        if (childMask !== undefined && hasBit(view, childMask, slot)) array.fill(0, length, (length += words));
        else copy(slot);
      }
    }
    this.#writeArray(out, asBytes(array.subarray(0, length)));
    return active;
  }

  /** OpenVDB's tools see only a fog's active values, so any that is not the background becomes active. */
  activates({ view, at }: Stored): boolean {
    return this.isFog && !this.#equal(view, at, this.background.view, this.background.at);
  }

  #equal(a: DataView, atA: number, b: DataView, atB: number): boolean {
    for (let byte = 0; byte < 4 * this.words; byte += 4) {
      if (a.getInt32(atA + byte, true) !== b.getInt32(atB + byte, true)) return false;
    }
    return true;
  }

  /** Where the distinct inactive values lie, with the slots of the second in `selection`; null if there are more than two. */
  #inactiveValues(
    { view, slots, values, stride }: NodeValues,
    inactiveWord: (word: number) => number,
  ): number[] | null {
    const distinct: number[] = [];
    this.#selection.fill(0, 0, slots / 32);
    for (let word = 0; word < slots / 32; word++) {
      const start = values + 32 * word * stride;
      let others = inactiveWord(word);
      for (let which = 0; others !== 0; which++) {
        if (which === 2) return null;
        if (which === 1) this.#selection[word] = others;
        distinct[which] ??= start + lowestBit(others) * stride;
        others &= this.#unequalSlots(view, start, stride, distinct[which]);
      }
    }
    return distinct;
  }

  /** A bit for each of the 32 slots from `start` on whose value is not the one at `at`. */
  #unequalSlots(view: DataView, start: number, stride: number, at: number): number {
    let bits = 0;
    for (let byte = 0; byte < 4 * this.words; byte += 4) {
      const wanted = view.getInt32(at + byte, true);
      for (let slot = 0; slot < 32; slot++)
        if (view.getInt32(start + byte + slot * stride, true) !== wanted) bits |= 1 << slot;
    }
    return bits;
  }

  #writeInactive(out: ByteWriter, { view, slots }: NodeValues, distinct: number[]): void {
    if (distinct.every((at) => this.#equal(view, at, this.background.view, this.background.at))) {
      out.bytes([INACTIVE.background]);
      return;
    }
    out.bytes([distinct.length === 1 ? INACTIVE.oneValue : INACTIVE.twoValuesByMask]);
    for (const at of distinct) this.writeValue(out, { view, at });
    if (distinct.length === 2) out.bytes(asBytes(this.#selection.subarray(0, slots / 32)));
  }

  writeValue(out: ByteWriter, { view, at }: Stored): void {
    for (let word = 0; word < this.words; word++) out.int32(view.getInt32(at + 4 * word, true));
  }

  #writeArray(out: ByteWriter, bytes: Uint8Array): void {
    if (!this.zip) {
      out.bytes(bytes);
      return;
    }
    const packed = bytes.length >= LEAST_ZIPPED_BYTES ? zlibSync(bytes, { mem: 0 }) : bytes;
    if (packed.length < bytes.length) out.int64(packed.length).bytes(packed);
    else out.int64(-bytes.length).bytes(bytes);
  }
}

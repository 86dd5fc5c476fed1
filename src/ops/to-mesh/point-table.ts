import { mixHash } from '../../base/first-equal';

/** Finds rows of four integers by their first three. */
export class PointTable {
  private readonly slots: Int32Array;

  constructor(private readonly rows: Int32Array) {
    this.slots = new Int32Array(2 ** Math.ceil(Math.log2(rows.length / 2 + 1))).fill(-1);
  }

  /** Or -1. */
  find(x: number, y: number, z: number): number {
    return this.slots[this.slotOf(x, y, z)];
  }

  add(row: number): void {
    const { rows } = this;
    this.slots[this.slotOf(rows[4 * row], rows[4 * row + 1], rows[4 * row + 2])] = row;
  }

  private slotOf(x: number, y: number, z: number): number {
    const { rows, slots } = this;
    // Near points get near slots, which keeps the busy part of the table in the cache.
    const near = mixHash(mixHash(mixHash(0, x >> 6), y >> 3), z >> 3);
    let slot = near + (mixHash(0, ((x & 63) << 6) | ((y & 7) << 3) | (z & 7)) & 4095);
    for (; ; slot++) {
      const row = slots[(slot &= slots.length - 1)];
      if (row < 0 || (rows[4 * row] === x && rows[4 * row + 1] === y && rows[4 * row + 2] === z)) return slot;
    }
  }
}

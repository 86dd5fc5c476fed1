const spread = (x: number, y: number, z: number) =>
  (Math.imul(x, 0x9e3779b1) + Math.imul(y, 0x85ebca6b) + Math.imul(z, 0xc2b2ae35)) | 0;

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

  /** Gives an earlier row that is equal, and otherwise adds this one. */
  add(row: number): number {
    const { rows, slots } = this;
    const slot = this.slotOf(rows[4 * row], rows[4 * row + 1], rows[4 * row + 2]);
    return slots[slot] < 0 ? (slots[slot] = row) : slots[slot];
  }

  private slotOf(x: number, y: number, z: number): number {
    const { rows, slots } = this;
    // Near points get near slots, which keeps the busy part of the table in the cache.
    const near = spread(x >> 6, y >> 3, z >> 3);
    for (let slot = ((near ^ (near >>> 15)) + (spread(x, y, z) >>> 21)) | 0; ; slot++) {
      const row = slots[(slot &= slots.length - 1)];
      if (row < 0 || (rows[4 * row] === x && rows[4 * row + 1] === y && rows[4 * row + 2] === z)) return slot;
    }
  }
}

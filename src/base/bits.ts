export function popCount(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

export function lowestBit(word: number): number {
  return 31 - Math.clz32(word & -word);
}

export function hasBit(view: DataView, at: number, bit: number): boolean {
  return (view.getUint8(at + (bit >> 3)) & (1 << (bit & 7))) !== 0;
}

/** How many of the `bits` bits of the mask at `at` are set. */
export function countBits(view: DataView, at: number, bits: number): number {
  let count = 0;
  for (let word = 0; word < bits >> 5; word++) count += popCount(view.getInt32(at + 4 * word, true));
  return count;
}

/** Visits the set bits in rising order. `rank` is how many came before. */
export function forEachBit(view: DataView, at: number, bits: number, visit: (bit: number, rank: number) => void): void {
  let rank = 0;
  for (let word = 0; word < bits >> 5; word++) {
    for (let rest = view.getInt32(at + 4 * word, true); rest !== 0; rest &= rest - 1) {
      visit(32 * word + lowestBit(rest), rank++);
    }
  }
}

export function mixHash(hash: number, word: number): number {
  const mixed = Math.imul(hash ^ word, 0x9e3779b1);
  return Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) ^ (mixed >>> 13);
}

/** For each of `count` items, the first that equals it. A `Map` is ten times slower, and ends at 16 million keys. */
export function firstEqual(
  count: number,
  hashOf: (item: number) => number,
  equal: (a: number, b: number) => boolean,
): Uint32Array {
  const mask = 2 ** Math.ceil(Math.log2(count * 1.5 + 1)) - 1;
  const table = new Int32Array(mask + 1).fill(-1);
  const firsts = new Uint32Array(count);
  for (let item = 0; item < count; item++) {
    let slot = hashOf(item) & mask;
    while (table[slot] >= 0 && !equal(table[slot], item)) slot = (slot + 1) & mask;
    if (table[slot] < 0) table[slot] = item;
    firsts[item] = table[slot];
  }
  return firsts;
}

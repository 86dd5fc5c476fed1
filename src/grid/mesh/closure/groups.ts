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

/** Disjoint sets whose members each agree or disagree with their set's root. */
export class SignedSets {
  private readonly parents: Uint32Array;
  private readonly flips: Uint8Array;

  constructor(count: number) {
    this.parents = new Uint32Array(count).map((_, item) => item);
    this.flips = new Uint8Array(count);
  }

  rootOf(item: number): number {
    const { parents, flips } = this;
    let root = item;
    let flip = 0;
    for (; parents[root] !== root; root = parents[root]) flip ^= flips[root];
    while (item !== root) {
      const parent = parents[item];
      const remaining = flip ^ flips[item];
      parents[item] = root;
      flips[item] = flip;
      item = parent;
      flip = remaining;
    }
    return root;
  }

  /** 1 if the item disagrees with its root. */
  flipOf(item: number): number {
    this.rootOf(item);
    return this.flips[item];
  }

  /** False if the two are in one set already, and related the other way. */
  join(a: number, b: number, disagree = false): boolean {
    const first = this.rootOf(a);
    const second = this.rootOf(b);
    const flip = this.flips[a] ^ this.flips[b] ^ Number(disagree);
    if (first === second) return flip === 0;
    this.parents[Math.max(first, second)] = Math.min(first, second);
    this.flips[Math.max(first, second)] = flip;
    return true;
  }
}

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

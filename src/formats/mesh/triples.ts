import { checkMeshSize } from '../../model/mesh';

/** A list of threes, of a length that the file does not tell beforehand. */
export class Triples<Values extends Float64Array | Uint32Array> {
  count = 0;
  /** Longer than what it holds. */
  values: Values;

  constructor(
    private readonly Type: new (length: number) => Values,
    private readonly what: 'vertices' | 'triangles',
  ) {
    this.values = new Type(3 * 2 ** 10);
  }

  push(a: number, b: number, c: number): void {
    const at = this.count++ * 3;
    if (at === this.values.length) {
      checkMeshSize(this.count, this.what);
      const larger = new this.Type(at * 2);
      larger.set(this.values);
      this.values = larger;
    }
    this.values[at] = a;
    this.values[at + 1] = b;
    this.values[at + 2] = c;
  }

  toArray(): Values {
    return this.values.slice(0, this.count * 3) as Values;
  }
}

import { countBits } from '../../base/bits';
import { CapacityError } from '../../base/errors';
import { formatCount } from '../../base/format';
import type { Vec3 } from '../../base/vec3';
import type { LeafChannel } from '../../model/leaf-grid';
import { GET_SCALAR } from '../nvdb/binary';
import { LEAF_SPAN, LEAF_VOXELS, LEAF_WORDS } from '../nvdb/structs';
import { type Scalar, SCALAR_BYTES, type ValueFormat } from '../nvdb/types';

/** Both keep an array under the 2 GiB at which browsers stop. */
export const MAX_LEAVES = 2 ** 24;
export const MAX_NUMBERS = 500_000_000;

/** Numbers as they are read. 64-bit integers wait in a Float64Array until `channelOf` has seen their range. */
export type Numbers = LeafChannel['values'] | Float64Array;

export function allocateNumbers(scalar: Scalar, length: number): Numbers {
  checkLimit(length, scalar.endsWith('64') && scalar !== 'f64' ? MAX_NUMBERS / 2 : MAX_NUMBERS, 'values');
  if (scalar === 'i64' || scalar === 'u64') return new Float64Array(length);
  return new (scalar.startsWith('u') ? Uint32Array : scalar.startsWith('i') ? Int32Array : Float32Array)(length);
}

function checkLimit(count: number, limit: number, what: string): void {
  if (count <= limit) return;
  const message = `the grid has ${formatCount(count)} ${what} or more, counting active tiles; the limit for editing is ${formatCount(limit)}`;
  throw new CapacityError(message, count / limit);
}

/** Narrows to 32 bits, and says so in `notices` where that rounds. */
export function channelOf(
  name: string,
  { scalar, components }: ValueFormat,
  numbers: Numbers,
  notices: string[],
): LeafChannel {
  const isWide = numbers instanceof Float64Array;
  if (isWide && numbers.every((value) => value === (value | 0)))
    return { name, components, values: new Int32Array(numbers) };
  if (isWide || scalar === 'f64') notices.push(`The 64-bit numbers of "${name}" were rounded to float32.`);
  return { name, components, values: isWide ? new Float32Array(numbers) : numbers };
}

/** Fills `out` from `start` on with `count` numbers that follow each other at `at`. */
export function readNumbers(
  view: DataView,
  at: number,
  scalar: Scalar,
  count: number,
  out: Numbers | number[],
  start: number,
): void {
  const get = GET_SCALAR[scalar];
  const step = SCALAR_BYTES[scalar];
  for (let i = 0; i < count; i++) out[start + i] = get(view, at + i * step);
}

function resized<T extends Numbers>(array: T, larger: T): T {
  larger.set(array);
  return larger;
}

/** Gathers a tree's leaves and active tiles, from any file format, into the arrays of a `LeafGrid`. */
export class LeafCollector {
  /** After `addLeaf`, the place for that leaf's values. */
  numbers: Numbers;
  #origins = new Int32Array(0);
  #masks = new Uint32Array(0);
  #leaves = 0;
  #voxels = 0;
  #tileLeaves = 0;
  readonly #tiles: { origin: Vec3; span: number; value: readonly number[] }[] = [];

  /** @param format With no components for a grid that has no values. */
  constructor(private readonly format: ValueFormat) {
    this.numbers = allocateNumbers(format.scalar, 0);
  }

  /** Makes room for this many leaves and voxels in all, so that nothing is copied on the way. */
  reserve(leaves: number, voxels: number): void {
    checkLimit(leaves, MAX_LEAVES, 'leaves');
    const length = voxels * this.format.components;
    if (length > this.numbers.length) this.numbers = resized(this.numbers, allocateNumbers(this.format.scalar, length));
    if (3 * leaves <= this.#origins.length) return;
    this.#origins = resized(this.#origins, new Int32Array(3 * leaves));
    this.#masks = resized(this.#masks, new Uint32Array(LEAF_WORDS * leaves));
  }

  /** The leaves and voxels that the active tiles so far will become. */
  get tiled(): { leaves: number; voxels: number } {
    return { leaves: this.#tileLeaves, voxels: this.#tileLeaves * LEAF_VOXELS };
  }

  addTile(origin: Vec3, span: number, value: readonly number[]): void {
    this.#tileLeaves += (span / LEAF_SPAN) ** 3;
    checkLimit(this.#tileLeaves, MAX_LEAVES, 'leaves');
    this.#tiles.push({ origin, span, value });
  }

  /** Takes the mask at `at`, and returns where in `numbers` the leaf's values go. An empty leaf is dropped. */
  addLeaf(origin: Vec3, view: DataView, at: number): number {
    const count = countBits(view, at, LEAF_VOXELS);
    const start = this.#voxels * this.format.components;
    if (count === 0) return start;
    // Only a header that understates its counts leads to growth.
    if (start + count * this.format.components > this.numbers.length) this.reserve(0, 2 * this.#voxels + count);
    if (3 * this.#leaves === this.#origins.length) this.reserve(2 * this.#leaves + 1, 0);
    this.#origins.set(origin, 3 * this.#leaves);
    for (let word = 0; word < LEAF_WORDS; word++)
      this.#masks[LEAF_WORDS * this.#leaves + word] = view.getUint32(at + 4 * word, true);
    this.#leaves++;
    this.#voxels += count;
    return start;
  }

  #expandTiles(): void {
    const { components } = this.format;
    this.reserve(this.#leaves + this.tiled.leaves, this.#voxels + this.tiled.voxels);
    this.#masks.fill(0xffffffff, LEAF_WORDS * this.#leaves, LEAF_WORDS * (this.#leaves + this.#tileLeaves));
    for (const { origin, span, value } of this.#tiles) {
      for (let x = origin[0]; x < origin[0] + span; x += LEAF_SPAN) {
        for (let y = origin[1]; y < origin[1] + span; y += LEAF_SPAN) {
          for (let z = origin[2]; z < origin[2] + span; z += LEAF_SPAN)
            this.#origins.set([x, y, z], 3 * this.#leaves++);
        }
      }
      const start = this.#voxels * components;
      const length = span ** 3 * components;
      this.numbers.set(value, start);
      for (let filled = components; filled < length; filled *= 2)
        this.numbers.copyWithin(start + filled, start, start + filled);
      this.#voxels += span ** 3;
    }
  }

  finish(): { origins: Int32Array; masks: Uint32Array; numbers: Numbers } {
    this.#expandTiles();
    return {
      origins: this.#origins.subarray(0, 3 * this.#leaves),
      masks: this.#masks.subarray(0, LEAF_WORDS * this.#leaves),
      numbers: this.numbers.subarray(0, this.#voxels * this.format.components),
    };
  }
}

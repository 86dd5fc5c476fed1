import { unzlibSync } from 'fflate';
import { viewOf } from '../../../base/binary';
import { countBits, forEachBit, hasBit } from '../../../base/bits';
import { InputError } from '../../../base/errors';
import type { Vec3 } from '../../../base/vec3';
import { unpackBlosc } from '../../compression/blosc';
import { GET_SCALAR, getCoord } from '../../nvdb/binary';
import { type BranchLevel, LOWER, slotOrigin, UPPER } from '../../nvdb/levels';
import { LEAF_VOXELS, UPPER_SPAN } from '../../nvdb/structs';
import { valueBytes, type ValueFormat } from '../../nvdb/types';
import { LeafCollector, type Numbers, readNumbers } from '../../volume/leaf-collector';
import type { Cursor } from './cursor';
import { COMPRESSION, INACTIVE, LEAF_MASK_BYTES } from './format';

export interface TreeType {
  readonly format: ValueFormat;
  /** Arrays of values are stored as half floats; single values keep `format`. */
  readonly half: boolean;
  /** `bool` and `mask` leaves are bit masks. */
  readonly leaf: 'values' | 'bool' | 'mask';
}

const ORIGIN_BYTES = 12;

const damaged = (cause: string) => new InputError(`is damaged: ${cause}`);

function unzip(packed: Uint8Array, size: number): Uint8Array {
  try {
    // One spare byte shows data that is too long, which fflate would cut off in silence.
    return unzlibSync(packed, { out: new Uint8Array(size + 1) });
  } catch (cause) {
    throw new InputError('its ZIP data is damaged', { cause });
  }
}

/** Reads one tree: first the nodes depth first with the leaves' masks, then the leaves' values. */
export class TreeReader {
  readonly #collector: LeafCollector;
  readonly #stored: ValueFormat;
  readonly #leafOrigins: Vec3[] = [];
  #voxels = 0;

  constructor(
    private readonly cursor: Cursor,
    private readonly type: TreeType,
    private readonly compression: number,
  ) {
    this.#collector = new LeafCollector(type.leaf === 'mask' ? { ...type.format, components: 0 } : type.format);
    this.#stored = type.half ? { ...type.format, scalar: 'f16' } : type.format;
  }

  async read() {
    const background = await this.#readRoot();
    const { leaves, voxels } = this.#collector.tiled;
    this.#collector.reserve(leaves + this.#leafOrigins.length, voxels + this.#voxels);
    for (const origin of this.#leafOrigins) await this.#readLeaf(origin);
    return { ...this.#collector.finish(), background };
  }

  async #readRoot(): Promise<number> {
    const { cursor } = this;
    const { format } = this.type;
    const size = valueBytes(format);
    if ((await cursor.uint32()) !== 1)
      throw new InputError('has a tree with several buffers, which OpenVDB itself no longer reads');
    const background = GET_SCALAR[format.scalar](await cursor.view(size), 0);
    const tiles = await cursor.uint32();
    const children = await cursor.uint32();
    const seen = new Set<string>();
    for (let entry = 0; entry < tiles + children; entry++) {
      const origin = getCoord(await cursor.view(ORIGIN_BYTES), 0);
      const place = origin.join(', ');
      if (origin.some((value) => value % UPPER_SPAN) || seen.has(place))
        throw damaged(`its root cannot have this entry at ${place}`);
      seen.add(place);
      if (entry >= tiles) {
        await this.#readBranch(UPPER, origin);
      } else {
        const tile = await cursor.view(size + 1);
        if (tile.getUint8(size)) this.#addTile(origin, UPPER_SPAN, tile, 0, format);
      }
    }
    return background;
  }

  #addTile(origin: Vec3, span: number, view: DataView, at: number, { scalar, components }: ValueFormat): void {
    const value: number[] = [];
    if (this.type.leaf !== 'mask') readNumbers(view, at, scalar, components, value, 0);
    this.#collector.addTile(origin, span, value);
  }

  async #readBranch(level: BranchLevel, origin: Vec3): Promise<void> {
    const childMask = await this.cursor.view(level.slots / 8);
    const valueMask = await this.cursor.view(level.slots / 8);
    await this.#readActiveValues(valueMask, level.slots, (view, at, slot) => {
      if (!hasBit(childMask, 0, slot))
        this.#addTile(slotOrigin(level, origin, slot), level.slotSpan, view, at, this.#stored);
    });
    const children: Vec3[] = [];
    forEachBit(childMask, 0, level.slots, (slot) => children.push(slotOrigin(level, origin, slot)));
    if (level === UPPER) {
      for (const child of children) await this.#readBranch(LOWER, child);
    } else {
      const masks = await this.cursor.view(children.length * LEAF_MASK_BYTES);
      this.#voxels += countBits(masks, 0, children.length * LEAF_VOXELS);
      this.#leafOrigins.push(...children);
    }
  }

  async #readLeaf(origin: Vec3): Promise<void> {
    const mask = await this.cursor.view(LEAF_MASK_BYTES);
    const start = this.#collector.addLeaf(origin, mask, 0);
    const out: Numbers = this.#collector.numbers;
    const { scalar, components } = this.#stored;
    if (this.type.leaf === 'values') {
      const get = GET_SCALAR[scalar];
      const step = valueBytes(this.#stored) / components;
      await this.#readActiveValues(mask, LEAF_VOXELS, (view, at, _, rank) => {
        for (let c = 0; c < components; c++) out[start + rank * components + c] = get(view, at + c * step);
      });
      return;
    }
    this.cursor.skip(ORIGIN_BYTES);
    if (this.type.leaf === 'mask') return;
    const bits = await this.cursor.view(LEAF_MASK_BYTES);
    forEachBit(mask, 0, LEAF_VOXELS, (bit, rank) => (out[start + rank] = Number(hasBit(bits, 0, bit))));
  }

  async #readActiveValues(
    mask: DataView,
    slots: number,
    visit: (view: DataView, at: number, slot: number, rank: number) => void,
  ): Promise<void> {
    const [mode] = await this.cursor.bytes(1);
    if (mode > INACTIVE.allStored) throw damaged(`a node stores its values in an unknown way (${mode})`);
    const inactiveValues =
      mode === INACTIVE.twoValuesByMask
        ? 2
        : Number(mode === INACTIVE.oneValue || mode === INACTIVE.backgroundOrValueByMask);
    const hasSelection = mode >= INACTIVE.signedBackgroundByMask && mode <= INACTIVE.twoValuesByMask;
    this.cursor.skip(inactiveValues * valueBytes(this.type.format) + (hasSelection ? slots / 8 : 0));

    const isDense = mode === INACTIVE.allStored || !(this.compression & COMPRESSION.activeMask);
    const count = isDense ? slots : countBits(mask, 0, slots);
    // Of an empty array of half floats not even the size is stored.
    if (count === 0 && this.type.half) return;
    const size = valueBytes(this.#stored);
    const view = viewOf(await this.#readArray(count * size));
    forEachBit(mask, 0, slots, (slot, rank) => visit(view, size * (isDense ? slot : rank), slot, rank));
  }

  async #readArray(size: number): Promise<Uint8Array> {
    if (!(this.compression & (COMPRESSION.zip | COMPRESSION.blosc))) return this.cursor.bytes(size);
    // An array that would not shrink is stored as it is, with its size negated.
    const packedSize = await this.cursor.int64();
    if (Math.abs(packedSize) > 2 * size + 64) throw damaged(`an array of ${size} bytes claims ${Math.abs(packedSize)}`);
    const packed = await this.cursor.bytes(Math.abs(packedSize));
    const bytes =
      packedSize <= 0
        ? packed
        : this.compression & COMPRESSION.blosc
          ? await unpackBlosc(packed, size)
          : unzip(packed, size);
    if (bytes.length !== size) throw damaged(`an array does not have the ${size} bytes that its mask calls for`);
    return bytes;
  }
}

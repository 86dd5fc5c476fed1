import { getUint64 } from '../../base/binary';
import { popCount } from '../../base/bits';
import type { ByteSource } from '../../base/bytes';
import type { StreamOptions } from '../../base/streams';
import { AXES, type Box, unionOfBoxes, vec3, type Vec3 } from '../../base/vec3';
import { getCoord, getIndexBox } from './binary';
import type { GridHeader } from './header';
import { measureMask } from './leaf-mask';
import { pointsUpTo } from './leaf-values';
import { UPPER } from './levels';
import { INTERNAL, LEAF, LEAF_OFFSET, LEAF_POINT_COUNT, LEAF_SPAN, LEAF_VOXELS } from './structs';
import { type Branch, type Stored, type Tile, type TreeNode, walkTree } from './tree';
import { GRID_FLAGS } from './types';

/** What a tree really holds, and the first fault of each kind in its nodes. */
export interface Survey {
  readonly uppers: number;
  readonly lowers: number;
  readonly leaves: number;
  readonly voxels: number;
  readonly points: number;
  /** In lower nodes, upper nodes and the root. */
  readonly activeTiles: readonly number[];
  readonly bounds: Box | null;
  readonly faults: { offsets?: string; bounds?: string; indices?: string };
}

interface BranchRecord {
  readonly origin: Vec3;
  readonly parent: number;
  readonly stated: Box | null;
  actual: Box | null;
}

export function sameBox(a: Box | null, b: Box | null): boolean {
  return a && b ? AXES.every((axis) => a.min[axis] === b.min[axis] && a.max[axis] === b.max[axis]) : a === b;
}

/** An `OnIndex` leaf packs, in nine bits each, how many active voxels precede each of its last seven 64-bit words. */
function hasRightPrefixSums({ view, at }: Stored): boolean {
  const [low, high] = [0, 4].map((half) => view.getUint32(at + LEAF_OFFSET + 8 + half, true));
  for (let word = 0, sum = 0; word < 7; word++) {
    const mask = at + LEAF.valueMask + 8 * word;
    sum += popCount(view.getInt32(mask, true)) + popCount(view.getInt32(mask + 4, true));
    const shift = 9 * word;
    const stored = shift >= 32 ? high >>> (shift - 32) : (low >>> shift) | (shift > 23 ? high << (32 - shift) : 0);
    if ((stored & 511) !== sum) return false;
  }
  return true;
}

class Surveyor {
  leaves = 0;
  voxels = 0;
  points = 0;
  readonly activeTiles = [0, 0, 0];
  readonly faults: Survey['faults'] = {};
  readonly #root: Pick<BranchRecord, 'actual'> = { actual: null };
  readonly #branches = { upper: [] as BranchRecord[], lower: [] as BranchRecord[] };
  readonly #offsets = { upper: new Set<number>(), lower: new Set<number>() };
  #leafOffsets: Float64Array;

  constructor(private readonly header: GridHeader) {
    this.#leafOffsets = new Float64Array(header.leaves);
  }

  branch({ level, view, at, origin, parent, offset }: Branch): void {
    this.#branches[level.name].push({ origin, parent, stated: getIndexBox(view, at + INTERNAL.bounds), actual: null });
    if (this.#offsets[level.name].has(offset))
      this.faults.offsets ??= `two parents share the ${level.name} node at offset ${offset}`;
    this.#offsets[level.name].add(offset);
  }

  activeTile({ origin, span }: Tile, holder?: Branch): void {
    this.activeTiles[holder ? Number(holder.level === UPPER) : 2]++;
    this.voxels += span ** 3;
    this.#include(holder ? this.#branches[holder.level.name][holder.index] : this.#root, {
      min: origin,
      max: vec3((axis) => origin[axis] + span - 1),
    });
  }

  leaf(leaf: TreeNode): void {
    const { view, at, origin } = leaf;
    const { voxels, box } = measureMask(view, at + LEAF.valueMask, origin);
    this.#leafOffsets[this.leaves++] = leaf.offset;
    this.voxels += voxels;
    this.#include(this.#branches.lower[leaf.parent], box);

    const min = getCoord(view, at + LEAF.boundsMin);
    const max = vec3((axis) => min[axis] + view.getUint8(at + LEAF.boundsExtent + axis));
    // NanoVDB takes a leaf's origin from its box, so that much must be right even in a grid without boxes.
    const isPlaced = AXES.every((axis) => (min[axis] & -LEAF_SPAN) === origin[axis]);
    if (!isPlaced || (box && this.#hasBounds && !sameBox(box, { min, max }))) {
      this.faults.bounds ??= `the leaf at ${origin.join(', ')} has a wrong box`;
    }
    const fault = this.#indexFault(leaf, voxels);
    if (fault) this.faults.indices ??= `the leaf at ${origin.join(', ')} ${fault}`;
  }

  get #hasBounds(): boolean {
    return (this.header.flags & GRID_FLAGS.bounds) !== 0;
  }

  #include(record: Pick<BranchRecord, 'actual'>, box: Box | null): void {
    record.actual = unionOfBoxes([record.actual, box]);
  }

  #indexFault(leaf: TreeNode, voxels: number): string | undefined {
    const { type, valueCount } = this.header;
    if (type !== 'OnIndex' && type !== 'Point') return undefined;
    const first = getUint64(leaf.view, leaf.at + LEAF_OFFSET);
    if (type === 'OnIndex') {
      if (!hasRightPrefixSums(leaf)) return 'has prefix sums that disagree with its mask';
      return voxels && (first < 1 || first + voxels > valueCount)
        ? `has indices outside the grid's ${valueCount} values`
        : undefined;
    }
    const points = getUint64(leaf.view, leaf.at + LEAF_POINT_COUNT);
    this.points += points;
    if (first + points > valueCount) return `has points outside the grid's ${valueCount}`;
    const upTo = pointsUpTo(leaf, this.header);
    for (let bit = 1; bit < LEAF_VOXELS; bit++) if (upTo(bit) < upTo(bit - 1)) return 'has point counts that decrease';
    return upTo(LEAF_VOXELS - 1) === points ? undefined : 'has point counts that do not add up';
  }

  finish(): Survey {
    for (const level of ['lower', 'upper'] as const) {
      for (const { origin, parent, stated, actual } of this.#branches[level]) {
        if (actual && this.#hasBounds && !sameBox(stated, actual))
          this.faults.bounds ??= `the ${level} node at ${origin.join(', ')} has a wrong box`;
        this.#include(level === 'lower' ? this.#branches.upper[parent] : this.#root, actual);
      }
    }
    const shared = this.#leafOffsets
      .subarray(0, this.leaves)
      .sort()
      .find((offset, index, all) => offset === all[index + 1]);
    if (shared !== undefined) this.faults.offsets ??= `two parents share the leaf at offset ${shared}`;
    const { leaves, voxels, points, activeTiles, faults } = this;
    const { upper, lower } = this.#branches;
    return {
      uppers: upper.length,
      lowers: lower.length,
      leaves,
      voxels,
      points,
      activeTiles,
      faults,
      bounds: this.#root.actual,
    };
  }
}

export async function surveyTree(grid: ByteSource, header: GridHeader, options: StreamOptions): Promise<Survey> {
  const surveyor = new Surveyor(header);
  await walkTree(grid, header, surveyor, options);
  return surveyor.finish();
}

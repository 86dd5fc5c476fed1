import { asBytes, getUint64 } from '../../base/binary';
import { forEachBit } from '../../base/bits';
import { recast, wordsOf, wordsOfBits } from '../volume/words';
import type { GridHeader } from './header';
import { nodeLayout } from './layout';
import { LEAF, LEAF_OFFSET, LEAF_VOXELS } from './structs';
import { fpnLog2Bits, type Stored } from './tree';
import { packVersion, TYPE_INFO } from './types';

/** Gives the words of a leaf's 512 values. They hold until the next call. */
export type LeafReader = (leaf: Stored) => Int32Array;

/** Before this release there was one index type, and a flag in each leaf told whether it counted inactive voxels. */
const ON_INDEX_VERSION = packVersion(32, 5, 0);
const SPARSE_INDEX_FLAG = 16;

const QUANTISED_LOG2_BITS = { Fp4: 2, Fp8: 3, Fp16: 4 } as const;

export function isPointGrid({ type, gridClass }: GridHeader): boolean {
  return type === 'Point' || (type === 'UInt32' && (gridClass === 'PointIndex' || gridClass === 'PointData'));
}

export function bytesAt({ view, at }: Stored, offset: number, length: number): Uint8Array {
  return asBytes(view).subarray(at + offset, at + offset + length);
}

/** @param valuesOf Gives the function from an active voxel's bit and rank to its value. The others are zero. */
function activeReader(valuesOf: (leaf: Stored) => (bit: number, rank: number) => number): LeafReader {
  const words = new Int32Array(LEAF_VOXELS);
  return (leaf) => {
    const value = valuesOf(leaf);
    words.fill(0);
    forEachBit(leaf.view, leaf.at + LEAF.valueMask, LEAF_VOXELS, (bit, rank) => (words[bit] = value(bit, rank)));
    return words;
  };
}

/** Inactive values were quantised with the rest, so one within a step of the background or its negative is that. */
function quantisedReader(log2BitsOf: (leaf: Stored) => number, codesOffset: number, background: number): LeafReader {
  const values = new Float32Array(LEAF_VOXELS);
  const words = recast(Int32Array, values);
  return (leaf) => {
    const { view, at } = leaf;
    const log2Bits = log2BitsOf(leaf);
    const minimum = view.getFloat32(at + LEAF.body, true);
    const quantum = view.getFloat32(at + LEAF.body + 4, true);
    const codeMask = 2 ** (1 << log2Bits) - 1;
    const near = Math.max(quantum, Math.abs(background) * 2 ** -22);
    for (let bit = 0; bit < LEAF_VOXELS; bit++) {
      const position = bit << log2Bits;
      const code = (view.getUint32(at + codesOffset + 4 * (position >> 5), true) >>> (position & 31)) & codeMask;
      const value = Math.fround(code * quantum) + minimum;
      const nearest = value * background < 0 ? -background : background;
      const isActive = view.getUint8(at + LEAF.valueMask + (bit >> 3)) & (1 << (bit & 7));
      values[bit] = isActive || Math.abs(value - nearest) > near ? value : nearest;
    }
    return words;
  };
}

function indexReader({ type, version }: GridHeader): LeafReader {
  const isOld = version < ON_INDEX_VERSION;
  const firstOf = ({ view, at }: Stored) => getUint64(view, at + LEAF_OFFSET + (isOld ? 8 : 0));
  const ranks = activeReader((leaf) => {
    const first = firstOf(leaf);
    return (_, rank) => first + rank;
  });
  const words = new Int32Array(LEAF_VOXELS);
  return (leaf) => {
    if (isOld ? leaf.view.getUint8(leaf.at + LEAF.flags) & SPARSE_INDEX_FLAG : type.startsWith('On'))
      return ranks(leaf);
    for (let bit = 0, first = firstOf(leaf); bit < LEAF_VOXELS; bit++) words[bit] = first + bit;
    return words;
  };
}

/** A point leaf holds, for each voxel, how many of its points come up to and with that voxel. */
export function pointsUpTo({ view, at }: Stored, { type }: GridHeader): (bit: number) => number {
  const values = at + nodeLayout(type).leafValuesOffset;
  if (type === 'Point') return (bit) => (bit < 0 ? 0 : view.getUint16(values + 2 * bit, true));
  return (bit) => (bit < 0 ? 0 : view.getUint32(values + 4 * bit, true));
}

/** For an index grid the values are the indices, and for a point grid the number of points in each voxel. */
export function leafReader(header: GridHeader, background: Int32Array): LeafReader {
  const { type } = header;
  const { leafValuesOffset, valueBytes } = nodeLayout(type);
  if (isPointGrid(header)) {
    return activeReader((leaf) => {
      const upTo = pointsUpTo(leaf, header);
      return (bit) => upTo(bit) - upTo(bit - 1);
    });
  }
  switch (type) {
    case 'Boolean':
      return (leaf) => wordsOfBits(bytesAt(leaf, leafValuesOffset, LEAF_VOXELS / 8));
    case 'Fp4':
    case 'Fp8':
    case 'Fp16':
    case 'FpN': {
      const log2BitsOf = type === 'FpN' ? fpnLog2Bits : () => QUANTISED_LOG2_BITS[type];
      return quantisedReader(log2BitsOf, leafValuesOffset, recast(Float32Array, background)[0]);
    }
    case 'Index':
    case 'OnIndex':
    case 'IndexMask':
    case 'OnIndexMask':
      return indexReader(header);
    default:
      return (leaf) => wordsOf(bytesAt(leaf, leafValuesOffset, LEAF_VOXELS * valueBytes), TYPE_INFO[type].scalar);
  }
}

import { getUint64 } from '../../base/binary';
import { forEachBit, hasBit } from '../../base/bits';
import type { Numbers } from '../volume/leaf-collector';
import { GET_SCALAR } from './binary';
import type { GridHeader } from './header';
import { nodeLayout } from './layout';
import { LEAF, LEAF_OFFSET, LEAF_VOXELS } from './structs';
import { fpnLog2Bits, type Stored } from './tree';
import { packVersion, SCALAR_BYTES, TYPE_INFO } from './types';

/** Writes the values of a leaf's active voxels to `out`, from `start` on. */
export type LeafReader = (leaf: Stored, out: Numbers, start: number) => void;

/** Before this release there was one index type, and a flag in each leaf told whether it counted inactive voxels. */
const ON_INDEX_VERSION = packVersion(32, 5, 0);
const SPARSE_INDEX_FLAG = 16;

const QUANTISED_LOG2_BITS = { Fp4: 2, Fp8: 3, Fp16: 4 } as const;

export function isPointGrid({ type, gridClass }: GridHeader): boolean {
  return type === 'Point' || (type === 'UInt32' && (gridClass === 'PointIndex' || gridClass === 'PointData'));
}

/** @param valuesOf Gives the function from a voxel's bit and rank to its value. */
function scalarReader(valuesOf: (leaf: Stored) => (bit: number, rank: number) => number): LeafReader {
  return (leaf, out, start) => {
    const value = valuesOf(leaf);
    forEachBit(leaf.view, leaf.at + LEAF.valueMask, LEAF_VOXELS, (bit, rank) => (out[start + rank] = value(bit, rank)));
  };
}

function plainReader({ type }: GridHeader): LeafReader {
  const { scalar, components } = TYPE_INFO[type];
  const { leafValuesOffset, valueBytes } = nodeLayout(type);
  const get = GET_SCALAR[scalar];
  const step = SCALAR_BYTES[scalar];
  return ({ view, at }, out, start) =>
    forEachBit(view, at + LEAF.valueMask, LEAF_VOXELS, (bit, rank) => {
      const value = at + leafValuesOffset + bit * valueBytes;
      for (let c = 0; c < components; c++) out[start + rank * components + c] = get(view, value + c * step);
    });
}

function quantisedValues({ view, at }: Stored, codes: number, log2Bits: number): (bit: number) => number {
  const minimum = view.getFloat32(at + LEAF.body, true);
  const quantum = view.getFloat32(at + LEAF.body + 4, true);
  const codeMask = 2 ** (1 << log2Bits) - 1;
  return (bit) => {
    const position = bit << log2Bits;
    const code = (view.getUint32(codes + 4 * (position >> 5), true) >>> (position & 31)) & codeMask;
    return Math.fround(code * quantum) + minimum;
  };
}

function indices({ view, at }: Stored, { type, version }: GridHeader): (bit: number, rank: number) => number {
  const isOld = version < ON_INDEX_VERSION;
  const first = getUint64(view, at + LEAF_OFFSET + (isOld ? 8 : 0));
  const skipsInactive = isOld ? view.getUint8(at + LEAF.flags) & SPARSE_INDEX_FLAG : type.startsWith('On');
  return (bit, rank) => first + (skipsInactive ? rank : bit);
}

/** A point leaf holds, for each voxel, how many of its points come up to and with that voxel. */
export function pointsUpTo({ view, at }: Stored, { type }: GridHeader): (bit: number) => number {
  const values = at + nodeLayout(type).leafValuesOffset;
  if (type === 'Point') return (bit) => (bit < 0 ? 0 : view.getUint16(values + 2 * bit, true));
  return (bit) => (bit < 0 ? 0 : view.getUint32(values + 4 * bit, true));
}

/** For an index grid the values are the indices, and for a point grid the number of points in each voxel. */
export function leafReader(header: GridHeader): LeafReader {
  const { type } = header;
  const { leafValuesOffset } = nodeLayout(type);
  if (isPointGrid(header)) {
    return scalarReader((leaf) => {
      const upTo = pointsUpTo(leaf, header);
      return (bit) => upTo(bit) - upTo(bit - 1);
    });
  }
  switch (type) {
    case 'Mask':
      return scalarReader(() => () => 1);
    case 'Boolean':
      return scalarReader(
        ({ view, at }) =>
          (bit) =>
            Number(hasBit(view, at + leafValuesOffset, bit)),
      );
    case 'Fp4':
    case 'Fp8':
    case 'Fp16':
    case 'FpN':
      return scalarReader((leaf) =>
        quantisedValues(
          leaf,
          leaf.at + leafValuesOffset,
          type === 'FpN' ? fpnLog2Bits(leaf) : QUANTISED_LOG2_BITS[type],
        ),
      );
    case 'Index':
    case 'OnIndex':
    case 'IndexMask':
    case 'OnIndexMask':
      return scalarReader((leaf) => indices(leaf, header));
    default:
      return plainReader(header);
  }
}

import { viewOf } from '../../base/binary';
import { forEachBit } from '../../base/bits';
import { InputError } from '../../base/errors';
import { AXES, type Axis, vec3, type Vec3 } from '../../base/vec3';
import type { LeafChannel, LeafGrid } from '../../model/leaf-grid';
import type { Affine } from '../../model/placement';
import type { GridHeader } from '../nvdb/header';
import { LEAF_SPAN, LEAF_VOXELS, LEAF_WORDS, MAP } from '../nvdb/structs';

export function affineOf({ map }: GridHeader): Affine {
  return { matrix: map.slice(MAP.matrix, MAP.inverse), translation: vec3((axis) => map[MAP.translation + axis]) };
}

/** A lattice along the world's axes, and how a file's index axes lie on it. */
export interface Orientation {
  readonly voxelSize: Vec3;
  readonly origin: Vec3;
  /** For each world axis: the index axis that runs along it, and whether it runs against it. */
  readonly axes: readonly { readonly source: Axis; readonly mirrored: boolean }[];
}

/** What float32 leaves of the cosine of a right angle. */
const NEGLIGIBLE = 1e-7;

/** Scales, shifts, mirrors and quarter turns move no voxel off an axis-aligned lattice. Anything else is refused. */
export function orientationOf({ matrix, translation }: Affine): Orientation {
  if (![...matrix, ...translation].every(Number.isFinite)) throw new InputError("the grid's transform is not finite");
  const axes = AXES.map((row) => {
    const scales = vec3((column) => Math.abs(matrix[3 * row + column]));
    const sources = AXES.filter((column) => scales[column] > NEGLIGIBLE * Math.max(...scales));
    if (sources.length > 1) {
      throw new InputError(
        "the grid's transform rotates or shears it, and only grids along the world's axes can be edited",
      );
    }
    const scale = sources.length ? matrix[3 * row + sources[0]] : 0;
    return { source: sources[0], mirrored: scale < 0, size: Math.abs(scale) };
  });
  if (axes.some(({ size }) => size === 0) || new Set(axes.map(({ source }) => source)).size < 3) {
    throw new InputError("the grid's transform has a voxel size of zero");
  }
  return {
    voxelSize: vec3((axis) => axes[axis].size),
    // A mirrored index i becomes -1 - i, which keeps leaves whole and moves the origin by one voxel.
    origin: vec3((axis) => translation[axis] + (axes[axis].mirrored ? axes[axis].size : 0)),
    axes,
  };
}

/** Renumbers the voxels so that the index axes are the world's. No voxel moves in the world. */
export function reoriented(grid: LeafGrid, { axes }: Orientation): LeafGrid {
  if (axes.every(({ source, mirrored }, axis) => source === axis && !mirrored)) return grid;
  const movedBit = Uint16Array.from({ length: LEAF_VOXELS }, (_, bit) =>
    axes.reduce((moved, { source, mirrored }) => 8 * moved + (((bit >> (6 - 3 * source)) & 7) ^ (mirrored ? 7 : 0)), 0),
  );
  const origins = grid.origins.map((_, at) => {
    const { source, mirrored } = axes[at % 3];
    const start = grid.origins[at - (at % 3) + source];
    return mirrored ? -LEAF_SPAN - start : start;
  });
  const masks = new Uint32Array(grid.masks.length);
  const channels = grid.channels.map((channel): LeafChannel => ({ ...channel, values: channel.values.slice() }));
  const [before, after] = [grid.masks, masks].map(viewOf);
  const oldRank = new Uint16Array(LEAF_VOXELS);
  for (let word = 0, voxel = 0; word < masks.length; word += LEAF_WORDS) {
    const first = voxel;
    forEachBit(before, 4 * word, LEAF_VOXELS, (bit, rank) => {
      masks[word + (movedBit[bit] >> 5)] |= 1 << movedBit[bit];
      oldRank[movedBit[bit]] = rank;
      voxel++;
    });
    channels.forEach(({ components, values }, channel) => {
      const old = grid.channels[channel].values;
      forEachBit(after, 4 * word, LEAF_VOXELS, (bit, rank) => {
        for (let c = 0; c < components; c++)
          values[(first + rank) * components + c] = old[(first + oldRank[bit]) * components + c];
      });
    });
  }
  const notice = "The grid's axes were turned or mirrored, so its voxels were renumbered along the world's axes.";
  return { ...grid, origins, masks, channels, notices: [...grid.notices, notice] };
}

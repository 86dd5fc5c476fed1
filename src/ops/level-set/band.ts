import { ONE } from '../../../shaders/ops/level-set/distance.wgsl';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import { DEFAULT_BAND, MAX_BAND, type NarrowBand, narrowBand } from '../../model/band';
import { isLevelSet, ownSchema } from '../../model/channel';
import { scaleOf } from '../../model/placement';
import { bindBand, type BoundBand } from '../../tree/closed-band';
import { type Channel, Grid, type GridParts } from '../../tree/grid';
import { Topology } from '../../tree/topology';

/** Where a level set lies, and what else its result takes over from it. */
export type Setting = Pick<GridParts, 'lattice' | 'placement' | 'metadata'> & { readonly own?: Channel };

/** A length in voxels, as the kernels hold it. */
export const fixed = (voxels: number) => Math.round(voxels * ONE);

/** A band of so many voxels to each side. Its lengths are the world's, after the placement. */
export function bandFor({ lattice, placement }: Setting, width = DEFAULT_BAND): NarrowBand {
  const band = narrowBand(lattice, { band: width });
  const scale = scaleOf(placement);
  return { ...band, voxelSize: band.voxelSize * scale, background: band.background * scale };
}

/** A level set's own band. One whose background says nothing of its width gets the usual one. */
export function bandOf(grid: Grid): NarrowBand {
  const usual = bandFor(grid);
  const background = Math.abs(distancesOf(grid).background[0]);
  // A background is often a float32's worth off a whole number of voxels.
  const width = Math.round((background / usual.voxelSize) * 1024) / 1024;
  return width >= 1 && width <= MAX_BAND ? { ...bandFor(grid, width), background } : usual;
}

export function distancesOf({ own }: Grid): Channel {
  if (own && isLevelSet(own)) return own;
  throw new Error('This grid is no level set');
}

type BoundLevelSet<Name extends string> = BoundBand<Name> & Record<`${Name}Units`, { scale: number; width: number }>;

/** The resources of `#include "ops/level-set/source.wgsl" as name`, for a closed band. */
export function bindLevelSet<Name extends string>(name: Name, grid: Grid): BoundLevelSet<Name> {
  const { voxelSize, width } = bandOf(grid);
  const units = { scale: ONE / voxelSize, width: fixed(width) };
  return { ...bindBand(name, grid.topology, distancesOf(grid)), [`${name}Units`]: units } as BoundLevelSet<Name>;
}

/** A level set that has only its distances. */
export function levelSetOf(setting: Setting, band: NarrowBand, topology: Topology, values: OwnedBuffer): Grid {
  const { lattice, placement, metadata, own } = setting;
  const schema = ownSchema({ ...(isLevelSet(own) && own), semantic: 'distance', background: [band.background] });
  return new Grid({ topology, lattice, placement, metadata, channels: [{ ...schema, values }] });
}

/** A level set with nothing inside. */
export function emptyLevelSet(gpu: Gpu, setting: Setting, width?: number): Grid {
  const band = bandFor(setting, width);
  using topology = Topology.empty(gpu);
  using values = gpu.allocate(0);
  return levelSetOf(setting, band, topology, values);
}

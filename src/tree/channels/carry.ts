import '../../base/disposable';
import { InputError } from '../../base/errors';
import { type Box, moveBox, toVec3, vec3, type Vec3, ZERO } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { type Lattice, offsetBetween } from '../../model/lattice';
import { Grid, type GridParts } from '../grid';
import { subtractTopology } from '../sets/boolean';
import { clipTopology } from '../sets/filter';
import type { Cancellable } from '../source';
import { copyChannels } from './copy';
import { type IndexMap, translation } from './index-map';
import { locateVoxels } from './locate';
import { nearestRanks, type NearestSearch } from './nearest';

export interface Moved {
  readonly grid: Grid;
  /** How many voxels the grid is moved by. */
  readonly move?: Vec3;
}

const negated = (offset: Vec3) => vec3((axis) => 0 - offset[axis]);

/** What to add to the indices of a grid to get those of the same voxels on a lattice. */
export function offsetInto(lattice: Lattice, { grid, move = ZERO }: Moved): Vec3 {
  const offset = offsetBetween(grid.lattice, lattice);
  if (offset) return vec3((axis) => offset[axis] + move[axis]);
  const describe = ({ voxelSize, origin }: Lattice) =>
    `voxel size ${voxelSize.join(',')} at origin ${origin.join(',')}`;
  throw new InputError(
    `The voxels of these grids do not line up: ${describe(lattice)}, and ${describe(grid.lattice)}.`,
  );
}

/** Each voxel of the target takes the values of the source voxel that it maps to. */
export function carryMapped(gpu: Gpu, target: GridParts, source: Grid, toSource: IndexMap): Grid {
  if (source.channels.length === 0) return new Grid({ topology: target.topology, lattice: target.lattice });
  using ranks = locateVoxels(gpu, target.topology, source.topology, toSource);
  return copyChannels(gpu, target, [{ grid: source, ranks }]);
}

/** Each voxel of the target takes the values of the nearest source voxel. The caller holds both until it is done. */
export async function carryNearest(gpu: Gpu, target: GridParts, source: Grid, search: NearestSearch): Promise<Grid> {
  using ranks = await nearestRanks(gpu, target.topology, source.topology, search);
  return copyChannels(gpu, target, [{ grid: source, ranks }]);
}

/** The target's voxels with the channels of the layers. Where several have a voxel, the last one wins. */
export function overlayChannels(gpu: Gpu, target: Grid, layers: readonly Moved[]): Grid {
  using stack = new DisposableStack();
  const located = layers
    .filter(({ grid }) => grid.channels.length > 0)
    .map((layer) => {
      const toLayer = translation(negated(offsetInto(target.lattice, layer)));
      return { grid: layer.grid, ranks: stack.use(locateVoxels(gpu, target.topology, layer.grid.topology, toLayer)) };
    });
  return copyChannels(gpu, target, located);
}

function widened({ min, max }: Box, margin: number): Box {
  return { min: vec3((axis) => min[axis] - margin), max: vec3((axis) => max[axis] + margin) };
}

/**
 * The target's voxels with the source's channels. A voxel that the source lacks takes the values of the nearest one
 * that is at most `reach` voxels away on every axis.
 */
export async function carryChannels(
  gpu: Gpu,
  target: Grid,
  source: Grid,
  options: { readonly move?: Vec3; readonly reach?: number } & Cancellable = {},
): Promise<Grid> {
  const { move, reach = 0, signal } = options;
  if (reach === 0 || source.channels.length === 0) return overlayChannels(gpu, target, [{ grid: source, move }]);
  using to = target.share();
  using from = source.share();
  const offset = offsetInto(to.lattice, { grid: from, move });
  const shift = negated(offset);
  using added = await subtractTopology(gpu, to.topology, { topology: from.topology, offset }, options);
  const region = moveBox(added.bounds, shift);
  if (!region) return carryMapped(gpu, to, from, translation(shift));
  using candidates = await clipTopology(gpu, from.topology, widened(region, reach), options);
  const box = { min: toVec3(-reach), max: toVec3(reach) };
  return await carryNearest(gpu, to, from, { box, shift, candidates, signal });
}

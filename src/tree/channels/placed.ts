import '../../base/disposable';
import { ZERO } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { isTotal } from '../../model/channel';
import { type Affine, inverted } from '../../model/placement';
import { Grid, type GridParts } from '../grid';
import { reachedBy } from '../sets/cover';
import type { Cancellable } from '../source';
import { combineChannels } from './combine';
import { copyChannels } from './copy';
import { translation } from './index-map';
import { locateVoxels } from './locate';

/**
 * The source's channels on a lattice that lies any way against its own. Each voxel takes the values of the nearest. Totals
 * must not be repeated, so with any of those, the voxels that hold an old centre combine what they hold, and the others
 * have none.
 */
export async function carryPlaced(
  gpu: Gpu,
  target: GridParts,
  source: Grid,
  toTarget: Affine,
  options: Cancellable,
): Promise<Grid> {
  if (source.channels.length === 0) return new Grid({ topology: target.topology, lattice: target.lattice });
  using nearest = locateVoxels(gpu, target.topology, source.topology, inverted(toTarget));
  if (!source.channels.some(isTotal)) return copyChannels(gpu, target, [{ grid: source, ranks: nearest }]);
  using topology = await reachedBy(gpu, source.topology, toTarget, ZERO, options);
  const holders = { topology, lattice: target.lattice };
  using combined = await combineChannels(gpu, holders, [{ grid: source, toTarget }], options);
  using ranks = locateVoxels(gpu, target.topology, topology, translation(ZERO));
  using repeated = source.with({ channels: source.channels.filter((channel) => !isTotal(channel)) });
  using result = copyChannels(gpu, target, [
    { grid: repeated, ranks: nearest },
    { grid: combined, ranks },
  ]);
  return result.with({ channels: source.channels.flatMap(({ name }) => result.channel(name) ?? []) });
}

import shader from '../../../shaders/ops/points/given-rows.wgsl';
import '../../base/disposable';
import { ZERO } from '../../base/vec3';
import { bindRows, type CountedRows, isInBuffer } from '../../gpu/borrowed';
import type { Gpu } from '../../gpu/gpu';
import { createLattice } from '../../model/lattice';
import { cloudFromRows } from '../../ops/points/from-buffer';
import { gridFromVoxels, gridOfIndices } from '../../ops/points/from-voxels';
import { allocateByRank } from '../../tree/channels/channel';
import type { Grid } from '../../tree/grid';
import type { LatticeOptions, Sized } from './building';
import { type GivenChannel, withGiven } from './given-channel';

/** A grid of the voxels with these interleaved int32 i, j, k. The rows of `channels` follow them; of repeats, the last counts. */
export async function fromVoxels(
  gpu: Gpu,
  ijk: Int32Array | CountedRows,
  options: LatticeOptions & { readonly channels?: readonly GivenChannel[] } = {},
): Promise<Grid> {
  const { voxelSize = 1, origin = ZERO, channels = [] } = options;
  const lattice = createLattice(voxelSize, origin);
  using cloud = isInBuffer(ijk) ? await cloudFromRows(gpu, ijk, 'i32') : undefined;
  using grid = await (cloud
    ? gridOfIndices(gpu, cloud, lattice, options)
    : gridFromVoxels(gpu, ijk as Int32Array, lattice, options));
  if (channels.length === 0) return grid.share();

  const count = isInBuffer(ijk) ? ijk.count : ijk.length / 3;
  using list = await bindRows(gpu, ijk, count, 3);
  using lastPlaces = allocateByRank(gpu, grid.topology.voxelCount);
  gpu.clear(lastPlaces);
  const params = { count, offset: list.offset, stride: list.stride, components: 3, followsList: true };
  gpu.forEach(shader, 'findPlaces', count, { params, listed: list.buffer, lastPlaces, ...grid.topology.bind('tree') });
  using stack = new DisposableStack();
  let result = grid;
  for (const given of channels) result = stack.use(await withGiven(gpu, result, given, count, lastPlaces));
  return result.share();
}

/** A grid with no voxels, for brushes and for steps such as `sphere` to add to. */
export async function emptyGrid(gpu: Gpu, options: Sized): Promise<Grid> {
  return fromVoxels(gpu, new Int32Array(), options);
}

import '../../base/disposable';
import type { Gpu } from '../../gpu/gpu';
import type { ChannelSchema } from '../../model/channel';
import { type Channel, Grid, type GridParts } from '../grid';
import type { Cancellable } from '../source';
import { allocateChannel } from './channel';
import type { IndexMap } from './index-map';
import { locateVoxels } from './locate';
import { reducerFor } from './reduce/choose';
import { afterChange, schemasOf } from './schemas';

export interface Contribution {
  readonly grid: Grid;
  readonly toTarget: IndexMap;
}

/** Each voxel of the target combines the voxels that map to it. The caller holds all grids until it is done. */
export async function combineChannels(
  gpu: Gpu,
  { topology, lattice }: GridParts,
  contributions: readonly Contribution[],
  { signal }: Cancellable,
): Promise<Grid> {
  using stack = new DisposableStack();
  const { voxelCount } = topology;
  const grids = contributions.map(({ grid }) => grid);
  // As when a file's surface is joined with its colours.
  const isUntouched = ({ name }: ChannelSchema) => {
    const [only, ...others] = grids.filter((grid) => grid.channel(name));
    return grids.length > 1 && others.length === 0 && only.voxelCount === voxelCount;
  };
  const channels: Channel[] = schemasOf(grids).map((schema) =>
    stack.use(allocateChannel(gpu, isUntouched(schema) ? schema : afterChange(schema), voxelCount)),
  );
  const located = contributions
    .filter(({ grid }) => grid.channels.length > 0)
    .map(({ grid, toTarget }) => ({ grid, ranks: stack.use(locateVoxels(gpu, grid.topology, topology, toTarget)) }));
  for (const channel of channels) {
    for (let component = 0; component < channel.components; component++) {
      // Frees the sums of the component before, so that only one set is held at a time.
      gpu.flush();
      using reducer = reducerFor(gpu, { channel, component, voxelCount, fromPoints: false });
      for (const { grid, ranks } of located) {
        signal?.throwIfAborted();
        const values = grid.channel(channel.name)?.values;
        const layout = { count: grid.voxelCount, stride: channel.components, offset: component };
        if (values) await reducer.add({ ...layout, ranks, values });
      }
      reducer.finish();
    }
  }
  return new Grid({ topology, lattice, channels });
}

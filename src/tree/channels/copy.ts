import shader from '../../../shaders/tree/channels/copy.wgsl';
import '../../base/disposable';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import { isCount } from '../../model/channel';
import { Grid, type GridParts } from '../grid';
import { allocateChannel, backgroundBits } from './channel';
import { afterChange, schemasOf } from './schemas';

/** A grid, and the rank in it for each voxel of the target. */
export interface Located {
  readonly grid: Grid;
  readonly ranks: OwnedBuffer;
}

/** The target with values copied from the layers. Where several have a voxel, the last one wins. */
export function copyChannels(gpu: Gpu, { topology, lattice }: GridParts, layers: readonly Located[]): Grid {
  using stack = new DisposableStack();
  const grids = layers.map(({ grid }) => grid);

  const channels = schemasOf(grids).map((format) => {
    const channel = stack.use(allocateChannel(gpu, afterChange(format), topology.voxelCount));
    const { components, values: result } = channel;
    const words = topology.voxelCount * components;
    const bits = backgroundBits(format);
    const fallback = [0, 1, 2, 3].map((component) => bits[component % components]);
    const params = { words, components, fallback, borrows: !isCount(format) };
    let overlays = false;
    for (const { grid, ranks } of layers) {
      const values = grid.channel(format.name)?.values;
      if (!values) continue;
      gpu.forEach(shader, 'copyValues', words, { params: { ...params, overlays }, ranks, values, result });
      overlays = true;
    }
    return channel;
  });
  return new Grid({ topology, lattice, channels });
}

import shader from '../../../shaders/formats/volume/rounded-colors.wgsl';
import '../../base/disposable';
import type { Gpu } from '../../gpu/gpu';
import { COLOR } from '../../model/channel';
import { allocateChannel } from '../../tree/channels/channel';
import type { Channel, Grid } from '../../tree/grid';

/** The grid with 8-bit colours made from float ones. A grid's own floats are linear light, and those beside it sRGB. */
export function withRoundedColors(gpu: Gpu, grid: Grid, { name, components, isOwn = false }: Channel): Grid {
  using owned = new DisposableStack();
  const [leaves, ...tiles] = grid.layers.map((layer) => {
    const rows = layer.topology.voxelCount;
    const colors = owned.use(allocateChannel(gpu, COLOR, rows));
    for (const { values: floats } of layer.channels.filter((channel) => channel.name === name)) {
      const params = { rows, components, isLinear: isOwn };
      gpu.forEach(shader, 'roundColors', rows, { params, floats, result: colors.values });
    }
    return { ...layer, channels: [...layer.channels.filter((channel) => channel.name !== COLOR.name), colors] };
  });
  return grid.with({ channels: leaves.channels, tiles });
}

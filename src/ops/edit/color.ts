import shader from '../../../shaders/ops/edit/fill-gaps.wgsl';
import '../../base/disposable';
import { InputError } from '../../base/errors';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import { COLOR, companionsOf, isCount, isTotal } from '../../model/channel';
import { allocateChannel, withChannels, zeroedByRank } from '../../tree/channels/channel';
import { filledChannel } from '../../tree/channels/values';
import type { Channel, Grid } from '../../tree/grid';
import type { Rgb } from './types';

export function packColor([red, green, blue]: Rgb): number {
  return (red | (green << 8) | (blue << 16) | (255 << 24)) >>> 0;
}

/** The companions of the grid's colours once they are painted. They go to `owned`. */
function paintedCompanions(
  gpu: Gpu,
  grid: Grid,
  paint: (colors: OwnedBuffer) => void,
  owned: DisposableStack,
): Channel[] {
  const { colors, channels, voxelCount: count } = grid;
  const companions = colors ? companionsOf(channels, colors) : [];
  if (companions.length === 0) return [];
  using painted = zeroedByRank(gpu, count);
  paint(painted);
  return companions.map((companion) => {
    const filled = owned.use(allocateChannel(gpu, companion, count));
    using ones = filledChannel(gpu, { ...companion, background: [1] }, count);
    const whole = ((isTotal(companion) && channels.find(isCount)) || ones).values;
    const resources = { params: { count }, paint: painted, before: companion.values, whole, result: filled.values };
    gpu.forEach(shader, 'fillGaps', count, resources);
    return filled;
  });
}

/** The grid with a copy of its colours, or with neutral ones if it has none, which `paint` changes. */
export function recolored(gpu: Gpu, grid: Grid, paint: (colors: OwnedBuffer) => void): Grid {
  const count = grid.voxelCount;
  const old = grid.colors;
  if (!old && grid.channel(COLOR.name))
    throw new InputError('This grid cannot be painted: its channel named color holds numbers, not colours.');
  using channel = old ? allocateChannel(gpu, old, count) : filledChannel(gpu, COLOR, count);
  if (old) gpu.copy({ buffer: old.values, size: count * 4 }, channel.values);
  paint(channel.values);
  using owned = new DisposableStack();
  return withChannels(grid, [channel, ...paintedCompanions(gpu, grid, paint, owned)]);
}

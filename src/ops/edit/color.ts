import shader from '../../../shaders/ops/edit/base-color.wgsl';
import { InputError } from '../../base/errors';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import { allocateChannel, NO_COLOR, withChannels } from '../../tree/channels/channel';
import type { Grid } from '../../tree/grid';
import type { Rgb } from './types';

export function packColor([red, green, blue]: Rgb): number {
  return (red | (green << 8) | (blue << 16) | (255 << 24)) >>> 0;
}

/** The grid with a copy of its colours, or with neutral ones if it has none, which `paint` changes. */
export function recolored(gpu: Gpu, grid: Grid, paint: (colors: OwnedBuffer) => void): Grid {
  const count = grid.voxelCount;
  const old = grid.channel('color');
  if (old && old.type !== 'rgba8') {
    throw new InputError(
      `This grid cannot be painted: its channel named color holds ${old.type} numbers, not colours.`,
    );
  }
  using channel = allocateChannel(gpu, { name: 'color', type: 'rgba8', components: 1 }, count);
  const colors = channel.values;
  if (old) gpu.copy({ buffer: old.values, size: count * 4 }, colors);
  else gpu.forEach(shader, 'fillColors', count, { colors, params: { count, color: NO_COLOR } });
  paint(colors);
  return withChannels(grid, [channel]);
}

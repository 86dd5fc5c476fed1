import { InputError } from '../../base/errors';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import { COLOR } from '../../model/channel';
import { allocateChannel, withChannels } from '../../tree/channels/channel';
import { filledChannel } from '../../tree/channels/values';
import type { Grid } from '../../tree/grid';
import type { Rgb } from './types';

export function packColor([red, green, blue]: Rgb): number {
  return (red | (green << 8) | (blue << 16) | (255 << 24)) >>> 0;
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
  return withChannels(grid, [channel]);
}

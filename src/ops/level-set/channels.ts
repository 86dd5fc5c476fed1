import type { Gpu } from '../../gpu/gpu';
import { carryChannels } from '../../tree/channels/carry';
import type { Grid } from '../../tree/grid';
import type { Cancellable } from '../../tree/source';

/** The grid's voxels in leaves, with the channels that go along with its surface. */
export function passengersOf(grid: Grid): Grid {
  return grid.with({ channels: grid.channels.filter(({ isOwn }) => !isOwn), tiles: [] });
}

export const hasPassengers = ({ channels }: Grid) => channels.some(({ isOwn }) => !isOwn);

/** A level set with the channels of a grid of the same voxels. */
export function joined(result: Grid, { channels }: Grid): Grid {
  return result.with({ channels: [...result.channels, ...channels.filter(({ name }) => !result.channel(name))] });
}

/** `result` with the other channels of `source`. A new voxel takes those of the nearest one within `reach`. */
export async function followed(
  gpu: Gpu,
  result: Grid,
  source: Grid,
  reach: number,
  { signal }: Cancellable,
): Promise<Grid> {
  if (!hasPassengers(source)) return result.share();
  using passengers = passengersOf(source);
  using carried = await carryChannels(gpu, result, passengers, { reach: Math.ceil(reach), signal });
  return joined(result, carried);
}

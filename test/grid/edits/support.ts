import { worldOf } from '../../../src/model/lattice';
import { withPointChannels } from '../../../src/ops/point-channels/from-points';
import { voxelize } from '../../../src/ops/points/voxelize';
import { readChannel } from '../../../src/tree/channels/channel';
import { cloudOf, voxelsOf } from '../../support/gpu';

/** A grid of points, with their `count` channel. */
export async function countedGrid(gpu, points, lattice) {
  using cloud = await cloudOf(gpu, points);
  using grid = await voxelize(gpu, cloud, lattice);
  return await withPointChannels(gpu, grid, cloud, ['count']);
}

/** A map from each voxel, as `x,y,z` counted from the lattice's anchor, to its values by channel. */
export async function contentsOf(gpu, grid) {
  const channels = [];
  for (const channel of grid.channels) channels.push([channel.name, await readChannel(gpu, channel)]);
  return new Map(
    (await voxelsOf(gpu, grid)).map((voxel, rank) => [
      voxel.map((index, axis) => index + grid.lattice.shift[axis]).join(),
      Object.fromEntries(channels.map(([name, values]) => [name, values[rank]])),
    ]),
  );
}

/** Compares much faster than a map does. */
export const listed = (contents) =>
  [...contents]
    .map(([key, { count, color }]) => `${key} ${count} ${color}`)
    .sort()
    .join('\n');

export const voxelIn = (key) => key.split(',').map(Number);
export const centreOf = (lattice, voxel) => worldOf({ ...lattice, origin: lattice.anchor }, voxel);
export const triple = (make) => [0, 1, 2].map(make);
export const rgba = ([red, green, blue]) => red + green * 2 ** 8 + blue * 2 ** 16 + 255 * 2 ** 24;

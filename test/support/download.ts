import type { Gpu } from '../../src/gpu/gpu';
import { type LeafChannel, type LeafGrid, mapRows } from '../../src/model/leaf-grid';
import { backgroundBits, readChannel, viewOfChannel } from '../../src/tree/channels/channel';
import { downloadLeaves } from '../../src/tree/download';
import type { Channel, Grid } from '../../src/tree/grid';
import { volumeClassOf } from '../../src/formats/volume/conventions';

async function downloadChannel(gpu: Gpu, channel: Channel): Promise<LeafChannel> {
  const { name, type, components } = channel;
  const rows = {
    values: await readChannel(gpu, channel),
    rest: viewOfChannel(channel, backgroundBits(channel).buffer),
  };
  if (type !== 'rgba8') return { name, components, ...rows };
  const bytes = mapRows(rows, ({ buffer }) => new Uint32Array(new Uint8Array(buffer)));
  return { name, components: components * 4, stored: 'uint8', ...bytes };
}

/** The grid in host memory, with its leaves in file order. */
export async function downloadGrid(gpu: Gpu, grid: Grid, name: string): Promise<LeafGrid> {
  using held = grid.share();
  const { voxelSize, origin } = held.lattice;
  const volumeClass = volumeClassOf(held.own);
  const leaves = await downloadLeaves(gpu, held.topology);
  const channels: LeafChannel[] = [];
  for (const channel of held.channels) channels.push(await downloadChannel(gpu, channel));
  return { name, voxelSize, origin, volumeClass, ...leaves, channels, notices: [] };
}

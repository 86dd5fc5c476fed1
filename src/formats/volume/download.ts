import type { Gpu } from '../../gpu/gpu';
import type { LeafChannel, LeafGrid } from '../../model/leaf-grid';
import { readChannel } from '../../tree/channels/channel';
import { downloadLeaves } from '../../tree/download';
import type { Channel, Grid } from '../../tree/grid';
import { volumeClassOf } from './conventions';

async function downloadChannel(gpu: Gpu, channel: Channel): Promise<LeafChannel> {
  const { name, type, components } = channel;
  const values = await readChannel(gpu, channel);
  if (type !== 'rgba8') return { name, components, values };
  return { name, components: components * 4, values: new Uint32Array(new Uint8Array(values.buffer)) };
}

/** The grid in host memory, with its leaves in file order. */
export async function downloadGrid(gpu: Gpu, grid: Grid, name: string): Promise<LeafGrid> {
  using held = grid.share();
  const { voxelSize, origin } = held.lattice;
  const [volumeClass, background] = [volumeClassOf(held.own), held.own?.background[0] ?? 0];
  const leaves = await downloadLeaves(gpu, held.topology);
  const channels: LeafChannel[] = [];
  for (const channel of held.channels) channels.push(await downloadChannel(gpu, channel));
  return { name, voxelSize, origin, volumeClass, background, ...leaves, channels, notices: [] };
}

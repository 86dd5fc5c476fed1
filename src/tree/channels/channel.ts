import { dispose } from '../../base/disposable';
import { CapacityError, InputError } from '../../base/errors';
import { formatCount } from '../../base/format';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import { wordViews } from '../../gpu/shader';
import { channelSchema, type ChannelSchema, companionsOf, isCount } from '../../model/channel';
import type { Grid } from '../grid';
import type { Channel } from '../layer';

export type ChannelValues = Float32Array | Int32Array | Uint32Array;

/** Kernels keep a flag in the top bit of a rank, and index words with 32 bits. */
const MAX_WORDS = 2 ** 31 - 256;
/** Each takes a binding of every kernel that uses the channel. */
const MAX_PARTS = 4;

/** The most words that one buffer may have. */
export function maxWords(gpu: Gpu): number {
  return Math.floor(gpu.maxBufferBytes / 4);
}

/** The most words that one channel may have. */
export function maxChannelWords(gpu: Gpu): number {
  return Math.min(MAX_PARTS * maxWords(gpu), MAX_WORDS);
}

/** A buffer, with any contents, of `components` words for each voxel. */
export function allocateByRank(gpu: Gpu, voxelCount: number, components = 1): OwnedBuffer {
  const limit = Math.floor(maxChannelWords(gpu) / components);
  if (voxelCount <= limit) return gpu.allocateSpanning(voxelCount * components * 4);
  throw new CapacityError(
    `A grid with channels can have ${formatCount(limit)} voxels on this GPU, and this one has ${formatCount(voxelCount)}. ` +
      'Use a larger voxel size, or leave the channels out.',
    voxelCount / limit,
  );
}

export function zeroedByRank(gpu: Gpu, voxelCount: number): OwnedBuffer {
  const buffer = allocateByRank(gpu, voxelCount);
  gpu.clear(buffer);
  return buffer;
}

/** A channel with any contents. */
export function allocateChannel(gpu: Gpu, format: ChannelSchema, voxelCount: number): Channel & Disposable {
  const values = allocateByRank(gpu, voxelCount, format.components);
  return { ...channelSchema(format), values, [Symbol.dispose]: () => dispose(values) };
}

export function requireChannel(grid: Grid, name: string): Channel {
  const channel = grid.channel(name);
  if (channel) return channel;
  const others = grid.channels.map((other) => other.name).join(', ') || 'none';
  throw new InputError(`This grid has no ${name} channel. It has: ${others}.`);
}

/** The grid with these channels, in place of any that have their names and of those ones' companions. */
export function withChannels(grid: Grid, channels: readonly Channel[]): Grid {
  const replaced = channels.flatMap((channel) => [channel, ...companionsOf(grid.channels, channel)]);
  const others = grid.channels.filter(({ name }) => !replaced.some((channel) => channel.name === name));
  return grid.with({ channels: [...others, ...channels] });
}

/** The number of points in each voxel. */
export function requireCounts(grid: Grid): OwnedBuffer {
  const channel = grid.channels.find(isCount);
  if (channel) return channel.values;
  throw new InputError('This grid was not built from points, so its voxels hold no number of points.');
}

export function viewOfChannel({ type }: Pick<ChannelSchema, 'type'>, bytes: ArrayBufferLike): ChannelValues {
  return wordViews(bytes)[type === 'rgba8' ? 'u32' : type];
}

/** The bits of each component of the value that a voxel has when nothing gives it one. */
export function backgroundBits(schema: ChannelSchema): Uint32Array {
  const bits = new Uint32Array(schema.components);
  viewOfChannel(schema, bits.buffer).set(schema.background);
  return bits;
}

/** The values in host memory, by rank. Colours stay packed. */
export async function readChannel(gpu: Gpu, channel: Channel): Promise<ChannelValues> {
  return viewOfChannel(channel, (await gpu.readBytes(channel.values)).buffer);
}

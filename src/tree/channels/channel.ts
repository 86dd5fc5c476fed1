import { dispose } from '../../base/disposable';
import { CapacityError, InputError } from '../../base/errors';
import { formatCount } from '../../base/format';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import { wordViews } from '../../gpu/shader';
import { type Channel, Grid, type GridParts } from '../grid';

export type ChannelFormat = Omit<Channel, 'values'>;
export type ChannelValues = Float32Array | Int32Array | Uint32Array;

/** Opaque light grey, for a voxel that nothing gave a colour. */
export const NO_COLOR = 0xffc8c8c8;

/** Kernels keep a flag in the top bit of a rank, and index words with 32 bits. */
const MAX_WORDS = 2 ** 30;
const READ_BYTES = 2 ** 26;

/** The most words that one channel may have. */
export function maxWords(gpu: Gpu): number {
  return Math.min(Math.floor(gpu.maxBufferBytes / 4), MAX_WORDS);
}

/** A buffer, with any contents, of `components` words for each voxel. */
export function allocateByRank(gpu: Gpu, voxelCount: number, components = 1): OwnedBuffer {
  const limit = Math.floor(maxWords(gpu) / components);
  if (voxelCount <= limit) return gpu.allocate(voxelCount * components * 4);
  throw new CapacityError(
    `A grid with channels can have ${formatCount(limit)} voxels on this GPU, and this one has ${formatCount(voxelCount)}. ` +
      'Use a larger voxel size, or leave the channels out.',
    voxelCount / limit,
  );
}

/** A channel with any contents. */
export function allocateChannel(gpu: Gpu, format: ChannelFormat, voxelCount: number): Channel & Disposable {
  const { name, type, components } = format;
  const values = allocateByRank(gpu, voxelCount, components);
  return { name, type, components, values, [Symbol.dispose]: () => dispose(values) };
}

export function requireChannel(grid: Grid, name: string): Channel {
  const channel = grid.channel(name);
  if (channel) return channel;
  const others = grid.channels.map((other) => other.name).join(', ') || 'none';
  throw new InputError(`This grid has no ${name} channel. It has: ${others}.`);
}

/** The grid with these channels, in place of any that have their names. */
export function withChannels(grid: Grid, channels: readonly Channel[]): Grid {
  const others = grid.channels.filter(({ name }) => !channels.some((channel) => channel.name === name));
  return new Grid({ ...grid, channels: [...others, ...channels] });
}

export function isCount({ name, type, components }: ChannelFormat): boolean {
  return name === 'count' && type === 'u32' && components === 1;
}

/** The number of points in each voxel. */
export function requireCounts(grid: Grid): OwnedBuffer {
  const channel = requireChannel(grid, 'count');
  if (isCount(channel)) return channel.values;
  throw new InputError("This grid's count channel is not one whole number a voxel.");
}

export function viewOfChannel({ type }: ChannelFormat, bytes: ArrayBufferLike): ChannelValues {
  return wordViews(bytes)[type === 'rgba8' ? 'u32' : type];
}

/** The bits of the value that a voxel has when nothing gives it one. */
export function fallbackOf(format: ChannelFormat, volume: GridParts['volume']): number {
  if (format.type === 'rgba8') return NO_COLOR;
  const bytes = new ArrayBuffer(4);
  if (format.name === 'value' && volume) viewOfChannel(format, bytes)[0] = volume.background;
  return new Uint32Array(bytes)[0];
}

/** The values in host memory, by rank. Colours stay packed. */
export async function readChannel(gpu: Gpu, channel: Channel): Promise<ChannelValues> {
  using buffer = channel.values.share();
  const bytes = new Uint8Array(buffer.size);
  for (let offset = 0; offset < buffer.size; offset += READ_BYTES) {
    const size = Math.min(READ_BYTES, buffer.size - offset);
    bytes.set(new Uint8Array(await gpu.read({ buffer, offset, size })), offset);
  }
  return viewOfChannel(channel, bytes.buffer);
}

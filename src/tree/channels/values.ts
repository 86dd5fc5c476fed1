import copy, { THREAD_WORDS } from '../../../shaders/tree/channels/copy.wgsl';
import fill from '../../../shaders/tree/channels/fill.wgsl';
import '../../base/disposable';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import { type ChannelSchema, isTotal } from '../../model/channel';
import type { Channel } from '../layer';
import { allocateChannel, backgroundBits } from './channel';

/** A channel's values, and the row of them for each voxel of another set, or NONE. */
export interface Lent {
  readonly values: OwnedBuffer;
  readonly ranks: OwnedBuffer;
}

/** A channel of rows that are copied. Where several sources have a row the last wins, and where none has, the background. */
export function copiedChannel(
  gpu: Gpu,
  schema: ChannelSchema,
  rows: number,
  sources: readonly Lent[],
): Channel & Disposable {
  using stack = new DisposableStack();
  const channel = stack.use(allocateChannel(gpu, schema, rows));
  const { components, values: result } = channel;
  const bits = backgroundBits(schema);
  const fallback = [0, 1, 2, 3].map((component) => bits[component % components]);
  const params = { words: rows * components, components, fallback, borrows: !isTotal(schema) };
  const work = { count: Math.ceil(params.words / THREAD_WORDS), steps: THREAD_WORDS };
  sources.forEach((source, index) =>
    gpu.forEach(copy, 'copyValues', work, { ...source, params: { ...params, overlays: index > 0 }, result }),
  );
  stack.move();
  return channel;
}

function channelFrom(
  gpu: Gpu,
  entry: 'fillRows' | 'repeatWords',
  schema: ChannelSchema,
  rows: number,
  row: OwnedBuffer,
) {
  using stack = new DisposableStack();
  const channel = stack.use(allocateChannel(gpu, schema, rows));
  const params = { words: rows * schema.components, components: schema.components };
  gpu.forEach(fill, entry, params.words, { params, row, result: channel.values });
  stack.move();
  return channel;
}

/** A channel whose rows all equal the first row of `first`, or else the background. */
export function filledChannel(
  gpu: Gpu,
  schema: ChannelSchema,
  rows: number,
  first?: OwnedBuffer,
): Channel & Disposable {
  using row = first?.share() ?? gpu.holding(backgroundBits(schema));
  return channelFrom(gpu, 'fillRows', schema, rows, row);
}

/** A channel that has a word of `words` in all the components of each row. */
export function repeatedChannel(
  gpu: Gpu,
  schema: ChannelSchema,
  rows: number,
  words: OwnedBuffer,
): Channel & Disposable {
  return channelFrom(gpu, 'repeatWords', schema, rows, words);
}

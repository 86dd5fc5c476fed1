import shader, { FROM_BAND, FROM_LAYER, FROM_ROW } from '../../../shaders/tree/probe/sample.wgsl';
import '../../base/disposable';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import { wordViews } from '../../gpu/shader';
import { isLevelSet } from '../../model/channel';
import { backgroundBits, type ChannelValues, maxWords, viewOfChannel } from '../channels/channel';
import { bindBand } from '../closed-band';
import type { Channel, Grid } from '../grid';
import type { Layer } from '../layer';
import type { Cancellable } from '../source';

const PLACE_WORDS = shader.structs.Place.size / 4;
const SHARE_WORD = shader.structs.Place.fields[2].offset / 4;
const MAX_BATCH = 2 ** 20;
/** The next corner up is still an int32. */
const MAX_INDEX = 2 ** 31 - 2;

function placesOf(indices: Float64Array, interpolates: boolean): Uint32Array {
  const { i32, f32, u32 } = wordViews(new ArrayBuffer((indices.length / 3) * PLACE_WORDS * 4));
  for (let at = 0; at < indices.length; at++) {
    const index = Math.min(Math.max(indices[at], -MAX_INDEX), MAX_INDEX);
    const word = Math.floor(at / 3) * PLACE_WORDS + (at % 3);
    i32[word] = Math.floor(interpolates ? index : index + 0.5);
    f32[word + SHARE_WORD] = interpolates ? index - i32[word] : 0;
  }
  return u32;
}

function addLayers(
  gpu: Gpu,
  grid: Grid,
  channel: Channel,
  count: number,
  target: Record<'places' | 'results', OwnedBuffer>,
) {
  const { name, components, isOwn } = channel;
  const [leaves] = grid.layers;
  using background = gpu.holding(backgroundBits(channel));
  using negated = gpu.holding(backgroundBits({ ...channel, background: channel.background.map((value) => -value) }));
  const add = (SOURCE: number, { topology, span }: Layer, rows: OwnedBuffer, stride = 0) => {
    const params = { count, components, stride, spanBits: Math.log2(span) };
    const resources = { ...target, ...bindBand('layer', topology, channel), params, rows };
    gpu.forEach(shader, 'addCorners', { count, steps: 8 * components }, resources, { SOURCE });
  };
  for (const layer of [...grid.layers, ...grid.inactive]) {
    const values = layer.channels.find((each) => each.name === name)?.values;
    if (values) add(FROM_LAYER, layer, values, components);
  }
  if (isOwn) for (const layer of grid.inside ?? []) add(FROM_LAYER, layer, negated);
  if (isOwn && isLevelSet(channel) && !grid.inside) add(FROM_BAND, leaves, negated);
  add(FROM_ROW, leaves, background);
}

/** The channel's values at interleaved positions in index space, in which voxel `ijk` is centred on `ijk`. */
export async function sampleChannel(
  gpu: Gpu,
  grid: Grid,
  channel: Channel,
  indices: Float64Array,
  { interpolates, signal }: Cancellable & { readonly interpolates: boolean },
): Promise<ChannelValues> {
  const { components } = channel;
  const total = indices.length / 3;
  const words = new Uint32Array(total * components);
  const batch = Math.min(MAX_BATCH, Math.floor(maxWords(gpu) / components));
  for (let first = 0; first < total; first += batch) {
    signal?.throwIfAborted();
    const count = Math.min(batch, total - first);
    using places = gpu.allocate(count * PLACE_WORDS * 4);
    using results = gpu.zeroed(count * components * 4);
    await gpu.upload(places, 0, placesOf(indices.subarray(first * 3, (first + count) * 3), interpolates));
    addLayers(gpu, grid, channel, count, { places, results });
    words.set(new Uint32Array(await gpu.read(results)), first * components);
  }
  return viewOfChannel(channel, words.buffer);
}

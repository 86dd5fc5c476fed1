import shader from '../../../shaders/ops/points/given-rows.wgsl';
import '../../base/disposable';
import { InputError } from '../../base/errors';
import { ZERO } from '../../base/vec3';
import { bindRows, type BufferRows, type CountedRows, isInBuffer } from '../../gpu/borrowed';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import { channelSchema, type ChannelSchema, SEMANTICS } from '../../model/channel';
import { createLattice } from '../../model/lattice';
import { cloudFromRows } from '../../ops/points/from-buffer';
import { gridFromVoxels, gridOfIndices } from '../../ops/points/from-voxels';
import { allocateByRank, allocateChannel, type ChannelValues, viewOfChannel } from '../../tree/channels/channel';
import type { Channel, Grid } from '../../tree/grid';
import type { Cancellable } from '../../tree/source';
import { withoutTiles } from '../../tree/tiles/expand';
import type { LatticeOptions, Sized } from './building';

/** A channel of the caller's. It is one plain `f32` unless its schema says otherwise. */
export interface GivenChannel extends Partial<ChannelSchema> {
  readonly name: string;
  readonly values: ChannelValues | BufferRows;
}

function schemaOf({ values, type = 'f32', ...given }: GivenChannel): ChannelSchema {
  const refuse = (reason: string) => new InputError(`The ${given.name} channel ${reason}.`);
  const { components = 1 } = given;
  if (typeof given.name !== 'string' || !given.name) throw new InputError('A channel needs a name.');
  if (!['f32', 'u32', 'i32', 'rgba8'].includes(type)) throw refuse(`must be f32, u32, i32 or rgba8, not ${type}`);
  if (!Number.isInteger(components) || components < 1) throw refuse(`cannot have ${components} components`);
  const schema = channelSchema({ isChosen: true, ...given, type });
  if (!SEMANTICS.includes(schema.semantic)) throw refuse(`cannot have the semantic ${schema.semantic}`);
  if (schema.background.length !== components) throw refuse('needs one background for each component');
  const { constructor } = viewOfChannel(schema, new ArrayBuffer(0));
  if (ArrayBuffer.isView(values) && !(values instanceof constructor))
    throw refuse(`has the type ${type}, so its values must be in a ${constructor.name}`);
  return schema;
}

/** The caller's channels on a grid without tiles. Each has `rows` rows, of which `places` gives one for each rank. */
async function withGiven(gpu: Gpu, grid: Grid, given: readonly GivenChannel[], rows: number, places?: OwnedBuffer) {
  using stack = new DisposableStack();
  const count = grid.topology.voxelCount;
  let channels: readonly Channel[] = grid.channels;
  for (const each of given) {
    const { values } = each;
    const channel = stack.use(allocateChannel(gpu, schemaOf(each), count));
    const { components } = channel;
    using source = await bindRows(gpu, values, rows, components);
    const params = { count, components, offset: source.offset, stride: source.stride, followsList: Boolean(places) };
    const resources = { params, places: places ?? source.buffer, given: source.buffer, values: channel.values };
    gpu.forEach(shader, 'takeRows', count * components, resources);
    const others = channels.filter(({ name, isOwn }) => name !== channel.name && !(isOwn && channel.isOwn));
    channels = [...others, channel];
  }
  // What lay outside the active voxels belonged to the values that have been replaced.
  const isReplaced = channels.find(({ isOwn }) => isOwn) !== grid.own;
  return grid.with({ channels, ...(isReplaced && { inside: undefined, inactive: [] }) });
}

/** A grid of the voxels with these interleaved int32 i, j, k. The rows of `channels` follow them; of repeats, the last counts. */
export async function fromVoxels(
  gpu: Gpu,
  ijk: Int32Array | CountedRows,
  options: LatticeOptions & { readonly channels?: readonly GivenChannel[] } = {},
): Promise<Grid> {
  const { voxelSize = 1, origin = ZERO, channels = [] } = options;
  const lattice = createLattice(voxelSize, origin);
  using cloud = isInBuffer(ijk) ? await cloudFromRows(gpu, ijk, 'i32') : undefined;
  using grid = await (cloud
    ? gridOfIndices(gpu, cloud, lattice, options)
    : gridFromVoxels(gpu, ijk as Int32Array, lattice, options));
  if (channels.length === 0) return grid.share();

  const count = isInBuffer(ijk) ? ijk.count : ijk.length / 3;
  using list = await bindRows(gpu, ijk, count, 3);
  using lastPlaces = allocateByRank(gpu, grid.topology.voxelCount);
  gpu.clear(lastPlaces);
  const params = { count, offset: list.offset, stride: list.stride, components: 3, followsList: true };
  gpu.forEach(shader, 'findPlaces', count, { params, listed: list.buffer, lastPlaces, ...grid.topology.bind('tree') });
  return await withGiven(gpu, grid, channels, count, lastPlaces);
}

/** A grid with no voxels, for brushes and for steps such as `sphere` to add to. */
export async function emptyGrid(gpu: Gpu, options: Sized): Promise<Grid> {
  return fromVoxels(gpu, new Int32Array(), options);
}

/** The grid with these channels, in place of any of their names. Their rows are in the order of `readVoxels`. */
export async function setChannels(
  gpu: Gpu,
  grid: Grid,
  channels: readonly GivenChannel[],
  options: Cancellable = {},
): Promise<Grid> {
  using whole = await withoutTiles(gpu, grid, options);
  return await withGiven(gpu, whole, channels, whole.voxelCount);
}

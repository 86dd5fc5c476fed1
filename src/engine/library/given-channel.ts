import shader from '../../../shaders/ops/points/given-rows.wgsl';
import '../../base/disposable';
import { InputError } from '../../base/errors';
import { formatCount } from '../../base/format';
import { quote } from '../../base/naming';
import { bindRows, type BufferRows, isInBuffer } from '../../gpu/borrowed';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import {
  channelSchema,
  type ChannelSchema,
  REDUCTIONS,
  SEMANTICS,
  VECTOR_TYPES,
  type WordType,
} from '../../model/channel';
import { allocateChannel, type ChannelValues, withChannels } from '../../tree/channels/channel';
import type { Grid } from '../../tree/grid';

/** A typed array tells its `type` and `components`. Rows in a buffer are one `f32` unless these say otherwise. */
export type ChannelOptions = Partial<
  Pick<
    ChannelSchema,
    'type' | 'components' | 'semantic' | 'reduction' | 'background' | 'labels' | 'isOwn' | 'vectorType'
  >
>;

/** A channel of the caller's. */
export interface GivenChannel extends ChannelOptions {
  readonly name: string;
  readonly values: ChannelValues | BufferRows;
}

function wordTypeOf({ values, semantic, type }: GivenChannel): WordType {
  if (isInBuffer(values)) return type ?? (semantic === 'color' ? 'rgba8' : 'f32');
  if (values instanceof Float32Array) return 'f32';
  if (values instanceof Int32Array) return 'i32';
  if (values instanceof Uint32Array) return semantic === 'color' || type === 'rgba8' ? 'rgba8' : 'u32';
  throw new InputError('A channel must be given as a Float32Array, Int32Array or Uint32Array, or as { buffer }.');
}

function checkSchema({ type, components, semantic, reduction, background, vectorType }: ChannelSchema): void {
  const sums = { f32: ['mean', 'sum'], u32: components === 1 ? ['sum'] : [], i32: [], rgba8: ['mean'] }[type];
  if (!sums) throw new InputError(`A channel's type must be f32, u32, i32 or rgba8, not ${type}.`);
  const possible = REDUCTIONS.filter((known) => [...sums, 'min', 'max', 'mode'].includes(known));
  if (!possible.includes(reduction))
    throw new InputError(`Voxels of ${type} combine by ${possible.join(', ')}, not by ${reduction}.`);
  if (!SEMANTICS.includes(semantic)) throw new InputError(`There is no semantic ${quote(String(semantic))}.`);
  if (vectorType && !VECTOR_TYPES.includes(vectorType))
    throw new InputError(`A vector's type must be one of ${VECTOR_TYPES.join(', ')}, not ${vectorType}.`);
  if (background.length !== components) throw new InputError(`The background must be a list of ${components} numbers.`);
}

function schemaOf(given: GivenChannel, rows: number): ChannelSchema {
  const { name, values } = given;
  const type = wordTypeOf(given);
  if (type !== (given.type ?? type))
    throw new InputError(`The values of ${quote(name)} are ${type}, not ${given.type}.`);
  const length = ArrayBuffer.isView(values) ? values.length : 0;
  const { components = length > 0 ? length / rows : 1 } = given;
  if (!Number.isInteger(components) || components < 1) {
    const counts = `${formatCount(length)} values, which is no multiple of the ${formatCount(rows)} voxels`;
    throw new InputError(
      `The channel ${quote(name)} has ${'components' in given ? `${components} components` : counts}.`,
    );
  }
  const schema = channelSchema({ ...given, type, components, isChosen: true });
  checkSchema(schema);
  return schema;
}

/** A grid without tiles, with the caller's channel of `rows` rows. `places` has the row of each rank, where they differ. */
export async function withGiven(gpu: Gpu, grid: Grid, given: GivenChannel, rows: number, places?: OwnedBuffer) {
  const count = grid.topology.voxelCount;
  using channel = allocateChannel(gpu, schemaOf(given, rows), count);
  const { components, values } = channel;
  using source = await bindRows(gpu, given.values, rows, components);
  const params = { count, components, offset: source.offset, stride: source.stride, followsList: Boolean(places) };
  gpu.forEach(shader, 'takeRows', count * components, {
    params,
    places: places ?? source.buffer,
    given: source.buffer,
    values,
  });
  gpu.flush();
  // A grid has one set of own values, and what lay outside its active voxels belonged to the old ones.
  using rest = grid.with({ channels: grid.channels.filter(({ isOwn }) => !(isOwn && channel.isOwn)) });
  return withChannels(rest, [channel]);
}

import '../../base/disposable';
import { InputError } from '../../base/errors';
import { formatCount } from '../../base/format';
import { quote } from '../../base/naming';
import { pointVoxelMap } from '../../formats/points/voxel-map';
import type { Gpu } from '../../gpu/gpu';
import { channelSchema, type ChannelSchema, REDUCTIONS, SEMANTICS, type WordType } from '../../model/channel';
import { type AttributeValues, withAttributes } from '../../ops/points/attributes';
import type { PointCloud } from '../../ops/points/cloud';
import { allocateChannel, type ChannelValues, withChannels } from '../../tree/channels/channel';
import type { Grid } from '../../tree/grid';
import { withoutTiles } from '../../tree/tiles/expand';

/** The cloud with attributes of your own, which make channels, filter points and go into files like any other. */
export async function addAttributes(
  _: Gpu,
  cloud: PointCloud,
  attributes: Readonly<Record<string, AttributeValues>>,
): Promise<PointCloud> {
  return withAttributes(cloud, attributes);
}

export type ChannelOptions = Partial<Pick<ChannelSchema, 'semantic' | 'reduction' | 'background' | 'labels'>>;

function wordTypeOf(values: ChannelValues, { semantic }: ChannelOptions): WordType {
  if (values instanceof Float32Array) return 'f32';
  if (values instanceof Int32Array) return 'i32';
  if (values instanceof Uint32Array) return semantic === 'color' ? 'rgba8' : 'u32';
  throw new InputError('A channel must be given as a Float32Array, Int32Array or Uint32Array.');
}

function checkSchema({ type, components, semantic, reduction, background }: ChannelSchema): void {
  const sums = { f32: ['mean', 'sum'], u32: components === 1 ? ['sum'] : [], i32: [], rgba8: ['mean'] }[type];
  const possible = REDUCTIONS.filter((known) => [...sums, 'min', 'max', 'mode'].includes(known));
  if (!possible.includes(reduction))
    throw new InputError(`Voxels of ${type} combine by ${possible.join(', ')}, not by ${reduction}.`);
  if (!SEMANTICS.includes(semantic)) throw new InputError(`There is no semantic ${quote(String(semantic))}.`);
  if (background.length !== components) throw new InputError(`The background must be a list of ${components} numbers.`);
}

/** The grid with a channel of your own: one or several numbers for each voxel, in the order of `readVoxels`. */
export async function setChannel(
  gpu: Gpu,
  grid: Grid,
  name: string,
  values: ChannelValues,
  options: ChannelOptions = {},
): Promise<Grid> {
  const type = wordTypeOf(values, options);
  using voxels = await withoutTiles(gpu, grid);
  const { voxelCount } = voxels;
  const components = voxelCount === 0 && values.length === 0 ? 1 : values.length / voxelCount;
  if (!Number.isInteger(components) || components < 1) {
    const counts = `${formatCount(values.length)} values, which is no multiple of the ${formatCount(voxelCount)} voxels`;
    throw new InputError(`The channel ${quote(name)} has ${counts}.`);
  }
  const schema = channelSchema({ ...options, name, type, components, isChosen: true });
  checkSchema(schema);
  using channel = allocateChannel(gpu, schema, voxelCount);
  await gpu.upload(channel.values, 0, values);
  return withChannels(voxels, [channel]);
}

/** For each record of the cloud, the row of its voxel in `readVoxels` and in every channel, or -1 if it has none. */
export async function readPointVoxels(gpu: Gpu, grid: Grid, points: PointCloud): Promise<Int32Array> {
  using cloud = points.share();
  using bare = grid.with({ channels: [] });
  using voxels = await withoutTiles(gpu, bare);
  const rows = new Int32Array(cloud.records);
  let done = 0;
  for await (const piece of pointVoxelMap(gpu, { grid: voxels, cloud })) {
    rows.set(piece, done);
    done += piece.length;
  }
  return rows;
}

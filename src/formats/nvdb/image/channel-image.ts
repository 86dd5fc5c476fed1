import '../../../base/disposable';
import type { Gpu } from '../../../gpu/gpu';
import type { Metadata } from '../../../model/metadata';
import type { Affine } from '../../../model/placement';
import { componentsOf, floatField } from '../../../tree/channels/field';
import type { Channel, Grid } from '../../../tree/grid';
import { fillWords, voxelRows } from '../../volume/nodes/rows';
import { type FileScalar, scalarOf, type Volume } from '../../volume/nodes/volume';
import { schemaMetadata } from '../../volume/recorded-schema';
import { valuesOf } from '../../volume/volumes';
import type { BlindSemantic, DataType } from '../types';
import { metadataPayloads, tablePayload } from './blind';
import type { BlindPayload, GridImage } from './image';
import { indexImage } from './index-image';

export interface IndexedOptions {
  readonly name: string;
  readonly transform?: Affine;
  readonly metadata?: Metadata;
}

const DATA_TYPES: Partial<Record<FileScalar, Partial<Record<number, DataType>>>> = {
  f32: { 1: 'Float', 3: 'Vec3f', 4: 'Vec4f' },
  f64: { 1: 'Double', 3: 'Vec3d', 4: 'Vec4d' },
  u32: { 1: 'UInt32' },
  i32: { 1: 'Int32' },
  i64: { 1: 'Int64' },
};

/** Arrays hold whole words, so narrower types stay as the GPU holds them. */
export function wordScalarOf(volume: Volume): FileScalar {
  const scalar = scalarOf(volume);
  return scalar === 'f64' || scalar === 'i64' ? scalar : volume.field.type;
}

/** Colours become floats, because Warp has no type for RGBA8. A channel that NanoVDB has no type for is split. */
function arraysOf(grid: Grid, channel: Channel): Volume[] {
  const whole = channel.type === 'rgba8' ? { field: floatField(channel, 'srgb') } : valuesOf(grid, channel);
  if (DATA_TYPES[wordScalarOf(whole)]?.[whole.field.components]) return [whole];
  return componentsOf(whole.field).map((field, at) => ({
    field,
    stored: channel.stored,
    background: channel.background[at],
  }));
}

/**
 * An index grid of the grid's leaves with an array for each channel, background first. Its own values lead, as readers
 * look to the first array.
 */
export async function channelImage(gpu: Gpu, grid: Grid, { metadata, ...parts }: IndexedOptions): Promise<GridImage> {
  using owned = new DisposableStack();
  const channels = grid.channels
    .filter(({ semantic }) => semantic !== 'exact')
    .toSorted((a, b) => Number(b.isOwn ?? false) - Number(a.isOwn ?? false));
  const blind: BlindPayload[] = [];
  for (const channel of channels) {
    const arrays = arraysOf(grid, channel);
    for (const [index, volume] of arrays.entries()) {
      const { gridClass } = volume;
      const scalar = wordScalarOf(volume);
      const dataType = DATA_TYPES[scalar]?.[volume.field.components] ?? 'Unknown';
      const isClassed = dataType === 'Float' && (gridClass === 'LevelSet' || gridClass === 'FogVolume');
      const semantic: BlindSemantic = isClassed ? gridClass : 'Unknown';
      const [head] = await fillWords(gpu, volume, scalar, grid.channels);
      const name = arrays.length > 1 ? `${channel.name}.${index}` : channel.name;
      const block = { name, valueSize: head.byteLength, semantic, dataClass: 'ChannelArray', dataType } as const;
      const fields = [voxelRows(gpu, grid, volume.field, scalar, owned)];
      blind.push(tablePayload(gpu, block, { head, rows: grid.voxelCount, fields }, owned));
    }
  }
  const record = { ...metadata, ...(channels.length > 0 && schemaMetadata(channels)) };
  return indexImage(gpu, grid, { ...parts, blind: [...blind, ...metadataPayloads(gpu, record)], owns: [owned.move()] });
}

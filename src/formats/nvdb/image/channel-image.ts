import '../../../base/disposable';
import type { Gpu } from '../../../gpu/gpu';
import type { Metadata } from '../../../model/leaf-grid';
import { viewOfChannel } from '../../../tree/channels/channel';
import { componentsOf, type Field, floatField, storedField } from '../../../tree/channels/field';
import type { Channel, Grid } from '../../../tree/grid';
import { volumeClassOf } from '../../volume/conventions';
import type { BlindSemantic, DataType } from '../types';
import { metadataPayloads, tablePayload } from './blind';
import type { GridImage } from './image';
import { indexImage } from './index-image';

const DATA_TYPES: Record<Field['type'], Partial<Record<number, DataType>>> = {
  f32: { 1: 'Float', 3: 'Vec3f', 4: 'Vec4f' },
  u32: { 1: 'UInt32' },
  i32: { 1: 'Int32' },
  rgba8: {},
};

const SEMANTICS = { levelSet: 'LevelSet', fog: 'FogVolume', unknown: 'Unknown' } as const;

/** Colours become floats, because Warp has no type for RGBA8. A channel that NanoVDB has no type for is split. */
function arraysOf(channel: Channel): { name: string; field: Field; dataType: DataType }[] {
  const whole = channel.type === 'rgba8' ? floatField(channel, 'srgb') : storedField(channel);
  const fields = DATA_TYPES[whole.type][whole.components] ? [whole] : componentsOf(whole);
  return fields.map((field, index) => ({
    name: fields.length > 1 ? `${channel.name}.${index}` : channel.name,
    field,
    dataType: DATA_TYPES[field.type][field.components] ?? 'Unknown',
  }));
}

/** An index grid with an array for each channel, background first. `value` leads, as readers look to the first array. */
export function channelImage(gpu: Gpu, grid: Grid, name: string, metadata: Metadata = {}): GridImage {
  using owned = new DisposableStack();
  const channels = grid.channels.toSorted((a, b) => Number(b.isOwn ?? false) - Number(a.isOwn ?? false));
  const arrays = channels.flatMap((channel) => {
    const [volumeClass, background] = [volumeClassOf(channel), channel.isOwn ? channel.background[0] : 0];
    return arraysOf(channel).map(({ name, field, dataType }) => {
      const valueSize = 4 * field.components;
      const semantic: BlindSemantic = dataType === 'Float' ? SEMANTICS[volumeClass] : 'Unknown';
      const head = viewOfChannel(field, new ArrayBuffer(valueSize)).fill(background);
      const block = { name, valueSize, semantic, dataClass: 'ChannelArray', dataType } as const;
      return tablePayload(gpu, block, { head, rows: grid.voxelCount, fields: [field] }, owned);
    });
  });
  return indexImage(gpu, grid, { name, blind: [...arrays, ...metadataPayloads(gpu, metadata)], owns: [owned.move()] });
}

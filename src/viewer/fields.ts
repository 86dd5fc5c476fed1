import { type ChannelSchema, channelSchema, COLOR, isColor } from '../model/channel';
import { ATTRIBUTE_WORDS } from '../model/points';
import type { PointChunk } from '../ops/points/cloud';
import { componentsOf, constantField, type Field, fieldUniform, floatField } from '../tree/channels/field';
import type { OwnedBuffer } from '../gpu/buffer';
import type { Channel, Layer } from '../tree/layer';

/** A channel of one layer of a grid, or an attribute of one chunk of points. */
export interface ShownField extends Field {
  readonly channel: Channel;
  readonly count: number;
  /** How many voxels each value stands for. */
  readonly weight: number;
}

export function layerField({ channels, topology, span }: Layer, name: string, component: number | null): ShownField {
  const channel = channels.find((each) => each.name === name) as Channel;
  const whole = floatField(channel);
  const field = component === null ? whole : componentsOf(whole)[component];
  return { ...field, channel, count: topology.voxelCount, weight: span ** 3 };
}

/** The attributes that a `PointBatch` packs, under the names of the channels that they become. */
const PACKED = [
  { has: 'hasColor', schema: COLOR, encoding: 'colorHalves', word: 0 },
  {
    has: 'hasClassification',
    schema: channelSchema({ name: 'class', type: 'u32', semantic: 'label' }),
    encoding: 'highHalf',
    word: 1,
  },
  { has: 'hasIntensity', schema: channelSchema({ name: 'intensity', type: 'f32' }), encoding: 'asStored', word: 2 },
] as const;

export function pointSchemas({ attributes, info }: PointChunk): ChannelSchema[] {
  return PACKED.filter(({ has }) => attributes && info[has]).map(({ schema }) => schema);
}

export function pointField(chunk: PointChunk, name: string): ShownField | undefined {
  const packed = PACKED.find(({ schema }) => schema.name === name);
  if (!packed || !chunk.attributes) return undefined;
  const { schema, encoding, word } = packed;
  return {
    type: 'f32',
    components: isColor(schema) ? 3 : 1,
    encoding,
    channel: { ...schema, type: 'u32', components: ATTRIBUTE_WORDS, values: chunk.attributes },
    firstComponent: word,
    scale: chunk.colorScale,
    count: chunk.records,
    weight: 1,
  };
}

/** The resources of shaders/viewer/values.wgsl. `filler` is any read-only buffer, bound where there is no field. */
export function bindValues<Name extends string>(name: Name, field: ShownField | undefined, filler: OwnedBuffer) {
  const resources = {
    [`${name}Field`]: fieldUniform(field ?? constantField(0)),
    [`${name}Values`]: field?.channel.values ?? filler,
  };
  return resources as Record<`${Name}Field`, ReturnType<typeof fieldUniform>> & Record<`${Name}Values`, OwnedBuffer>;
}

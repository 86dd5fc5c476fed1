import * as encodings from '../../../shaders/tree/channels/encoding.wgsl';
import '../../base/disposable';
import { COLOR_LEVELS } from '../../base/srgb';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import type { Channel } from '../grid';

const ENCODINGS = {
  asStored: encodings.AS_STORED,
  unsigned: encodings.UNSIGNED,
  signed: encodings.SIGNED,
  colorBytes: encodings.COLOR_BYTES,
  constant: encodings.CONSTANT,
  pointCount: encodings.POINT_COUNT,
  coverage: encodings.COVERAGE,
  magnitude: encodings.MAGNITUDE,
  highHalf: encodings.HIGH_HALF,
  colorHalves: encodings.COLOR_HALVES,
  alphaByte: encodings.ALPHA_BYTE,
};

/** Values for each voxel or point, which kernels work out from a channel as they read it. It owns nothing. */
export interface Field {
  readonly type: Channel['type'];
  readonly components: number;
  readonly encoding: keyof typeof ENCODINGS;
  readonly channel?: Channel;
  readonly firstComponent?: number;
  /** The value of each of a colour's 256 levels. */
  readonly levels?: Float32Array;
  readonly scale?: number;
  readonly fullCount?: number;
  readonly fallback?: number;
}

export function storedField(channel: Channel): Field {
  return { type: channel.type, components: channel.components, encoding: 'asStored', channel };
}

export function constantField(value: number, components = 1): Field {
  return { type: 'f32', components, encoding: 'constant', fallback: value };
}

/** The channel's numbers as floats. A colour becomes red, green and blue from 0 to 1. */
export function floatField(channel: Channel, colorSpace: keyof typeof COLOR_LEVELS = 'linear'): Field {
  const { type, components } = channel;
  if (type === 'rgba8')
    return { type: 'f32', components: 3, encoding: 'colorBytes', channel, levels: COLOR_LEVELS[colorSpace] };
  const encoding = ({ f32: 'asStored', u32: 'unsigned', i32: 'signed' } as const)[type];
  return { type: 'f32', components, encoding, channel };
}

/** The alpha of a channel of 8-bit colours, from 0 to 1. */
export function alphaField(channel: Channel): Field {
  return { type: 'f32', components: 1, encoding: 'alphaByte', channel, levels: COLOR_LEVELS.srgb };
}

export function componentsOf(field: Field): Field[] {
  return Array.from({ length: field.components }, (_, firstComponent) => ({ ...field, components: 1, firstComponent }));
}

/** `Field` of shaders/tree/channels/encoding.wgsl. */
export function fieldUniform(source: Field) {
  const { channel, components, firstComponent = 0, scale = 0, fullCount = 0, fallback = 0 } = source;
  return {
    encoding: ENCODINGS[source.encoding],
    components,
    offset: firstComponent,
    stride: channel?.components ?? 0,
    step: channel && channel.type !== 'rgba8' ? 1 : 0,
    scale,
    fullCount,
    fallback,
  };
}

/** The resources of shaders/tree/channels/field.wgsl. Their handles go to `owner`. */
export function bindField(gpu: Gpu, source: Field, owner: DisposableStack) {
  const stored: OwnedBuffer = owner.use(source.channel?.values.share() ?? gpu.allocate(4));
  const levels = owner.use(source.levels ? gpu.holding(source.levels) : stored.share(4));
  return { field: fieldUniform(source), stored, levels };
}

export type BoundField = ReturnType<typeof bindField>;

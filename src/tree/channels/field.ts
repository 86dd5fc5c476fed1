import '../../base/disposable';
import { COLOR_LEVELS } from '../../base/srgb';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import type { Channel } from '../grid';

/** In the order of shaders/tree/channels/field.wgsl. */
const ENCODINGS = [
  'asStored',
  'unsigned',
  'signed',
  'colorBytes',
  'constant',
  'pointCount',
  'coverage',
  'magnitude',
] as const;

/** Values for each voxel, which kernels work out from a channel as they read it. It owns nothing. */
export interface Field {
  readonly type: Channel['type'];
  readonly components: number;
  readonly encoding: (typeof ENCODINGS)[number];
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

export function componentsOf(field: Field): Field[] {
  return Array.from({ length: field.components }, (_, firstComponent) => ({ ...field, components: 1, firstComponent }));
}

/** The resources of shaders/tree/channels/field.wgsl. Their handles go to `owner`. */
export function bindField(gpu: Gpu, source: Field, owner: DisposableStack) {
  const { channel, firstComponent = 0, scale = 0, fullCount = 0, fallback = 0 } = source;
  const stored: OwnedBuffer = owner.use(channel?.values.share() ?? gpu.allocate(4));
  const field = {
    encoding: ENCODINGS.indexOf(source.encoding),
    offset: firstComponent,
    stride: channel?.components ?? 0,
    step: channel && channel.type !== 'rgba8' ? 1 : 0,
    scale,
    fullCount,
    fallback,
  };
  return { field, stored, levels: source.levels ? owner.use(gpu.holding(source.levels)) : stored };
}

export type BoundField = ReturnType<typeof bindField>;

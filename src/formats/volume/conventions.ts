import { asBytes } from '../../base/binary';
import { COLOR_LEVELS } from '../../base/srgb';
import { channelSchema, type ChannelSchema, COLOR, COUNT, isLevelSet, ownSchema } from '../../model/channel';
import type { LeafChannel, LeafGrid, VolumeClass } from '../../model/leaf-grid';
import type { ChannelValues } from '../../tree/channels/channel';

/** A channel in host memory, in the order of the file's leaves. */
export interface HostChannel extends ChannelSchema {
  readonly values: ChannelValues;
}

const COLOR_NAME = /^(colou?rs?|cd|rgba?|albedo)$/i;
/** Fine enough that every 8-bit colour comes back from its linear value. */
const LINEAR_STEPS = 2 ** 14;

function srgbTable(): Uint8ClampedArray {
  return Uint8ClampedArray.from({ length: LINEAR_STEPS + 1 }, (_, step) => {
    const linear = step / LINEAR_STEPS;
    return 255 * (linear <= 0.0031308 ? linear * 12.92 : 1.055 * linear ** (1 / 2.4) - 0.055);
  });
}

function isWithin(values: ChannelValues, most: number): boolean {
  return values.every((value) => value >= 0 && value <= most);
}

function isBytes({ values }: LeafChannel): boolean {
  return values.every((value) => value === (value & 255));
}

/** A vector grid under another name, such as a velocity, counts only if all its values could be colours. */
function isColor(channel: LeafChannel, gridName: string): boolean {
  const { name, components, values } = channel;
  if (components !== 3 && components !== 4) return false;
  if (COLOR_NAME.test(name === 'value' ? gridName : name)) return true;
  if (name !== 'value' || values instanceof Int32Array) return false;
  return isWithin(values, values instanceof Float32Array ? 1 : 255);
}

/** A grid's own floats are linear light, as renderers take them. Floats beside an index grid are sRGB from 0 to 1. */
function colorEncoding(channel: LeafChannel): { toByte: (value: number) => number; alphaScale: number } {
  const { name, values } = channel;
  const isFloat = values instanceof Float32Array;
  if (!isFloat || (isBytes(channel) && !isWithin(values, 1))) {
    const scale = isWithin(values, 255) ? 1 : 1 / 257;
    return { toByte: (value) => value * scale, alphaScale: scale };
  }
  if (name !== 'value') return { toByte: (value) => value * 255, alphaScale: 255 };
  const table = srgbTable();
  return { toByte: (value) => table[Math.round(Math.min(Math.max(value, 0), 1) * LINEAR_STEPS)], alphaScale: 255 };
}

function packedColors(channel: LeafChannel): HostChannel {
  const { components, values } = channel;
  const { toByte, alphaScale } = colorEncoding(channel);
  const bytes = new Uint8ClampedArray((values.length / components) * 4);
  for (let from = 0, to = 0; from < values.length; from += components, to += 4) {
    for (let byte = 0; byte < 3; byte++) bytes[to + byte] = toByte(values[from + byte]);
    bytes[to + 3] = components === 4 ? values[from + 3] * alphaScale : 255;
  }
  return { ...COLOR, values: new Uint32Array(bytes.buffer) };
}

function typeOf({ name, values }: LeafChannel): ChannelSchema['type'] {
  if (values instanceof Float32Array) return 'f32';
  const isUnsigned = values instanceof Uint32Array || (['count', 'class'].includes(name) && isWithin(values, Infinity));
  return isUnsigned ? 'u32' : 'i32';
}

export function volumeClassOf(schema: ChannelSchema | undefined): VolumeClass {
  return isLevelSet(schema) ? 'levelSet' : schema?.semantic === 'fog' ? 'fog' : 'unknown';
}

function schemaOf(channel: LeafChannel, { volumeClass, background }: LeafGrid): ChannelSchema {
  const { name, components } = channel;
  const format = { name, components, type: typeOf(channel) };
  if (name === 'value') {
    const isFloat = format.type === 'f32' && components === 1;
    const unclassed = isFloat && background > 0 ? 'unsignedDistance' : 'plain';
    const semantic = ({ levelSet: 'distance', fog: 'fog', unknown: unclassed } as const)[volumeClass];
    return ownSchema({ ...format, semantic, background: Array(components).fill(background) });
  }
  const isWhole = format.type !== 'f32' && components === 1;
  if (name === COUNT.name && isWhole && format.type === 'u32') return COUNT;
  return channelSchema({ ...format, semantic: name === 'class' && isWhole ? 'label' : 'plain' });
}

/** Whether three floats a voxel say no more than their bytes, as in Voxleaf's own exports. */
function isLevels({ name, components, values }: LeafChannel, packed: HostChannel): boolean {
  const [levels, bytes] = [COLOR_LEVELS[name === 'value' ? 'linear' : 'srgb'], asBytes(packed.values)];
  return components === 3 && values.every((value, at) => value === levels[bytes[at + Math.floor(at / 3)]]);
}

/**
 * The file's channels under distinct names, with a `color` channel if one of them holds colours. The original stays
 * beside it unless that holds it exactly, and is called `Cd` if it or its grid had a colour's name.
 */
export function conventionalChannels(grid: LeafGrid): HostChannel[] {
  const { name: gridName, channels } = grid;
  const colors = channels.filter((channel) => isColor(channel, gridName));
  const color = colors.find(({ name }) => name === 'color') ?? colors.at(0);
  const packed = color && packedColors(color);
  const isNamed = COLOR_NAME.test(color?.name === 'value' ? gridName : (color?.name ?? ''));
  const isReplaced =
    color?.values instanceof Uint32Array
      ? color.components === 4 && isBytes(color)
      : isNamed && color && packed && isLevels(color, packed);
  const taken = new Set<string>();
  const kept = channels
    .filter((channel) => !(isReplaced && channel === color))
    .map((channel): HostChannel => {
      const wanted =
        channel.name === 'color' || (isNamed && channel === color && channel.name === 'value') ? 'Cd' : channel.name;
      let name = wanted;
      for (let copy = 2; taken.has(name); copy++) name = `${wanted} ${copy}`;
      taken.add(name);
      const isColor = name === 'Cd' && channel.values instanceof Float32Array && channel.components >= 3;
      return { ...schemaOf({ ...channel, name }, grid), ...(isColor && { semantic: 'color' }), values: channel.values };
    });
  return packed ? [...kept, packed] : kept;
}

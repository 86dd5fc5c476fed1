import type { Gpu } from '../../gpu/gpu';
import { type ChannelSchema, doublesOf, exactOf, isCompanion, knownOf, type StoredType } from '../../model/channel';
import { viewOfChannel } from '../../tree/channels/channel';
import type { Channel } from '../../tree/grid';

/** By NumPy's names. */
const ARRAYS = {
  '|b1': Uint8Array,
  '|i1': Int8Array,
  '|u1': Uint8Array,
  '<i2': Int16Array,
  '<u2': Uint16Array,
  '<i4': Int32Array,
  '<u4': Uint32Array,
  '<i8': BigInt64Array,
  '<u8': BigUint64Array,
  '<f4': Float32Array,
  '<f8': Float64Array,
};
export type ArrayType = keyof typeof ARRAYS;
export type ArrayValues = InstanceType<(typeof ARRAYS)[ArrayType]>;

const WORD_TYPES = { f32: '<f4', u32: '<u4', i32: '<i4', rgba8: '|u1' } as const;
const STORED_TYPES: Partial<Record<StoredType, ArrayType>> = {
  bool: '|b1',
  int8: '|i1',
  uint8: '|u1',
  int16: '<i2',
  uint16: '<u2',
  int64: '<i8',
  uint64: '<u8',
  double: '<f8',
};

/** A channel as an array has it: in the type that its file gave it, and a colour as bytes. */
export interface ArrayColumn {
  readonly channel: Channel;
  readonly exact?: Channel;
  readonly type: ArrayType;
  /** Values a voxel. */
  readonly width: number;
}

export const bytesPerValue = (type: ArrayType) => ARRAYS[type].BYTES_PER_ELEMENT;

/** Only a grid whose own values are colours has an alpha that means anything. */
const widthOf = ({ type, components, isOwn }: ChannelSchema) => (type !== 'rgba8' ? components : isOwn ? 4 : 3);

/** After the channels come booleans, for each that has gaps, that tell where it has a value. */
export function arrayColumns(channels: readonly Channel[]): ArrayColumn[] {
  const own = channels.filter((channel) => !isCompanion(channel));
  const masks = own.flatMap((channel): Channel[] => {
    const known = knownOf(channels, channel);
    return known ? [{ ...known, name: `${channel.name}_known`, stored: 'bool' }] : [];
  });
  return [...own, ...masks].map((channel) => ({
    channel,
    exact: exactOf(channels, channel),
    type: doublesOf(channels, channel)
      ? '<f8'
      : ((channel.stored && STORED_TYPES[channel.stored]) ?? WORD_TYPES[channel.type]),
    width: widthOf(channel),
  }));
}

function withoutAlpha(rgba: Uint8Array): Uint8Array<ArrayBuffer> {
  const rgb = new Uint8Array((rgba.length / 4) * 3);
  for (let from = 0, to = 0; to < rgb.length; from += 4, to += 3) {
    rgb[to] = rgba[from];
    rgb[to + 1] = rgba[from + 1];
    rgb[to + 2] = rgba[from + 2];
  }
  return rgb;
}

/** @param originals The words of the column's exact channel, for the same rows. */
export function arrayValues(column: ArrayColumn, words: ArrayBuffer, originals?: ArrayBuffer): ArrayValues {
  const { channel, type, width } = column;
  if (channel.type === 'rgba8') return width === 3 ? withoutAlpha(new Uint8Array(words)) : new Uint8Array(words);
  const values = viewOfChannel(channel, words);
  if (type === WORD_TYPES[channel.type]) return values as ArrayValues;
  const result = originals ? new ARRAYS[type](originals) : new ARRAYS[type](values.length);
  const isBig = type === '<i8' || type === '<u8';
  values.forEach((value, at) => {
    const original = Number(result[at]);
    if (originals && Object.is(channel.type === 'f32' ? Math.fround(original) : original, value)) return;
    if (type === '|b1') result[at] = Number(value !== 0);
    else result[at] = isBig ? BigInt(Number.isFinite(value) ? Math.round(value) : 0) : value;
  });
  return result;
}

/** The values of `count` voxels from rank `first` on. */
export async function readRows(gpu: Gpu, column: ArrayColumn, first: number, count: number): Promise<ArrayValues> {
  const read = ({ values, components }: Channel) =>
    gpu.read({ buffer: values, offset: 4 * components * first, size: 4 * components * count });
  return arrayValues(column, ...(await Promise.all([read(column.channel), column.exact && read(column.exact)])));
}

/** Makes each name differ from those before it and from the reserved ones. */
export function distinctNames(names: readonly string[], reserved: readonly string[] = []): string[] {
  const taken = new Set(reserved);
  return names.map((name) => {
    let distinct = name;
    for (let copy = 2; taken.has(distinct); copy++) distinct = `${name}_${copy}`;
    taken.add(distinct);
    return distinct;
  });
}

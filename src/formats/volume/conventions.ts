/** What a file's channels mean. Only their names, types and classes say so, and what Voxleaf recorded with them. */
import { channelSchema, type ChannelSchema, COLOR, COUNT, exactSchema, isLevelSet } from '../../model/channel';
import {
  type LeafChannel,
  type LeafGrid,
  type LeafValues,
  mapRows,
  type Rows,
  type VolumeClass,
} from '../../model/leaf-grid';
import { NOTES } from '../../model/metadata';
import { byteColors } from './byte-colors';
import { OWN } from './file-grid';
import { isNamedAsColor, stemOf, VOLUME_NAMES } from './names';
import { placementOf } from './recorded-frame';
import { type RecordedSchema, recordedSchemas } from './recorded-schema';
import { vectorTypeOf } from './vector-types';
import { recast } from './words';

/** A channel in host memory, in the order of the file's leaves. */
export interface HostChannel extends ChannelSchema, Rows {}

export function volumeClassOf(schema: ChannelSchema | undefined): VolumeClass {
  return isLevelSet(schema) ? 'levelSet' : schema?.semantic === 'fog' ? 'fog' : 'unknown';
}

function isNamedColor({ name, components }: LeafChannel, grid: LeafGrid): boolean {
  return (components === 3 || components === 4) && isNamedAsColor(name === OWN ? stemOf(grid.name) : name);
}

/** An RGBA8 grid, or colours beside a grid's values that 8 bits hold exactly. There floats are sRGB. */
function asByteColors(channel: LeafChannel, grid: LeafGrid, recorded?: RecordedSchema): HostChannel | undefined {
  const { name, components, stored } = channel;
  const isOwn = name === OWN;
  const isRgba8 = stored === 'uint8' && components === 4 && grid.metadata?.[NOTES.container] !== 'tensor';
  const isNamed = stored === 'uint8' ? isNamedColor(channel, grid) : name === COLOR.name;
  const isBytes = recorded?.type ? recorded.type === 'rgba8' : isOwn ? isRgba8 : isNamed;
  const rows = isBytes && byteColors(channel, isOwn ? 'linear' : 'srgb');
  if (!rows) return undefined;
  const own = isOwn && { isOwn, background: [rows.rest[0]] };
  return { ...channelSchema({ ...COLOR, ...own, ...(recorded && { name: recorded.name }) }), ...rows };
}

/** Whole numbers that their format could hold only in a wider type, in the type that they had. */
function restoredType(channel: LeafChannel, { type, stored }: Partial<RecordedSchema> = {}): LeafChannel {
  const { name, components, exact } = channel;
  if ((type !== 'i32' && type !== 'u32') || (stored?.endsWith('64') && exact)) return channel;
  const Wide = channel.stored === 'double' ? Float64Array : BigInt64Array;
  const numbers = exact ? mapRows(exact, (words) => recast<Float64Array | BigInt64Array>(Wide, words)) : channel;
  const narrowed = (part: ArrayLike<number | bigint>) =>
    type === 'i32' ? Int32Array.from(part, Number) : Uint32Array.from(part, Number);
  const isSame = channel.values instanceof (type === 'i32' ? Int32Array : Uint32Array);
  const { values, rest } = isSame ? channel : mapRows<ArrayLike<number | bigint>, LeafValues>(numbers, narrowed);
  return { name, components, values, rest };
}

function semanticOf(channel: LeafChannel, grid: LeafGrid): ChannelSchema['semantic'] {
  const { name, components, values } = channel;
  const isFloat = values instanceof Float32Array;
  if (isFloat && isNamedColor(channel, grid)) return 'color';
  if (name !== OWN) {
    if (isFloat && components === 3 && vectorTypeOf(name) !== 'invariant') return 'vector';
    if (isFloat || components > 1) return 'plain';
    return name === COUNT.name && values instanceof Uint32Array ? 'count' : name === 'class' ? 'label' : 'plain';
  }
  if (grid.volumeClass !== 'unknown') return grid.volumeClass === 'fog' ? 'fog' : 'distance';
  if (components === 3 && grid.metadata?.[NOTES.container] !== 'tensor') return 'vector';
  const isOurDistance = grid.metadata?.creator === 'Voxleaf' && stemOf(grid.name) === VOLUME_NAMES.udf;
  return isOurDistance && isFloat && components === 1 ? 'unsignedDistance' : 'plain';
}

function hostChannel(channel: LeafChannel, grid: LeafGrid, recorded?: RecordedSchema): HostChannel {
  const { name, components, stored, values, rest } = channel;
  const type = values instanceof Float32Array ? 'f32' : values instanceof Int32Array ? 'i32' : 'u32';
  const isOwn = name === OWN;
  const vectorType = isOwn ? vectorTypeOf(grid.name, grid.metadata) : vectorTypeOf(name);
  const found = { name, stored, isOwn, vectorType, semantic: semanticOf(channel, grid) };
  const background = [...rest.subarray(0, components)];
  return { ...channelSchema({ ...found, ...recorded, type, components, background }), values, rest };
}

/** Positions go back to the source's coordinates with their grid, where 32 bits would not hold them. */
const needsDoubles = ({ type, vectorType }: ChannelSchema) => type === 'f32' && vectorType === 'contravariant absolute';
const widened = (rows: Rows) => mapRows(rows, (part) => new Uint32Array(Float64Array.from(part).buffer));

/** The file's channels under distinct names, each followed by its 64-bit originals if it has any. */
export function conventionalChannels(grid: LeafGrid): HostChannel[] {
  const taken = new Set<string>();
  const distinct = (wanted: string) => {
    let name = wanted;
    for (let copy = 2; taken.has(name); copy++) name = `${wanted} ${copy}`;
    taken.add(name);
    return name;
  };
  const records = recordedSchemas(grid.metadata ?? {});
  const isShifted = placementOf(grid.metadata).originShift.some(Boolean);
  return grid.channels.flatMap((stored) => {
    const recorded = records.find(({ name, isOwn }) => (stored.name === OWN && isOwn) || name === stored.name);
    const channel = restoredType(stored, recorded);
    const found = asByteColors(channel, grid, recorded) ?? hostChannel(channel, grid, recorded);
    const host = { ...found, name: distinct(found.name) };
    const exact = channel.exact ?? (isShifted && needsDoubles(host) ? widened(host) : undefined);
    if (!exact) return [host];
    return [host, { ...exactSchema(host, [...exact.rest.subarray(0, 2 * host.components)]), ...exact }];
  });
}

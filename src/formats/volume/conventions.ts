/** What a file's channels mean. Only their names, types and classes say so, and what Voxleaf recorded with them. */
import { COLOR_LEVELS } from '../../base/srgb';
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
import { OWN } from './file-grid';
import { VOLUME_NAMES } from './names';
import { recordedSchemas } from './recorded-schema';
import { recast } from './words';

/** A channel in host memory, in the order of the file's leaves. */
export interface HostChannel extends ChannelSchema, Rows {}

const COLOR_NAME = /^(colou?rs?|cd|rgba?|albedo)$/i;

export function volumeClassOf(schema: ChannelSchema | undefined): VolumeClass {
  return isLevelSet(schema) ? 'levelSet' : schema?.semantic === 'fog' ? 'fog' : 'unknown';
}

/** The grid's name without the number that an export gives to all but its first. */
const stemOf = ({ name }: LeafGrid) => name.replace(/_\d+$/, '');

function isNamedColor({ name, components }: LeafChannel, grid: LeafGrid): boolean {
  return (components === 3 || components === 4) && COLOR_NAME.test(name === OWN ? stemOf(grid) : name);
}

/** Three or four numbers a voxel as RGBA8, unless `toByte` has no byte for one of them. */
function packed(channel: LeafChannel, toByte: (value: number) => number | undefined): Rows<Uint32Array> | undefined {
  const { components } = channel;
  const { values, rest } = mapRows(channel, (numbers: LeafValues) => {
    const bytes = new Uint8Array((numbers.length / components) * 4).fill(255);
    for (let from = 0, to = 0; from < numbers.length; to += 4) {
      for (let component = 0; component < components; component++) {
        const byte = toByte(numbers[from++]);
        if (byte === undefined) return undefined;
        bytes[to + component] = byte;
      }
    }
    return recast(Uint32Array, bytes);
  });
  return values && rest && { values, rest };
}

/** Finds the byte of a float that stands for one. No two levels lie within a step of the table. */
function byteOfLevel(levels: Float32Array): (value: number) => number | undefined {
  const steps = 2 ** 13;
  const table = new Uint8Array(steps + 1);
  levels.forEach((level, byte) => (table[(level * steps) | 0] = byte));
  return (value) => {
    const byte = table[(value * steps) | 0];
    return levels[byte] === value ? byte : undefined;
  };
}

/**
 * The 8-bit colours that the channel holds, if they lose nothing of it. Voxleaf writes its own as three floats named
 * `color`: linear light in a grid of that name, and sRGB beside an index grid.
 */
function byteColors(channel: LeafChannel, grid: LeafGrid): HostChannel | undefined {
  const { name, components, stored, values, rest } = channel;
  const isOwn = name === OWN;
  if (stored === 'uint8') {
    const isRgba8 = isOwn && components === 4 && grid.metadata?.[NOTES.container] !== 'tensor';
    const rows = (isRgba8 || (!isOwn && isNamedColor(channel, grid))) && packed(channel, (byte) => byte);
    return rows ? { ...channelSchema({ ...COLOR, ...(isOwn && { isOwn, background: [rows.rest[0]] }) }), ...rows } : undefined;
  }
  const isAsWritten = isOwn
    ? stemOf(grid) === VOLUME_NAMES.color && !grid.inactive?.length && !rest.subarray(0, components).some(Boolean)
    : name === COLOR.name;
  if (!isAsWritten || components !== 3 || stored || !(values instanceof Float32Array)) return undefined;
  const rows = packed(channel, byteOfLevel(COLOR_LEVELS[isOwn ? 'linear' : 'srgb']));
  return rows && { ...COLOR, ...rows };
}

function semanticOf(channel: LeafChannel, grid: LeafGrid): ChannelSchema['semantic'] {
  const { name, components, values } = channel;
  const isFloat = values instanceof Float32Array;
  if (isFloat && isNamedColor(channel, grid)) return 'color';
  if (name !== OWN) {
    if (isFloat || components > 1) return 'plain';
    return name === COUNT.name && values instanceof Uint32Array ? 'count' : name === 'class' ? 'label' : 'plain';
  }
  if (grid.volumeClass !== 'unknown') return grid.volumeClass === 'fog' ? 'fog' : 'distance';
  if (components === 3 && grid.metadata?.[NOTES.container] !== 'tensor') return 'vector';
  const isOurDistance = grid.metadata?.creator === 'Voxleaf' && stemOf(grid) === VOLUME_NAMES.udf;
  return isOurDistance && isFloat && components === 1 ? 'unsignedDistance' : 'plain';
}

function schemaOf(channel: LeafChannel, grid: LeafGrid): ChannelSchema {
  const { name, components, stored, values, rest } = channel;
  const isOwn = name === OWN;
  const type = values instanceof Float32Array ? 'f32' : values instanceof Int32Array ? 'i32' : 'u32';
  const recorded = recordedSchemas(grid.metadata ?? {}).find((schema) => (isOwn && schema.isOwn) || schema.name === name);
  const background = [...rest.subarray(0, components)];
  return channelSchema({ name, type, components, stored, isOwn, background, semantic: semanticOf(channel, grid), ...recorded });
}

/** The file's channels under distinct names, each followed by its 64-bit originals if it has any. */
export function conventionalChannels(grid: LeafGrid): HostChannel[] {
  const taken = new Set<string>();
  const distinct = (wanted: string) => {
    let name = wanted;
    for (let copy = 2; taken.has(name); copy++) name = `${wanted} ${copy}`;
    taken.add(name);
    return name;
  };
  return grid.channels.flatMap((channel) => {
    const { values, rest, exact } = channel;
    const found = byteColors(channel, grid) ?? { ...schemaOf(channel, grid), values, rest };
    const host = { ...found, name: distinct(found.name) };
    if (!exact) return [host];
    return [host, { ...exactSchema(host, [...exact.rest.subarray(0, 2 * host.components)]), ...exact }];
  });
}

import { viewOf } from '../base/binary';
import { counted } from '../base/format';
import type { Vec3 } from '../base/vec3';
import type { OpenedInput } from '../formats/definition';
import { GET_SCALAR } from '../formats/nvdb/binary';
import { SCALAR_BYTES, valueBytes } from '../formats/nvdb/types';
import { VALUE_FORMATS } from '../formats/vdb/read/properties';
import { activeVoxels, entryCount } from '../formats/volume/file-grid';
import type { LeafChannel, LeafGrid, VolumeClass } from '../model/leaf-grid';
import { isTyped, type MetadataValue, ownEntries } from '../model/metadata';
import { indicesToWorld } from '../model/placement';
import type { ReadOptions } from '../model/points';
import { gridsIn } from './grid-files';

/** What a grid of a `.vdb` or a dense array holds, as plain data. */
export interface VolumeReport {
  readonly name: string;
  readonly type: string;
  readonly class: VolumeClass;
  /** The active ones, with those in tiles. */
  readonly voxels: number;
  readonly leaves: number;
  readonly activeTiles: number;
  readonly background: readonly number[];
  readonly voxelSize: Vec3;
  readonly origin: Vec3;
  /** From index to world space, row by row, if the grid is turned, mirrored or sheared. */
  readonly matrix?: readonly number[];
  readonly metadata: Readonly<Record<string, string | number | boolean | readonly number[]>>;
}

function shownValue(value: MetadataValue): VolumeReport['metadata'][string] {
  if (!isTyped(value)) return value;
  const { type, bytes } = value;
  const format = VALUE_FORMATS.get(type);
  if (!format || bytes.length !== valueBytes(format)) return `${type}, ${counted(bytes.length, 'byte')}`;
  const get = (at: number) => GET_SCALAR[format.scalar](viewOf(bytes), at * SCALAR_BYTES[format.scalar]);
  if (type === 'bool') return get(0) !== 0;
  return format.components === 1 ? get(0) : Array.from({ length: format.components }, (_, at) => get(at));
}

function typeOf(own: LeafChannel | undefined): string {
  if (!own) return 'mask';
  const { stored, values, components } = own;
  const scalar =
    stored ?? (values instanceof Float32Array ? 'float' : values instanceof Int32Array ? 'int32' : 'uint32');
  return components === 1 ? scalar : `${components} x ${scalar}`;
}

function volumeReport(grid: LeafGrid): VolumeReport {
  const { name, volumeClass, voxelSize, origin, placement, tiles = [] } = grid;
  const own = grid.channels.at(0);
  const { matrix, translation } = indicesToWorld({ lattice: { voxelSize, origin }, placement });
  const entries = Object.entries(ownEntries(grid.metadata));
  return {
    name,
    type: typeOf(own),
    class: volumeClass,
    voxels: activeVoxels(grid),
    leaves: grid.origins.length / 3,
    activeTiles: tiles.reduce((sum, layer) => sum + entryCount(layer), 0),
    background: own ? [...own.rest.subarray(0, own.components)] : [],
    voxelSize,
    origin: translation,
    ...(placement && { matrix }),
    metadata: Object.fromEntries(entries.map(([key, value]) => [key, shownValue(value)])),
  };
}

export async function surveyVolumes(opened: OpenedInput, options: ReadOptions = {}): Promise<VolumeReport[]> {
  const reports = [];
  for (const stored of await gridsIn(opened, options)) reports.push(volumeReport(await stored.read(options)));
  return reports;
}

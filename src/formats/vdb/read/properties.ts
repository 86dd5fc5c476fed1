import { InputError } from '../../../base/errors';
import { quote } from '../../../base/naming';
import { toVec3, vec3, ZERO } from '../../../base/vec3';
import { type Metadata, metadataValue, type MetadataValue } from '../../../model/metadata';
import { type Affine, scaled } from '../../../model/placement';
import type { ValueFormat } from '../../nvdb/types';
import { affineOfColumns } from '../../volume/placed-lattice';
import type { Cursor } from './cursor';

/** OpenVDB's names for the numeric types of grids and of metadata. */
export const VALUE_FORMATS = new Map<string, ValueFormat>([
  ['bool', { scalar: 'u8', components: 1 }],
  ['mask', { scalar: 'u8', components: 1 }],
  ['half', { scalar: 'f16', components: 1 }],
  ['float', { scalar: 'f32', components: 1 }],
  ['double', { scalar: 'f64', components: 1 }],
  ['int32', { scalar: 'i32', components: 1 }],
  ['uint32', { scalar: 'u32', components: 1 }],
  ['int64', { scalar: 'i64', components: 1 }],
  ['vec3i', { scalar: 'i32', components: 3 }],
  ['vec3s', { scalar: 'f32', components: 3 }],
  ['vec3d', { scalar: 'f64', components: 3 }],
]);

const MAX_METADATA = 65535;

export async function readMetadata(cursor: Cursor): Promise<Metadata> {
  const entries: [string, MetadataValue][] = [];
  const count = await cursor.uint32();
  if (count > MAX_METADATA) throw new InputError(`is damaged: it claims ${count} entries of metadata`);
  for (let entry = 0; entry < count; entry++) {
    const name = await cursor.text();
    const type = await cursor.text();
    const bytes = new Uint8Array(await cursor.bytes(await cursor.uint32()));
    entries.push([name, metadataValue({ type, bytes })]);
  }
  return Object.fromEntries(entries);
}

export async function readTransform(cursor: Cursor): Promise<Affine> {
  const type = await cursor.text();
  const vector = (numbers: number[], at: number) => vec3((axis) => numbers[at + axis]);
  // Four vectors that derive from a scale follow it.
  switch (type) {
    case 'TranslationMap':
      return scaled(toVec3(1), vector(await cursor.doubles(3), 0));
    case 'ScaleMap':
    case 'UniformScaleMap':
      return scaled(vector(await cursor.doubles(15), 0), ZERO);
    case 'ScaleTranslateMap':
    case 'UniformScaleTranslateMap': {
      const numbers = await cursor.doubles(18);
      return scaled(vector(numbers, 3), vector(numbers, 0));
    }
    case 'AffineMap':
    case 'UnitaryMap':
      return affineOfColumns(await cursor.doubles(16));
    default:
      throw new InputError(`has a transform (${quote(type)}) that is not a regular lattice, and so cannot be edited`);
  }
}

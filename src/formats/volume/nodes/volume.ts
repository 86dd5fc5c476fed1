import * as codes from '../../../../shaders/formats/volume/scalars.wgsl';
import type { StoredType } from '../../../model/channel';
import type { Field } from '../../../tree/channels/field';
import type { GridClass } from '../../nvdb/types';

/** What one grid of a file holds, in either format. */
export interface Volume {
  /** Of the voxels in leaves. Tiles read the channel of the same name, and so do inactive values if it is the grid's own. */
  readonly field: Field;
  /** The type to write, where it is not the field's. */
  readonly stored?: StoredType | 'mask';
  readonly gridClass?: GridClass;
  /** Of every component, or of each. */
  readonly background?: number | readonly number[];
  /**
   * The value of what the grid lists as inside. Where it has no such list, the field's channel must be a signed distance
   * in a closed band, and this is the value of all that the band encloses.
   */
  readonly enclosed?: number | readonly number[];
}

export const SCALAR_CODES = {
  f32: codes.F32,
  f64: codes.F64,
  f16: codes.F16,
  i32: codes.I32,
  u32: codes.U32,
  i64: codes.I64,
  i16: codes.I16,
  u8: codes.U8,
  rgba8: codes.RGBA8,
  bool: codes.BOOL,
  mask: codes.MASK,
};

/** What a component of a value is in the file. */
export type FileScalar = keyof typeof SCALAR_CODES;

/** How many words a value takes on the GPU. */
export function valueWords(scalar: FileScalar, { components }: Field): number {
  return scalar === 'f64' || scalar === 'i64' ? 2 * components : components;
}

/** The scalar that holds the volume's type exactly. Each format then takes the nearest that it has. */
export function scalarOf({ field: { type }, stored }: Volume): FileScalar {
  if (stored === 'mask') return 'mask';
  if (stored === 'int64' || stored === 'uint64') return 'i64';
  if (type === 'f32') return stored === 'double' ? 'f64' : stored === 'half' ? 'f16' : type;
  if (type === 'u32') return stored === 'bool' ? 'bool' : stored === 'uint8' ? 'u8' : type;
  return type === 'i32' && (stored === 'int16' || stored === 'int8') ? 'i16' : type;
}

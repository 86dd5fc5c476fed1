import type { Reduction, Semantic, VectorType } from './channel';

export type NumberType = 'i8' | 'u8' | 'i16' | 'u16' | 'i32' | 'u32' | 'i64' | 'u64' | 'f16' | 'f32' | 'f64';

/** A float64 may round these. */
export const isWideInteger = (type: string) => type === 'i64' || type === 'u64';

/** The attributes that every batch also packs into three words, because the viewer and most builds need them. */
export type PackedRole = 'red' | 'green' | 'blue' | 'intensity' | 'classification';

/** One value that each record of a source has besides its position. It is decoded only when it is asked for. */
export interface PointAttribute {
  /** As the file gives it, and unique in the source. */
  readonly name: string;
  /** A type that holds every value exactly. */
  readonly type: NumberType | 'text';
  readonly semantic: Semantic;
  /** How a voxel's points make one value, unless the user says otherwise. */
  readonly reduction: Reduction;
  readonly role?: PackedRole;
  /** The vector that it is a component of, such as `normal`. Components come in the order of the source's list. */
  readonly partOf?: string;
  /** Of that vector, if it is a normal or a velocity. */
  readonly vectorType?: VectorType;
}

/** One attribute of a batch's records. NaN is a missing value. */
export interface PointColumn {
  readonly values: Float64Array;
  /** For text: each value is a position in this list, which is the batch's own. */
  readonly labels?: readonly string[];
}

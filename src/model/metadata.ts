import { asBytes, viewOf } from '../base/binary';
import { isVec3, vec3, type Vec3 } from '../base/vec3';

/** An entry as OpenVDB stores it: its name for the type, such as `int32`, `bool` or `mat4s`, and little-endian bytes. */
export interface TypedValue {
  readonly type: string;
  readonly bytes: Uint8Array;
}

/** Text is a `string`, a number a `double` and three numbers a `vec3d`. All else keeps its type, known or not. */
export type MetadataValue = string | number | Vec3 | TypedValue;

/**
 * What a file said about a grid, under OpenVDB's keys whichever format it was.
 *
 * - `vector_type`, `is_local_space`, `is_saved_as_half_float` and `creator` are ordinary entries. A grid that was saved
 *   as half floats keeps its own type, float or double.
 * - `class` is here only where the grid's semantic does not say it, as for `staggered`.
 * - `name` and the statistics that every writer computes afresh, such as `file_bbox_min`, are left out.
 * - `origin_shift`, `up_axis` and `source_up_axis` stay, though the reader has undone them, so that a writer can put
 *   the grid back into its file's frame.
 * - Keys in `NOTES`, and those that begin with `FILE_PREFIX`, are not the grid's own: see `ownEntries`.
 */
export type Metadata = Readonly<Record<string, MetadataValue>>;

/** What a reader notes for the writers about how a grid was stored. */
export const NOTES = {
  /** `mask`, `index` for an index grid with any channel arrays, or `tensor` for one with an fVDB tensor. */
  container: 'voxleaf_container',
  /** The lengths of an fVDB tensor's axes after the first, joined by commas. */
  tensorShape: 'voxleaf_tensor_shape',
  /** The file's map from indices to its world, as a `mat4d`. */
  transform: 'voxleaf_transform',
} as const;

/** Marks the entries that a `.vdb` had for the whole file. Each of its grids carries them. */
export const FILE_PREFIX = 'voxleaf_file:';

/** The entries to write with the grid. */
export function ownEntries(metadata: Metadata = {}): Metadata {
  const notes: readonly string[] = Object.values(NOTES);
  return Object.fromEntries(
    Object.entries(metadata).filter(([key]) => !notes.includes(key) && !key.startsWith(FILE_PREFIX)),
  );
}

/** The entries to write for the whole file. */
export function fileEntries(metadata: Metadata = {}): Metadata {
  const entries = Object.entries(metadata).filter(([key]) => key.startsWith(FILE_PREFIX));
  return Object.fromEntries(entries.map(([key, value]) => [key.slice(FILE_PREFIX.length), value]));
}

export function isTyped(value: MetadataValue | undefined): value is TypedValue {
  return typeof value === 'object' && 'bytes' in value;
}

export function typedValue(value: MetadataValue): TypedValue {
  if (isTyped(value)) return value;
  if (typeof value === 'string') return { type: 'string', bytes: new TextEncoder().encode(value) };
  return { type: isVec3(value) ? 'vec3d' : 'double', bytes: asBytes(Float64Array.from([value].flat())) };
}

/** The inverse of `typedValue`. What JSON would change, such as a NaN or text that is not UTF-8, stays as bytes. */
export function metadataValue(typed: TypedValue): MetadataValue {
  const { type, bytes } = typed;
  const double = (index: number) => viewOf(bytes).getFloat64(8 * index, true);
  const isPlain = (number: number) => Number.isFinite(number) && !Object.is(number, -0);
  if (type === 'double' && bytes.length === 8 && isPlain(double(0))) return double(0);
  if (type === 'vec3d' && bytes.length === 24 && vec3(double).every(isPlain)) return vec3(double);
  if (type !== 'string') return typed;
  const text = new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);
  return text.includes('\ufffd') ? typed : text;
}

/** Whether an entry such as `is_saved_as_half_float` is there and true. */
export function isTrue(value: MetadataValue | undefined): boolean {
  return isTyped(value) && value.type === 'bool' && value.bytes.some(Boolean);
}

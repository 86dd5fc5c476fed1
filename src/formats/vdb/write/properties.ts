import { asBytes } from '../../../base/binary';
import { type Box, vec3 } from '../../../base/vec3';
import { type Metadata, typedValue } from '../../../model/metadata';
import { type Affine, homogeneous } from '../../../model/placement';
import type { ByteWriter } from '../../bytes/byte-writer';

export function writeMetadata(out: ByteWriter, metadata: Metadata): void {
  const entries = Object.entries(metadata);
  out.int32(entries.length);
  for (const [key, value] of entries) {
    const { type, bytes } = typedValue(value);
    out.sizedText(key).sizedText(type).int32(bytes.length).bytes(bytes);
  }
}

/** What lets a program size a grid without reading its tree. */
export function statisticsMetadata(voxels: number, bounds: Box | null): Metadata {
  const corner = (end: keyof Box) =>
    bounds && { [`file_bbox_${end}`]: { type: 'vec3i', bytes: asBytes(Int32Array.from(bounds[end])) } };
  return {
    file_voxel_count: { type: 'int64', bytes: asBytes(BigInt64Array.of(BigInt(voxels))) },
    ...corner('min'),
    ...corner('max'),
  };
}

export function writeTransform(out: ByteWriter, affine: Affine): void {
  const { matrix, translation } = affine;
  if (matrix.some((value, at) => at % 4 !== 0 && value !== 0)) {
    out.sizedText('AffineMap').float64(...homogeneous(affine));
    return;
  }
  const scale = vec3((axis) => matrix[4 * axis]);
  const shift = translation.every((value) => Object.is(value, 0)) ? [] : translation;
  const uniform = scale.every((size) => size === scale[0]) ? 'Uniform' : '';
  out.sizedText(`${uniform}Scale${shift.length > 0 ? 'Translate' : ''}Map`);
  out.float64(...shift, ...scale, ...scale.map(Math.abs));
  out.float64(
    ...scale.map((size) => 1 / size),
    ...scale.map((size) => (1 / size) ** 2),
    ...scale.map((size) => 0.5 / size),
  );
}

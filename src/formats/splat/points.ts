import type { ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';
import { type FixedField, fixedFields } from '../points/fixed-fields';
import type { PointFile } from '../points/pipeline';
import { recordJobs, recordsAt, samplePlanes } from '../points/records';
import { byteOpacity } from './opacity';

const stride = 32;
const floats = (start: number, names: string[]) =>
  names.map((name, at): FixedField => ({ name, type: 'f32', offset: start + 4 * at, stride }));
const bytes = (start: number, names: string[]) =>
  names.map((name, at): FixedField => ({ name, type: 'u8', offset: start + at, stride }));

const SCALES = floats(12, ['scale_0', 'scale_1', 'scale_2']);
const { opacity, hiding } = byteOpacity({ offset: 27, stride });
const FIELDS = [
  ...floats(0, ['x', 'y', 'z']),
  ...SCALES,
  ...bytes(24, ['red', 'green', 'blue']),
  opacity,
  ...bytes(28, ['rot_0', 'rot_1', 'rot_2', 'rot_3']).map((field) => ({
    ...field,
    meaning: { scale: 1 / 128, base: -1 },
  })),
];

/** The format of web viewers: records of a position, three radii, a colour with its opacity, and a quaternion. */
export async function openSplat(source: ByteSource): Promise<PointFile> {
  if (source.size % stride !== 0)
    throw new InputError(`is cut short or no .splat file: ${source.size} bytes are not whole records of ${stride}`);
  const records = recordsAt(source, 0, source.size / stride, stride);
  // Without a header, only the values can tell another kind of file.
  const radii = await samplePlanes(source, SCALES, records.count);
  if (radii.filter((radius) => !(radius >= 0 && radius < 1e9)).length > radii.length / 10)
    throw new InputError('is no .splat file: its records hold no radii');
  const { offers, layoutFor } = await fixedFields(FIELDS, { hiding });
  return {
    info: { format: 'Gaussian splats', records: records.count, ...offers, notices: [] },
    jobs: (wanted) => recordJobs(records, layoutFor(wanted)),
  };
}

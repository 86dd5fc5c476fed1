import { asBytes, concatBytes, viewOf } from '../../base/binary';
import type { ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';
import { toVec3, ZERO } from '../../base/vec3';
import { readExactly } from '../bytes/read';
import type { ScalarType } from '../decode/scalars';
import { type FixedField, fixedFields } from '../points/fixed-fields';
import type { PointFile } from '../points/pipeline';
import { planarJobs } from '../points/records';
import { byteOpacity } from '../splat/opacity';
import { packedPlanes, plainPlanes } from './planes';

const LATEST_VERSION = 4;
/** A byte is `127.5 + 0.15 * 255 * f_dc`, and black and white have an `f_dc` of plus or minus the root of pi. */
const HALF_COLOR_RANGE = 0.15 * 255 * Math.sqrt(Math.PI);
const COLOR_RANGE = [127.5 - HALF_COLOR_RANGE, 127.5 + HALF_COLOR_RANGE] as const;
const LOG_SCALE = { scale: 1 / 16, base: -10 };

function widened(triples: Uint8Array): Uint8Array {
  const words = new Int32Array(triples.length / 3);
  for (let i = 0, at = 0; i < words.length; i++, at += 3)
    words[i] = ((triples[at] << 8) | (triples[at + 1] << 16) | (triples[at + 2] << 24)) >> 8;
  return asBytes(words);
}

function triple(names: string[], type: ScalarType, bytes: number, start: number, meaning?: FixedField['meaning']) {
  return names.map((name, at): FixedField => ({ name, type, offset: start + at * bytes, stride: 3 * bytes, meaning }));
}

/** Niantic's Gaussian splats: planes of positions, opacities, colours and scales. Rotations and harmonics follow, unread. */
export async function openSpz(source: ByteSource): Promise<PointFile> {
  const header = viewOf(await readExactly(source, 0, 16, 'its header'));
  const [version, records, fractionalBits] = [
    header.getUint32(4, true),
    header.getUint32(8, true),
    header.getUint8(13),
  ];
  if (version < 1 || version > LATEST_VERSION)
    throw new InputError(`is SPZ version ${version}, which Voxleaf does not read`);
  const isFixedPoint = version > 1;
  const sizes = [isFixedPoint ? 9 : 6, 1, 3, 3].map((bytes) => bytes * records);
  const [positions, ...rest] = await (version < 4 ? plainPlanes : packedPlanes)(source, sizes);
  const planes = concatBytes([...rest, isFixedPoint ? widened(positions) : positions]);

  const { opacity, hiding } = byteOpacity({ offset: 0, stride: 1 });
  const colorMeaning = { scale: 127.5 / HALF_COLOR_RANGE, base: (-127.5 * COLOR_RANGE[0]) / HALF_COLOR_RANGE };
  const fields = [
    ...triple(['x', 'y', 'z'], isFixedPoint ? 'i32' : 'f16', isFixedPoint ? 4 : 2, 7 * records),
    ...triple(['red', 'green', 'blue'], 'u8', 1, records, colorMeaning),
    opacity,
    ...triple(['scale_0', 'scale_1', 'scale_2'], 'u8', 1, 4 * records, LOG_SCALE),
  ];
  const { offers, layoutFor } = await fixedFields(fields, {
    hiding,
    storage: isFixedPoint ? { format: 'i32', scale: toVec3(2 ** -fractionalBits), offset: ZERO } : { format: 'f32' },
  });
  const data: ByteSource = { size: planes.length, read: async (at, length) => planes.subarray(at, at + length) };
  return {
    info: { format: `SPZ ${version}, Gaussian splats`, records, ...offers, up: 'y', notices: [] },
    jobs: (wanted) => planarJobs(data, records, layoutFor(wanted)),
  };
}

import { getUint64, viewOf } from '../../base/binary';
import type { ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';
import { readExactly, readUpTo, truncated } from '../bytes/read';
import type { ScalarType } from '../decode/scalars';
import { type FixedField, fixedFields } from '../points/fixed-fields';
import type { Job, PointFile } from '../points/pipeline';
import { BLOCK_BYTES } from '../points/records';

const COUNT_BYTES = 8;
/** A record without its track, which lists the images that saw the point. */
const stride = 51;
const TRACK_LENGTH_AT = 43;
const TRACK_ENTRY_BYTES = 8;

const field = (name: string, type: ScalarType, offset: number): FixedField => ({ name, type, offset, stride });
const FIELDS = [
  field('id', 'u64', 0),
  ...['x', 'y', 'z'].map((name, axis) => field(name, 'f64', 8 + 8 * axis)),
  ...['red', 'green', 'blue'].map((name, part) => field(name, 'u8', 32 + part)),
  field('error', 'f64', 35),
  { ...field('track_length', 'u64', TRACK_LENGTH_AT), semantic: 'plain' } as const,
];

/** By its name, or by the count that starts it: as two float32, a count would be a denormal x and a y of zero. */
export async function isColmap(source: ByteSource, name: string): Promise<boolean> {
  if (/points3d\.bin$|^(cameras|images|rigs|frames)\.bin$/.test(name)) return true;
  const count = source.size > COUNT_BYTES ? getUint64(viewOf(await source.read(0, COUNT_BYTES)), 0) : 0;
  return count > 0 && count * stride < source.size;
}

/** The sparse points of a reconstruction. */
export async function openColmap(source: ByteSource, name: string): Promise<PointFile> {
  if (/^(cameras|images|rigs|frames)\.bin$/.test(name))
    throw new InputError("holds COLMAP's cameras; its points are in points3D.bin");
  const records = getUint64(viewOf(await readExactly(source, 0, COUNT_BYTES, 'its header')), 0);
  const cutShort = () => truncated(`its ${records} points`);
  if (COUNT_BYTES + records * stride > source.size) throw cutShort();
  const { offers, layoutFor } = await fixedFields(FIELDS);

  async function* jobs(wanted: readonly string[]): AsyncGenerator<Job> {
    const layout = layoutFor(wanted);
    let offset = COUNT_BYTES;
    for (let done = 0; done < records;) {
      if (offset + stride > source.size) throw cutShort();
      const block = await readUpTo(source, offset, BLOCK_BYTES);
      const view = viewOf(block);
      const bytes = new Uint8Array(block.length);
      let [at, count] = [0, 0];
      for (; done < records && at + stride <= block.length; done++, count++) {
        bytes.set(block.subarray(at, at + stride), count * stride);
        at += stride + TRACK_ENTRY_BYTES * getUint64(view, at + TRACK_LENGTH_AT);
      }
      offset += at;
      yield { task: { decoder: 'table', bytes, records: count, layout }, progress: done / records };
    }
    if (offset > source.size) throw cutShort();
    if (offset < source.size) throw new InputError(`goes on after the ${records} points that it counts`);
  }
  return { info: { format: 'COLMAP points', records, ...offers, notices: [] }, jobs };
}

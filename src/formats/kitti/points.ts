import type { ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';
import { readUpTo } from '../bytes/read';
import { fixedFields } from '../points/fixed-fields';
import type { PointFile } from '../points/pipeline';
import { recordJobs, recordsAt, sampleColumns } from '../points/records';

const KITTI_WIDTH = 4;
const NUSCENES_WIDTH = 5;
const SAMPLE_BYTES = 2 ** 16;

/** How much each value differs from the one `width` places before it, which is little where that is its own column. */
function roughness(values: readonly number[], width: number): number {
  const steps = values.slice(width).map((value, i) => Math.abs(value - values[i]) || 0);
  return steps.reduce((sum, step) => sum + step, 0) / steps.length;
}

/** The format has no header, and its relatives have other numbers of columns. Only clear evidence overrules the usual one. */
function widthOf(values: readonly number[], size: number, usual: number): number {
  if (values.length < 256) return usual;
  const clearlySmoother = (width: number, than: number) => roughness(values, width) < 0.6 * roughness(values, than);
  const others = [3, 4, 5, 6, 7].filter((width) => size % (4 * width) === 0);
  return others.reduce((best, width) => (width % best !== 0 && clearlySmoother(width, best) ? width : best), usual);
}

/** Rows of float32 x, y, z and intensity, without a header. */
export async function openKitti(source: ByteSource, name: string): Promise<PointFile> {
  const head = await readUpTo(source, 0, SAMPLE_BYTES);
  const values = sampleColumns(head, [{ type: 'f32', offset: 0, stride: 4 }], head.length >> 2);
  const absurd = values.filter(
    (value) => Number.isFinite(value) && value !== 0 && Math.abs(Math.log10(Math.abs(value)) + 4) > 14,
  );
  if (absurd.length > values.length / 10)
    throw new InputError('is not a KITTI cloud: its bytes are not float32 coordinates');

  const usual = name.endsWith('.pcd.bin') ? NUSCENES_WIDTH : KITTI_WIDTH;
  const width = widthOf(values, source.size, usual);
  const stride = 4 * width;
  if (source.size % stride !== 0) {
    throw new InputError(`is cut short or not a KITTI cloud: ${source.size} bytes are not whole records of ${stride}`);
  }
  const records = recordsAt(source, 0, source.size / stride, stride);
  const further = width === KITTI_WIDTH || width === NUSCENES_WIDTH ? ['intensity', 'ring'] : [];
  const { offers, layoutFor } = await fixedFields(
    Array.from({ length: width }, (_, at) => {
      const column = ['x', 'y', 'z', ...further][at] ?? `column${at + 1}`;
      return { name: column, type: 'f32', offset: 4 * at, stride };
    }),
  );
  const notices =
    width === usual ? [] : [`The values repeat in rows of ${width}, not ${usual}, and were read that way.`];
  return {
    info: {
      format: `KITTI, ${width} float32 a point`,
      records: records.count,
      ...offers,
      up: 'z',
      notices,
    },
    jobs: (wanted) => recordJobs(records, layoutFor(wanted)),
  };
}

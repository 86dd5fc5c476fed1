import shader, { GROUP, THREAD_POINTS } from '../../../shaders/ops/points/adopt.wgsl';
import { alignUp } from '../../base/bytes';
import { vec3, ZERO } from '../../base/vec3';
import { borrowRows, type CountedRows } from '../../gpu/borrowed';
import type { Gpu } from '../../gpu/gpu';
import { wordViews } from '../../gpu/shader';
import { pointsFromArray } from '../../model/point-array';
import { PointCloud } from './cloud';

const SIGN = 0x80000000;

/** A copy of x, y, z that are on the GPU already. Only their bounds are read back, in one round trip. */
export async function cloudFromRows(gpu: Gpu, given: CountedRows, format: 'f32' | 'i32') {
  const { count } = given;
  using rows = borrowRows(gpu, given, count, 3);
  const info = { ...pointsFromArray(new Float32Array()).info, format: 'GPU buffer', records: count };
  if (count === 0) return new PointCloud({ chunks: [], sources: [info], skipped: 0 });
  // Kernels load four points at a time.
  using positions = gpu.allocate(alignUp(count, 4) * 12);
  using measures = gpu.zeroed(7 * 4);
  const isFloat = format === 'f32';
  const params = { count, offset: rows.offset, stride: rows.stride, isFloat };
  const groups = { count: Math.ceil(count / GROUP / THREAD_POINTS), steps: GROUP * THREAD_POINTS };
  gpu.run(shader, 'adoptPoints', groups, { params, given: rows.buffer, positions, measures });

  const { u32: words, [format]: numbers } = wordViews(await gpu.read(measures));
  const skipped = words[6];
  words.forEach((word, at) => {
    const key = at < 3 ? ~word : word;
    words[at] = isFloat && !(key & SIGN) ? ~key : key ^ SIGN;
  });
  const bounds = { min: vec3((axis) => numbers[axis]), max: vec3((axis) => numbers[axis + 3]) };
  const chunk = {
    format,
    scale: [1, 1, 1] as const,
    offset: ZERO,
    positions,
    attributes: undefined,
    records: count,
    firstRecord: 0,
    storedBounds: skipped < count ? bounds : null,
    colorScale: 1,
    info,
  };
  return new PointCloud({ chunks: [chunk], sources: [info], skipped });
}

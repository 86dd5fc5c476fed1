import shader from '../../../shaders/ops/trail/move.wgsl';
import { alignUp } from '../../base/bytes';
import '../../base/disposable';
import { AXES, mapBox, unionOfBoxes, ZERO } from '../../base/vec3';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import { type Affine, worldBox } from '../../model/placement';
import { ATTRIBUTE_WORDS } from '../../model/points';
import { boundsOfChunk, type PointChunk } from '../points/cloud';
import { float64Pair } from '../points/quantiser';
import { bindUnplaced } from '../points/without';

const FLOAT64_POINT_BYTES = 24;
/** Far more than the host's rounding of a box can differ from a kernel's of a point. */
const BOUNDS_SLACK = 2 ** -44;

export const pointBytes = ({ format }: PointChunk) => (format === 'f64' ? FLOAT64_POINT_BYTES : 12);

/** The chunk in pieces that still fit a buffer once they are float64. The stack owns any copies. */
export function movablePieces(gpu: Gpu, chunk: PointChunk, stack: DisposableStack): PointChunk[] {
  const most = Math.floor(gpu.maxBufferBytes / FLOAT64_POINT_BYTES / 4) * 4;
  if (chunk.records <= most) return [chunk];
  return Array.from({ length: Math.ceil(chunk.records / most) }, (_, index) => {
    const first = index * most;
    const records = Math.min(most, chunk.records - first);
    const part = (buffer: OwnedBuffer, bytes: number) => {
      const copy = stack.use(gpu.allocate(alignUp(records, 4) * bytes));
      gpu.copy({ buffer, offset: first * bytes, size: records * bytes }, copy);
      return copy;
    };
    return {
      ...chunk,
      records,
      positions: part(chunk.positions, pointBytes(chunk)),
      attributes: chunk.attributes && part(chunk.attributes, ATTRIBUTE_WORDS * 4),
      origin: chunk.origin && { ...chunk.origin, first: chunk.origin.first + first },
      hidden: chunk.hidden?.map((all) =>
        all.filter((at) => at >= first && at < first + records).map((at) => at - first),
      ),
    };
  });
}

/** The chunk with its points mapped: all, or those that have a rank. The stack owns the new positions. */
export function movedChunk(
  gpu: Gpu,
  chunk: PointChunk,
  by: Affine,
  stack: DisposableStack,
  ranks?: OwnedBuffer,
): PointChunk {
  const [points, bounds] = [bindUnplaced(chunk), boundsOfChunk(chunk)];
  if (!points || !bounds) return chunk;
  const { matrix, translation } = by;
  const rows = AXES.flatMap((axis) => [
    float64Pair(matrix[3 * axis], matrix[3 * axis + 1]),
    float64Pair(matrix[3 * axis + 2], translation[axis]),
  ]);
  const moved = stack.use(gpu.allocate(alignUp(chunk.records, 4) * FLOAT64_POINT_BYTES));
  // Without ranks, any buffer will do for the binding that the kernel then ignores.
  const resources = { ...points.resources, moved, ranks: ranks ?? chunk.positions, params: { rows, movesAll: !ranks } };
  gpu.forEach(shader, 'movePoints', { count: chunk.records, steps: 16 }, resources, points.constants);
  const largest = (numbers: readonly number[]) => Math.max(...numbers.map(Math.abs));
  const slack = (largest([...bounds.min, ...bounds.max]) * largest(matrix) + largest(translation)) * BOUNDS_SLACK;
  const image = worldBox(by, bounds);
  const around = [-slack, slack].map((margin) => mapBox(image, (value) => value + margin));
  const storedBounds = unionOfBoxes([...around, ranks ? bounds : null]);
  return {
    ...chunk,
    format: 'f64',
    scale: [1, 1, 1],
    offset: ZERO,
    positions: moved,
    storedBounds,
    skipMark: undefined,
  };
}

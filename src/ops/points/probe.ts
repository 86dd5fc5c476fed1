import shader from '../../../shaders/ops/points/probe.wgsl';
import { intersectionOfBoxes, vec3, type Vec3 } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import type { Lattice } from '../../model/lattice';
import { checkVoxel } from '../../tree/probe/voxel';
import { boundsOfChunk, type PointChunk, type PointCloud, toWorld } from './cloud';
import { bindPoints } from './quantiser';
import { indexBounds } from './voxelize';

export interface ProbedPoint {
  readonly record: number;
  readonly position: Vec3;
}

const COORDINATES = { f32: Float32Array, f64: Float64Array, i32: Int32Array };

async function readPoints(gpu: Gpu, chunk: PointChunk, indices: readonly number[]): Promise<ProbedPoint[]> {
  const Coordinates = COORDINATES[chunk.format];
  const size = 3 * Coordinates.BYTES_PER_ELEMENT;
  const ranges = indices.map((index) => ({ buffer: chunk.positions, offset: index * size, size }));
  const stored = new Coordinates(await gpu.read(...ranges));
  return indices.map((index, at) => ({
    record: chunk.firstRecord + index,
    position: vec3((axis) => toWorld(chunk, stored[at * 3 + axis], axis)),
  }));
}

/** How many points lie in a voxel, and the first `limit` of them. */
export async function pointsInVoxel(
  gpu: Gpu,
  cloud: PointCloud,
  lattice: Lattice,
  voxel: Vec3,
  limit = 8,
): Promise<{ count: number; points: ProbedPoint[] }> {
  checkVoxel(voxel);
  using held = cloud.share();
  const points: ProbedPoint[] = [];
  let count = 0;
  for (const chunk of held.chunks) {
    const mayHold = intersectionOfBoxes(indexBounds(lattice, boundsOfChunk(chunk)), { min: voxel, max: voxel });
    const bound = mayHold && bindPoints(chunk, lattice);
    if (!bound) continue;
    const params = { voxel, limit: limit - points.length };
    using found = gpu.zeroed((1 + params.limit) * 4);
    gpu.forEach(shader, 'findPoints', chunk.records, { ...bound.resources, params, found }, bound.constants);
    const [inChunk, ...list] = new Uint32Array(await gpu.read(found));
    const indices = list.slice(0, inChunk).map((entry) => ~entry);
    count += inChunk;
    if (indices.length > 0) points.push(...(await readPoints(gpu, chunk, indices)));
  }
  return { count, points };
}

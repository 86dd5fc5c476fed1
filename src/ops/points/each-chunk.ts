import type { Constants } from '../../gpu/kernel';
import type { Lattice } from '../../model/lattice';
import type { PointChunk, PointCloud } from './cloud';
import { bindPoints, type BoundPoints } from './quantiser';

/** Calls `record` for each chunk that has points, with what shaders/ops/points/points.wgsl needs to place them. */
export function eachChunk(
  cloud: PointCloud,
  lattice: Lattice,
  record: (chunk: PointChunk, resources: BoundPoints, constants: Constants) => void,
): void {
  for (const chunk of cloud.chunks) {
    const bound = bindPoints(chunk, lattice);
    if (bound) record(chunk, bound.resources, bound.constants);
  }
}

import type { Resources } from '../../gpu/commands';
import type { Gpu } from '../../gpu/gpu';
import type { Constants } from '../../gpu/kernel';
import type { Lattice } from '../lattice';
import type { PointChunk, PointCloud } from './cloud';
import { bindPoints } from './quantiser';

/** Keeps a submission well inside the time after which a system resets a slow GPU. */
const RECORDS_PER_SUBMISSION = 2 ** 26;

/** Calls `record` for each chunk that has points, with what shaders/points/points.wgsl needs to place them. */
export function eachChunk(
  gpu: Gpu,
  cloud: PointCloud,
  lattice: Lattice,
  record: (chunk: PointChunk, resources: Resources, constants: Constants) => void,
): void {
  let unsubmitted = 0;
  for (const chunk of cloud.chunks) {
    const bound = bindPoints(chunk, lattice);
    if (!bound) continue;
    record(chunk, bound.resources, bound.constants);
    unsubmitted += chunk.records;
    if (unsubmitted < RECORDS_PER_SUBMISSION) continue;
    gpu.flush();
    unsubmitted = 0;
  }
}

import ranksShader from '../../../shaders/channels/nearest-ranks.wgsl';
import sweepShader from '../../../shaders/channels/nearest-sweep.wgsl';
import '../../base/disposable';
import { type Axis, type Box, mapBox, type Vec3, vec3, ZERO } from '../../base/vec3';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import { boxStencils, dilateTopology } from '../ops/morphology';
import type { Cancellable } from '../tree/source';
import type { Topology } from '../tree/topology';
import { allocateByRank } from './channel';
import { eachVoxel } from './each-voxel';

export interface NearestSearch extends Cancellable {
  /** The offsets by which a source voxel reaches others. */
  readonly box: Box;
  /** From the target's indices to the source's. */
  readonly shift?: Vec3;
  /** The part of the source that can be nearest to a new voxel, where that is much less than all of it. */
  readonly candidates?: Topology;
}

/** Voxels, each with the way to its nearest source voxel. The source itself needs none. */
interface Known {
  readonly topology: Topology;
  readonly offsets?: OwnedBuffer;
}

function sweep(gpu: Gpu, known: Known, unknown: Required<Known>, axis: Axis, box: Box, shift: Vec3): void {
  const { topology: swept, offsets: sweptOffsets } = unknown;
  const knownOffsets = known.offsets ?? known.topology.leaves;
  const resources = { ...known.topology.bind('known'), ...swept.bind('swept'), knownOffsets, sweptOffsets };
  const direction = vec3((other) => Number(other === axis));
  const [low, high] = [-box.max[axis], -box.min[axis]];
  const params = { direction, shift, low, high, leafCount: swept.leafCount, isFirst: !known.offsets };
  const work = { count: swept.leafCount * 64, steps: 3 + (high - low) / 4 };
  gpu.forEach(sweepShader, 'sweepRows', work, { ...resources, params });
}

/**
 * For each voxel of `target`, the rank of the nearest source voxel that reaches it, or NONE. Squared distances add up
 * by axis, so three sweeps along rows stand in for a search of the whole box. Ties go to the lowest x, then y, then z.
 */
export async function nearestRanks(
  gpu: Gpu,
  target: Topology,
  source: Topology,
  search: NearestSearch,
): Promise<OwnedBuffer> {
  const { box, shift = ZERO, candidates = source } = search;
  using stack = new DisposableStack();
  const nearest = stack.use(allocateByRank(gpu, target.voxelCount));
  let known: Known = { topology: candidates };
  for (const axis of [2, 1] as const) {
    if (box.min[axis] === box.max[axis]) continue;
    const line = mapBox(box, (offset, other) => (other === axis ? offset : 0));
    const topology = stack.use(await dilateTopology(gpu, known.topology, boxStencils(line.min, line.max), search));
    const next = { topology, offsets: stack.use(allocateByRank(gpu, topology.voxelCount)) };
    sweep(gpu, known, next, axis, box, ZERO);
    known = next;
  }
  sweep(gpu, known, { topology: target, offsets: nearest }, 0, box, shift);
  eachVoxel(gpu, target, ranksShader, { ...source.bind('source'), nearest, params: { shift } });
  return nearest.share();
}

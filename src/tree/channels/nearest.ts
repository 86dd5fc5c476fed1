import closeShader from '../../../shaders/tree/channels/nearest-close.wgsl';
import leafShader from '../../../shaders/tree/channels/nearest-leaf.wgsl';
import ranksShader from '../../../shaders/tree/channels/nearest-ranks.wgsl';
import sweepShader from '../../../shaders/tree/channels/nearest-sweep.wgsl';
import '../../base/disposable';
import { type Axis, type Box, mapBox, vec3, type Vec3, ZERO } from '../../base/vec3';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import { boxStencils, dilateTopology } from '../sets/morphology';
import type { Cancellable } from '../source';
import type { Topology } from '../topology';
import { allocateByRank } from './channel';
import { eachVoxel } from './each-voxel';

const LEAF_WIDTH = 8;
const LEAF_VOXELS = LEAF_WIDTH ** 3;
/** A direct search grows with the square of its reach, and beyond this a search by axes is quicker. */
const CLOSE_REACH = 3;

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

const reachOf = ({ min, max }: Box) => Math.max(...max, -Math.min(...min));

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

function searchWindows(gpu: Gpu, target: Topology, source: Topology, { min, max }: Box, nearest: OwnedBuffer): void {
  const { leafCount, voxelCount } = target;
  const params = { low: vec3((axis) => -max[axis]), high: vec3((axis) => -min[axis]), leafCount };
  const resources = { ...source.bind('source'), ...target.bind('visited'), params, nearest };
  if (reachOf({ min, max }) > CLOSE_REACH)
    return gpu.run(leafShader, 'findWithinLeaf', { count: leafCount, steps: 2 * LEAF_VOXELS }, resources);
  const turns = (axis: Axis) => 2 * Math.max(-min[axis], max[axis]) + 1;
  const [perLeaf, perVoxel] = [64, 1 + (turns(0) * turns(1)) / 32];
  const work = {
    count: leafCount,
    steps: perLeaf + LEAF_VOXELS * perVoxel,
    total: leafCount * perLeaf + voxelCount * perVoxel,
  };
  gpu.run(closeShader, 'findClose', work, resources);
}

/**
 * For each voxel of `target`, the rank of the nearest source voxel that reaches it, or NONE. Ties go to the lowest x,
 * then y, then z. A box that reaches no further than the next leaf is searched in a window around each leaf. For a
 * larger one, squared distances add up by axis, so three sweeps along rows stand in for that.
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
  // Windows look at the whole source, and the wider kind is too dear for that where little of it matters.
  const windowReach = 2 * candidates.leafCount > source.leafCount ? LEAF_WIDTH : CLOSE_REACH;
  if (!shift.some(Boolean) && reachOf(box) <= windowReach) {
    searchWindows(gpu, target, source, box, nearest);
    return nearest.share();
  }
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

import measure, { EMPTY_LEAF_REPORT } from '../../shaders/tree/build/measure.wgsl';
import rank from '../../shaders/tree/build/rank.wgsl';
import '../base/disposable';
import { vec3 } from '../base/vec3';
import type { Gpu } from '../gpu/gpu';
import { type Tallied, Tally } from './tally';
import { Topology, type Tree, type TreeNodes } from './topology';

/** Counts, ranks and bounds the voxels of a filled tree. */
export function measureTree(gpu: Gpu, tree: Tree): Tally {
  const { root, lowers, leaves, lowerCount, upperCount } = tree;
  using tally = Tally.zeroed(gpu, lowerCount, EMPTY_LEAF_REPORT + 1);
  const params = { lowerCount, upperCount };
  const resources = { params, root, lowers, leaves, leafParts: leaves, tally: tally.buffer };
  gpu.run(measure, 'measureLowers', lowerCount, resources);
  gpu.run(rank, 'rankAndBound', upperCount + lowerCount, resources);
  return tally.share();
}

/** Null if a leaf is empty, as a topology may have none such. */
export function measuredTopology(nodes: TreeNodes, { totals, report }: Tallied): Topology | null {
  if (report[EMPTY_LEAF_REPORT]) return null;
  const bounds = { min: vec3((axis) => report[axis] ^ 0x7fffffff), max: vec3((axis) => report[axis + 3] ^ 0x80000000) };
  return new Topology(nodes, totals[0] + totals[1] * 2048, bounds);
}

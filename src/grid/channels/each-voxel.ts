import type { Resources } from '../../gpu/commands';
import type { Gpu } from '../../gpu/gpu';
import type { Constants } from '../../gpu/kernel';
import type { Shader } from '../../gpu/shader';
import type { Tree } from '../tree/topology';

/** `THREADS_PER_LEAF` of shaders/channels/each-voxel.wgsl. */
const THREADS_PER_LEAF = 8;
/** Keeps a submission short even when every leaf is full. */
const LEAVES_PER_SUBMISSION = 2 ** 18;

/** Calls `record` for ranges of a tree's leaves, and submits between them. */
export function eachLeafRange(
  gpu: Gpu,
  { leafCount }: Tree,
  record: (range: { firstLeaf: number; endLeaf: number }, leaves: number) => void,
): void {
  for (let firstLeaf = 0; firstLeaf < leafCount; firstLeaf += LEAVES_PER_SUBMISSION) {
    if (firstLeaf > 0) gpu.flush();
    const endLeaf = Math.min(firstLeaf + LEAVES_PER_SUBMISSION, leafCount);
    record({ firstLeaf, endLeaf }, endLeaf - firstLeaf);
  }
}

/** Runs a shader that includes shaders/channels/each-voxel.wgsl over the tree's voxels. */
export function eachVoxel(gpu: Gpu, tree: Tree, shader: Shader, resources: Resources, constants?: Constants): void {
  const bound = { ...resources, ...tree.bind('visited') };
  eachLeafRange(gpu, tree, (visiting, leaves) =>
    gpu.forEach(shader, 'visitVoxels', leaves * THREADS_PER_LEAF, { ...bound, visiting }, constants),
  );
}

import { THREADS_PER_LEAF } from '../../../shaders/tree/channels/each-voxel.wgsl';
import type { Gpu } from '../../gpu/gpu';
import type { Constants } from '../../gpu/kernel';
import type { BoundBesides, Shader } from '../../gpu/shader';
import type { BoundTree, Tree } from '../topology';

/** Runs a shader that includes shaders/tree/channels/each-voxel.wgsl over the tree's voxels. */
export function eachVoxel<Needed extends object>(
  gpu: Gpu,
  tree: Tree,
  shader: Shader<{ visitVoxels: Needed }>,
  resources: BoundBesides<Needed, keyof BoundTree<'visited'> | 'visiting'>,
  constants?: Constants,
  stepsPerVoxel = 1,
): void {
  const { leafCount } = tree;
  const work = { count: leafCount * THREADS_PER_LEAF, steps: 32 * stepsPerVoxel };
  gpu.forEach(
    shader as Shader,
    'visitVoxels',
    work,
    { ...resources, ...tree.bind('visited'), visiting: { leafCount } },
    constants,
  );
}

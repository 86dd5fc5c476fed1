import type { Resources } from '../../gpu/commands';
import type { Gpu } from '../../gpu/gpu';
import type { Constants } from '../../gpu/kernel';
import type { Shader } from '../../gpu/shader';
import type { Tree } from '../topology';

/** `THREADS_PER_LEAF` of shaders/tree/channels/each-voxel.wgsl. */
const THREADS_PER_LEAF = 8;

/** Runs a shader that includes shaders/tree/channels/each-voxel.wgsl over the tree's voxels. */
export function eachVoxel(gpu: Gpu, tree: Tree, shader: Shader, resources: Resources, constants?: Constants): void {
  const { leafCount } = tree;
  const work = { count: leafCount * THREADS_PER_LEAF, steps: 32 };
  gpu.forEach(
    shader,
    'visitVoxels',
    work,
    { ...resources, ...tree.bind('visited'), visiting: { leafCount } },
    constants,
  );
}

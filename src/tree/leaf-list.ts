import shader from '../../shaders/tree/build/leaf-list.wgsl';
import { type Box, moveBox, unionOfBoxes, vec3, type Vec3, ZERO } from '../base/vec3';
import type { OwnedBuffer } from '../gpu/buffer';
import type { Gpu } from '../gpu/gpu';
import type { VoxelSource } from './source';

/** `Leaf` records of which only origins and slabs matter. They may be empty or repeat. A topology is one. */
export interface LeafList {
  readonly leaves: OwnedBuffer;
  readonly leafCount: number;
  /** Holds every active voxel, before the offset. */
  readonly bounds: Box | null;
  /** Moves the leaves by this many voxels, a multiple of 8. */
  readonly offset?: Vec3;
}

/** The union of the lists. */
export function leafListSource(gpu: Gpu, lists: readonly LeafList[]): VoxelSource {
  const boxes = lists.map(({ bounds, offset = ZERO }) => moveBox(bounds, offset));
  const items = lists.reduce((total, list) => total + list.leafCount, 0);
  return {
    bounds: unionOfBoxes(boxes),
    items,
    expectedLeaves: items,
    mark({ voxels, resources, constants }) {
      for (const { leaves: list, leafCount: count, offset = ZERO } of lists) {
        const bound = { ...resources, list, params: { count, offset: vec3((axis) => offset[axis] / 8) } };
        gpu.forEach(shader, voxels ? 'markSlabs' : 'markLeaves', voxels ? count * 8 : count, bound, constants);
      }
    },
  };
}

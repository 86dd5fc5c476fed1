import { LEAF_PASS, NODE_PASS, VOXEL_PASS } from '../../shaders/tree/build/mark.wgsl';
import type { Box } from '../base/vec3';
import type { OwnedBuffer } from '../gpu/buffer';
import type { Constants } from '../gpu/kernel';
import type { Tree } from './topology';

export interface Cancellable {
  readonly signal?: AbortSignal;
}

/** What a kernel that includes shaders/tree/build/mark.wgsl must be run with. */
export interface MarkPass {
  /** False while the builder only asks which leaves exist. */
  readonly voxels: boolean;
  /** The bits that the pass sets. */
  readonly marks: OwnedBuffer;
  readonly resources: Record<'marks' | 'markedRoot' | 'markedLowers', OwnedBuffer> & { marking: { shift: number } };
  readonly constants: Constants;
}

/** Anything that can say which voxels are active. */
export interface VoxelSource {
  /** Indices that hold every voxel, or null if there are none. A tighter box is faster. */
  readonly bounds: Box | null;
  /** About how many threads one pass runs, which tells the builder whether an extra pass is cheaper than a dense box. */
  readonly items: number;
  /**
   * A guess at the number of leaves that is seldom too low. With it, the builder need not wait for the true number, but
   * `fill` is then given a tree with room to spare: lower nodes without leaves, and leaves that hold anything.
   */
  readonly expectedLeaves?: number;
  /** Records the work of one pass. It must mark the same leaves each time. It may wait between parts of long work. */
  mark(pass: MarkPass): void | Promise<void>;
  /** Replaces the voxel pass, for a source that is better asked about each leaf: writes every slab of `tree.leaves`. */
  fill?(tree: Tree): void;
}

export const PASSES = { nodes: NODE_PASS, leaves: LEAF_PASS, voxels: VOXEL_PASS };

export function markPass(
  kind: keyof typeof PASSES,
  marks: OwnedBuffer,
  root: OwnedBuffer,
  { lowers = root, shift = 0 }: { lowers?: OwnedBuffer; shift?: number } = {},
): MarkPass {
  return {
    voxels: kind === 'voxels',
    marks,
    // Passes before the last never read the lower nodes, but the kernel declares them.
    resources: { marks, marking: { shift }, markedRoot: root, markedLowers: lowers },
    constants: { PASS: PASSES[kind] },
  };
}

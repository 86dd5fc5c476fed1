import type { Lattice } from '../../model/lattice';

export interface Gap {
  /** The widest hole to close, in world units. The default is six voxels. */
  readonly gap?: number;
}

export const USUAL_GAP_VOXELS = 6;

/** In voxels. A ball that only just stuck in a hole would leave a dent as deep as its radius. */
export function ballRadiusOf({ gap }: Gap, { voxelSize }: Lattice): number {
  return Math.max(0.75 * (gap === undefined ? USUAL_GAP_VOXELS : gap / voxelSize[0]), 2.5);
}

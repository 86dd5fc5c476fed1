import type { Lattice } from '../model/lattice';

const LEAST_PIXELS = 0.25;

/** A comparison walks single voxels several times, and voxels far narrower than a pixel would only tint the picture. */
export function isWorthComparing(lattices: readonly Lattice[], unitsPerPixel: number): boolean {
  return lattices.some(({ voxelSize }) => Math.max(...voxelSize) >= LEAST_PIXELS * unitsPerPixel);
}

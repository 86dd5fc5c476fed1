import { CapacityError } from '../../base/errors';
import { formatBytes } from '../../base/format';
import { product } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import type { Lattice } from '../../model/lattice';
import { LEAF_BYTES } from '../../tree/topology';
import { scaledSize, VoxelSizeError } from '../points/fitting-size';
import type { GpuMesh } from './load';
import { TILE } from './tiling';

/** Tiles are numbered in 32 bits, and counted here only roughly. */
const MAX_TILES = 2 ** 30;
/** Triangles may overlap, so only what is too large by this factor is refused before it is tried. */
const BENEFIT_OF_DOUBT = 2;
/** Of a buffer, at the size that a refusal names. A slanted surface has more voxels than its area tells. */
const ESTIMATED_SHARE = 0.25;

/** For each square voxel of a solid's surface. Leaves with crossings have a byte a voxel, and walls along z have none. */
const WINDING_BYTES = 8;

export interface Demand {
  /** In voxels. */
  readonly reach: number;
  readonly hasValues: boolean;
  /** To be filled, in world units. */
  readonly volume: number;
}

/** Refuses, before any work, a voxel size at which the result could not fit or its making would not end. */
export function checkDemand(gpu: Gpu, { facts }: GpuMesh, { voxelSize }: Lattice, demand: Demand): void {
  const { reach, hasValues, volume } = demand;
  const [finest, middle, coarsest] = voxelSize.toSorted((a, b) => a - b);
  const area = facts.area / (middle * coarsest);
  const surfaceBytes = area * Math.max(LEAF_BYTES / 64, hasValues ? 2 * reach * 4 : 0, volume > 0 ? WINDING_BYTES : 0);
  // A solid's interior is first found as a bit for each cell of 512 voxels.
  const volumeBytes = (volume / product(voxelSize) / 512) * (LEAF_BYTES / 512);
  const bytes = Math.max(surfaceBytes, volumeBytes);
  if (bytes > gpu.maxBufferBytes * BENEFIT_OF_DOUBT) {
    const need = `needs a buffer of about ${formatBytes(bytes)}, and this GPU allows ${formatBytes(gpu.maxBufferBytes)}`;
    // Trying a size that nearly fills the GPU would hold the refusal back for as long as the largest build takes.
    const room = gpu.maxBufferBytes * ESTIMATED_SHARE;
    const factor = Math.max(Math.sqrt(surfaceBytes / room), Math.cbrt(volumeBytes / room));
    throw new VoxelSizeError(`${facts.name}: ${need}.`, scaledSize(voxelSize, factor), { isEstimate: true });
  }
  const margin = 1 + (2 * reach) / TILE;
  const strips = facts.edgeLength / finest / TILE + facts.triangleCount * margin;
  const tiles = facts.area / (finest * middle * TILE * TILE) + strips * margin;
  if (tiles > MAX_TILES) {
    const message = `${facts.name}: has too many or too long triangles for voxels this small or a band this wide.`;
    throw new CapacityError(message, tiles / MAX_TILES);
  }
}

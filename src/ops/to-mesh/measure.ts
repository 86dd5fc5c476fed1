import { GROUP } from '../../../shaders/gpu/dispatch.wgsl';
import triangleShader from '../../../shaders/ops/to-mesh/triangles.wgsl';
import vertexShader from '../../../shaders/ops/to-mesh/vertices.wgsl';
import type { Gpu } from '../../gpu/gpu';
import type { Grid } from '../../tree/grid';
import type { Cancellable } from '../../tree/source';
import type { SurfaceOptions } from './levels';
import { findSurface } from './surface';

/** In the world's units. */
export interface Measures {
  readonly volume: number;
  readonly area: number;
}

/** Those of the grid's smooth mesh, which is never built. A grid without values has the volume of its voxels. */
export async function measureSurface(
  gpu: Gpu,
  grid: Grid,
  options: SurfaceOptions & Cancellable = {},
): Promise<Measures> {
  const { voxelCount } = grid;
  using surface = await findSurface(gpu, grid, options);
  if (surface.vertexCount === 0) return { volume: 0, area: 0 };
  const { work, resources } = surface.vertices;
  using shares = gpu.allocate(surface.vertexCount * 4);
  using sums = gpu.allocate(Math.ceil(surface.slabs.count / GROUP) * 8);
  gpu.forEach(vertexShader, 'writeShares', work, { ...resources, shares });
  gpu.forEach(triangleShader, 'measureTriangles', surface.slabs, { ...resources, shares, sums });
  const totals = [0, 0];
  new Float32Array(await gpu.read(sums)).forEach((sum, at) => (totals[at % 2] += sum));
  const { unitArea, voxelVolume } = surface.frame;
  return { volume: (surface.isOccupancy ? voxelCount : totals[1]) * voxelVolume, area: totals[0] * unitArea };
}

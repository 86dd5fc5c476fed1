import type { Gpu } from '../src/gpu/gpu';
import { smoothBuffers } from '../src/ops/to-mesh/smooth';
import { findSurface } from '../src/ops/to-mesh/surface';
import type { Grid } from '../src/tree/grid';
import type { Job } from './measure';

/** How many OpenVDB's `volumeToMesh` gives for the torus, by voxel size. */
const TRIANGLES: Record<number, number> = { 0.01: 397_008, 0.002: 9_983_152 };

/** From a level set to positions, normals and triangles on the GPU. The row counts triangles as its voxels. */
export function toMeshJob(gpu: Gpu, torus: Grid): Job {
  async function run() {
    using surface = await findSurface(gpu, torus, {});
    using mesh = smoothBuffers(gpu, surface);
    await gpu.idle();
    const bytes = mesh.positions.size + mesh.normals.size + mesh.triangles.size;
    return { voxels: surface.triangleCount, leaves: torus.topology.leafCount, bytes };
  }
  const expected = TRIANGLES[torus.lattice.voxelSize[0]];
  return { inputBytes: torus.voxelCount * 4, voxels: [expected * 0.995, expected * 1.005], run };
}

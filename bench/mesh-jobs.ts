import type { Gpu } from '../src/gpu/gpu';
import { createLattice } from '../src/model/lattice';
import { meshFromArrays } from '../src/model/mesh';
import { loadMesh } from '../src/ops/mesh/load';
import { voxelizeMesh } from '../src/ops/mesh/voxelize';
import { asFloatGrid, type Jobs } from './jobs';
import { levelSetJobs } from './level-set-jobs';
import { torus, TORUS_AREA } from './torus';

const [AROUND, ACROSS] = [1024, 512];
const BAND = 3;

export function torusMesh() {
  const { positions, triangles } = torus(AROUND, ACROSS);
  return meshFromArrays(Float32Array.from(positions.flat()), triangles.flat());
}

/** Distance fields of a torus of a million triangles, from triangles on the GPU. */
export async function* meshJobs(gpu: Gpu): Jobs {
  using mesh = await loadMesh(gpu, [torusMesh()]);
  for (const mode of ['udf', 'sdf'] as const) {
    for (const size of [0.01, 0.002]) {
      // The band's volume is the surface's area times its width.
      const voxels = (TORUS_AREA * 2 * BAND) / size ** 2;
      const run = async () => {
        using grid = await voxelizeMesh(gpu, mesh, createLattice(size), { mode, band: BAND });
        const background = BAND * size;
        return await asFloatGrid(gpu, grid, { background, enclosed: mode === 'sdf' ? -background : undefined });
      };
      yield [`mesh-${mode}@${size}`, { inputBytes: mesh.gpuBytes, voxels: [voxels * 0.995, voxels * 1.005], run }];
    }
  }
  for (const size of [0.01, 0.002]) yield* levelSetJobs(gpu, size);
}

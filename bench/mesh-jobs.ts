import type { Gpu } from '../src/gpu/gpu';
import { createLattice } from '../src/grid/lattice';
import { loadMesh } from '../src/grid/mesh/load';
import { voxelizeMesh } from '../src/grid/mesh/voxelize';
import { meshFromArrays } from '../src/readers/mesh/mesh';
import { asFloatGrid, type Jobs } from './jobs';

const [RING, TUBE] = [1, 0.35];
const [AROUND, ACROSS] = [1024, 512];
const BAND = 3;

function torus() {
  const positions = new Float32Array(AROUND * ACROSS * 3);
  const triangles = new Uint32Array(AROUND * ACROSS * 6);
  const vertex = (i: number, j: number) => (i % AROUND) * ACROSS + (j % ACROSS);
  for (let i = 0; i < AROUND; i++) {
    for (let j = 0; j < ACROSS; j++) {
      const [u, v] = [(2 * Math.PI * i) / AROUND, (2 * Math.PI * j) / ACROSS];
      const radius = RING + TUBE * Math.cos(v);
      positions.set([radius * Math.cos(u), radius * Math.sin(u), TUBE * Math.sin(v)], vertex(i, j) * 3);
      const [a, b, c, d] = [vertex(i, j), vertex(i + 1, j), vertex(i + 1, j + 1), vertex(i, j + 1)];
      triangles.set([a, b, c, a, c, d], a * 6);
    }
  }
  return meshFromArrays(positions, triangles);
}

/** Distance fields of a torus of a million triangles, from triangles on the GPU. */
export async function* meshJobs(gpu: Gpu): Jobs {
  using mesh = await loadMesh(gpu, [torus()]);
  for (const mode of ['udf', 'sdf'] as const) {
    for (const size of [0.01, 0.002]) {
      // The band's volume is the surface's area times its width.
      const voxels = (4 * Math.PI ** 2 * RING * TUBE * 2 * BAND) / size ** 2;
      const run = async () => {
        using grid = await voxelizeMesh(gpu, mesh, createLattice(size), { mode, band: BAND });
        const background = BAND * size;
        return await asFloatGrid(gpu, grid, { background, enclosed: mode === 'sdf' ? -background : undefined });
      };
      yield [`mesh-${mode}@${size}`, { inputBytes: mesh.gpuBytes, voxels: [voxels * 0.995, voxels * 1.005], run }];
    }
  }
}

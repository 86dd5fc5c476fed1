import type { Gpu } from '../src/gpu/gpu';
import { createLattice } from '../src/model/lattice';
import { meshFromArrays } from '../src/model/mesh';
import { difference } from '../src/ops/difference/difference';
import { applyEdits } from '../src/ops/edit/apply';
import type { Edit } from '../src/ops/edit/types';
import { offset, smooth } from '../src/ops/level-set/steps';
import { loadMesh } from '../src/ops/mesh/load';
import { voxelizeMesh } from '../src/ops/mesh/voxelize';
import { resample } from '../src/ops/resample/resample';
import { union } from '../src/ops/union/union';
import type { Grid } from '../src/tree/grid';
import type { Jobs } from './jobs';
import { toMeshJob } from './to-mesh-job';
import { RING, torus, TUBE } from './torus';

const BRUSH_VOXELS = 16;

async function torusOn(gpu: Gpu, size: number, place: (position: number[]) => number[]): Promise<Grid> {
  const { positions, triangles } = torus(1024, 512);
  using mesh = await loadMesh(gpu, [meshFromArrays(Float32Array.from(positions.flatMap(place)), triangles.flat())]);
  return await voxelizeMesh(gpu, mesh, createLattice(size), { mode: 'sdf' });
}

/** Operations on the level set of a torus, each from a grid on the GPU to another. Edits are one move of a drag. */
export async function* levelSetJobs(gpu: Gpu, size: number): Jobs {
  using grid = await torusOn(gpu, size, (position) => position);
  yield [`to-mesh@${size}`, toMeshJob(gpu, grid)];
  using other = await torusOn(gpu, size, ([x, y, z]) => [x + 0.6, z, -y]);
  const radius = BRUSH_VOXELS * size;
  const move = {
    shape: 'sphere',
    radius,
    path: [
      [RING, 0, TUBE],
      [RING, radius / 4, TUBE],
    ],
  } as const;
  const add: Edit = { ...move, kind: 'add', color: [200, 100, 50] };
  using painted = await applyEdits(gpu, grid, [add]);
  // Each with the area of its result, as a share of the torus's.
  const operations: Record<string, readonly [number, () => Promise<Grid>]> = {
    'csg-union': [1.895, () => union(gpu, [grid, other])],
    'csg-difference': [0.984, () => difference(gpu, grid, other)],
    'offset:4': [1 + (4 * size) / TUBE, () => offset(gpu, grid, { distance: 4 * size })],
    'smooth:1': [1, () => smooth(gpu, grid, { passes: 1 })],
    'resample:1.3': [1 / 1.3 ** 2, () => resample(gpu, grid, createLattice(1.3 * size))],
    'sculpt-erase': [1, () => applyEdits(gpu, grid, [{ ...move, kind: 'erase' }])],
    'sculpt-add': [1, () => applyEdits(gpu, painted, [{ ...add, blend: radius / 2 }])],
    'sculpt-smooth': [1, () => applyEdits(gpu, grid, [{ ...move, kind: 'smooth' }])],
  };
  for (const [op, [share, operate]] of Object.entries(operations)) {
    async function run() {
      using result = await operate();
      await gpu.idle();
      return { voxels: result.voxelCount, leaves: result.topology.leafCount, bytes: result.voxelCount * 4 };
    }
    const expected = share * grid.voxelCount;
    yield [`${op}@${size}`, { inputBytes: grid.voxelCount * 4, voxels: [expected * 0.97, expected * 1.03], run }];
  }
}

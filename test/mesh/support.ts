import { createLattice } from '../../src/model/lattice';
import { meshFromArrays } from '../../src/model/mesh';
import { loadMesh } from '../../src/ops/mesh/load';
import { voxelizeMesh } from '../../src/ops/mesh/voxelize';
import { meaningOf } from '../support/channels';
import { voxelsOf } from '../support/gpu';

export const UNIT = createLattice(1, [0, 0, 0]);

export function meshOf(shape) {
  return meshFromArrays(
    shape.flat(2),
    Array.from({ length: shape.length * 3 }, (_, index) => index),
    'shape',
  );
}

export async function gridOfMesh(gpu, mesh, options, lattice = UNIT) {
  using loaded = await loadMesh(gpu, [Array.isArray(mesh) ? meshOf(mesh) : mesh]);
  return await voxelizeMesh(gpu, loaded, lattice, options);
}

/** A grid's voxels and channels, by rank. */
export async function contentOf(gpu, grid) {
  const read = async (name, Type) => grid.channel(name) && new Type(await gpu.read(grid.channel(name).values));
  const [values, colors] = [await read('value', Float32Array), await read('color', Uint32Array)];
  return { voxels: await voxelsOf(gpu, grid), values, colors, lattice: grid.lattice, meaning: meaningOf(grid) };
}

export async function voxelized(gpu, mesh, options, lattice) {
  using grid = await gridOfMesh(gpu, mesh, options, lattice);
  return await contentOf(gpu, grid);
}

export function* cube(low, high) {
  for (let x = low; x <= high; x++) for (let y = low; y <= high; y++) for (let z = low; z <= high; z++) yield [x, y, z];
}

/** The voxels of a cube at which a grid differs by over 1e-3 from a field, or from its narrow band. */
export function fieldErrors({ voxels, values }, region, band, field) {
  const found = new Map(voxels.map((voxel, rank) => [String(voxel), values[rank]]));
  const errors = [];
  for (const voxel of region) {
    const [expected, value] = [field(voxel), found.get(String(voxel))];
    found.delete(String(voxel));
    const isRight = value === undefined ? Math.abs(expected) > band - 1e-3 : Math.abs(value - expected) < 1e-3;
    if (!isRight) errors.push({ voxel, expected, value });
  }
  return [...errors, ...found].slice(0, 5);
}

import { expect } from 'vitest';
import { createStep, definitionOf } from '../../src/engine/steps/step';
import { createLattice, worldOf } from '../../src/model/lattice';
import { placedBy } from '../../src/model/placement';
import { bandOf, emptyLevelSet } from '../../src/ops/level-set/band';
import { inTurn } from '../../src/ops/level-set/rebuild';
import { readChannel } from '../../src/tree/channels/channel';
import { voxelsOf } from '../support/gpu';

export const UNIT = createLattice(1, [0, 0, 0]);

export const sphere = (centre, radius) => (p) => Math.hypot(...p.map((v, axis) => v - centre[axis])) - radius;

export const box = (centre, size) => (p) => {
  const past = p.map((v, axis) => Math.abs(v - centre[axis]) - size[axis] / 2);
  return Math.min(Math.max(...past), 0) + Math.hypot(...past.map((v) => Math.max(v, 0)));
};

/** Applies steps, each `[name, values]`. A value that is a grid is an operand. */
export function applied(gpu, grid, ...steps) {
  const change =
    ([op, values = {}]) =>
    (current) =>
      definitionOf(op).apply({ gpu, operand: (other) => other }, current, createStep(op, values).params);
  return inTurn(grid, steps.map(change));
}

/** What steps make of nothing. */
export async function made(gpu, steps, lattice = UNIT) {
  using nothing = emptyLevelSet(gpu, { lattice });
  return await applied(gpu, nothing, ...steps);
}

/**
 * How far a level set is from the true distance, in voxels. It must be closed: each neighbour that a voxel of the band
 * lacks is out of the band's reach, on that voxel's side.
 */
export async function errorsOf(gpu, grid, truth) {
  expect(grid.own.semantic).toBe('distance');
  const { voxelSize, width } = bandOf(grid);
  const [voxels, values] = [await voxelsOf(gpu, grid), await readChannel(gpu, grid.own)];
  const at = (voxel) => truth(placedBy(grid.placement, worldOf(grid.lattice, voxel))) / voxelSize;
  const key = ([x, y, z]) => ((x + 2 ** 15) * 2 ** 16 + y + 2 ** 15) * 2 ** 16 + z + 2 ** 15;
  const active = new Set(voxels.map(key));
  let [most, sum, gaps] = [0, 0, 0];
  voxels.forEach((voxel, rank) => {
    const distance = values[rank] / voxelSize;
    const error = Math.abs(distance - at(voxel));
    [most, sum] = [Math.max(most, error), sum + error];
    if (Math.abs(distance) > width - 1.25) return;
    for (let face = 0; face < 6; face++) {
      if (!active.has(key(voxel.map((index, axis) => index + (axis === face >> 1 ? (face & 1) * 2 - 1 : 0))))) gaps++;
    }
  });
  expect(voxels.length).toBeGreaterThan(0);
  expect(gaps, 'voxels beside a gap in the band').toBe(0);
  return { most, mean: sum / voxels.length };
}

export async function expectNear(gpu, grid, truth, most, mean) {
  const errors = await errorsOf(gpu, grid, truth);
  if (process.env.VOXLEAF_ERRORS)
    console.log(expect.getState().currentTestName, errors.most.toFixed(3), errors.mean.toFixed(4));
  expect.soft(errors.most, 'largest error').toBeLessThan(most);
  expect.soft(errors.mean, 'mean error').toBeLessThan(mean);
}

/** The volume in world units, as the sum of its fog. */
export async function volumeOf(gpu, grid) {
  using fog = await applied(gpu, grid, ['fog']);
  const densities = await readChannel(gpu, fog.own);
  const voxels = densities.reduce((sum, density) => sum + density, fog.voxelCount - densities.length);
  return voxels * bandOf(grid).voxelSize ** 3;
}

export const ballVolume = (radius) => (4 / 3) * Math.PI * radius ** 3;

import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { openGpu } from '../../src/gpu/open';
import { createLattice } from '../../src/model/lattice';
import { pointsFromArray } from '../../src/model/point-array';
import { loadPoints } from '../../src/ops/points/load';
import { voxelize } from '../../src/ops/points/voxelize';
import { downloadLeaves } from '../../src/tree/download';
import { onSharedDevice } from './device';

/**
 * A real device for the tests of one file, at WebGPU's default limits with no optional features. A test fails if it
 * leaves a buffer live or causes a validation error. Read `gpu` and `memory` inside tests.
 */
export function useGpu(options = {}) {
  const context = {};
  beforeAll(async () => {
    Object.assign(context, await onSharedDevice(openGpu, options));
  });
  afterEach(async () => {
    await context.gpu.idle();
    expect(context.memory.allocations - context.memory.frees, 'buffers left live').toBe(0);
  });
  afterAll(() => context[Symbol.asyncDispose]());
  return context;
}

export function cloudOf(gpu, points, options) {
  return loadPoints(gpu, pointsFromArray(Float64Array.from(points.flat())), options);
}

/** A grid of these voxels, with unit voxels at a fixed origin unless a lattice is given. */
export async function gridOf(gpu, voxels, lattice = createLattice(1, [0, 0, 0])) {
  using cloud = await cloudOf(gpu, voxels);
  return await voxelize(gpu, cloud, lattice);
}

/** The active voxels as `[x, y, z]`, by rank. */
export async function voxelsOf(gpu, { topology }) {
  const { origins, masks } = await downloadLeaves(gpu, topology);
  const voxels = [];
  for (let bit = 0; bit < masks.length * 32; bit++) {
    if (!((masks[bit >>> 5] >>> bit) & 1)) continue;
    const at = (bit >>> 9) * 3;
    voxels.push([origins[at] + ((bit >> 6) & 7), origins[at + 1] + ((bit >> 3) & 7), origins[at + 2] + (bit & 7)]);
  }
  return voxels;
}

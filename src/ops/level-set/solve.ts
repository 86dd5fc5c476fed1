import filters from '../../../shaders/ops/level-set/filters.wgsl';
import shader, { THREADS_PER_BRICK } from '../../../shaders/ops/level-set/redistance.wgsl';
import { AXES, vec3 } from '../../base/vec3';
import { fixed } from './band';
import type { Bricks } from './bricks';

/** Solves for the distances that are not known, which lie from `known` up to `limit` voxels from the surface. */
export async function extend(
  bricks: Bricks,
  known: number,
  limit: number,
  { solvesInside = true } = {},
): Promise<void> {
  // Along a diagonal there are √3 voxels to each unit of distance, and against the order of the phases each takes two.
  const passes = 2 * Math.ceil(Math.sqrt(3) * (limit - known)) + 6;
  for (let pass = 0; pass < passes; pass++) {
    const solving = { phase: pass % 3, limit: fixed(limit), solvesInside };
    bricks.run(shader, 'solve', { solving }, { threads: THREADS_PER_BRICK });
    await bricks.pace.keep();
  }
}

/**
 * Makes the distances true up to `width` voxels, and leaves the surface where it is.
 * @param isRough The words that are not known are no distances at all, only a function whose zero is the surface.
 */
export async function redistance(bricks: Bricks, width: number, isRough = false): Promise<void> {
  bricks.run(shader, 'seed', { seeding: { isRough } }, { rewrites: true });
  await extend(bricks, Math.min(width, 0.7), width);
}

/** The mean of the 27 voxels around each, of values that are first cut to `limit` voxels. */
export async function blur(bricks: Bricks, limit: number): Promise<void> {
  for (const axis of AXES) {
    const blurring = { along: vec3((other) => Number(other === axis)), limit: fixed(limit) };
    bricks.run(filters, 'blur', { blurring }, { rewrites: true });
    await bricks.pace.keep();
  }
}

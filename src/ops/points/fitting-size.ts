import { dispose } from '../../base/disposable';
import { CapacityError, InputError } from '../../base/errors';
import { toVec3, vec3, type Vec3 } from '../../base/vec3';
import { roundSizeUp } from '../../model/lattice';
import type { Cancellable } from '../../tree/source';

const MAX_TRIES = 24;

export function formatSize(size: Vec3): string {
  return size.every((value) => value === size[0]) ? `${size[0]}` : size.join(',');
}

/** A limit that another voxel size has been seen, or is estimated, to keep. */
export class VoxelSizeError extends CapacityError {
  override name = 'VoxelSizeError';

  constructor(
    cause: string,
    readonly suggestedSize: Vec3,
    { isEstimate = false } = {},
  ) {
    super(`${cause} A voxel size of ${formatSize(suggestedSize)} ${isEstimate ? 'should fit' : 'fits'}.`);
  }
}

/** At least `factor` times the size, with the same proportions and a round number on the x axis. */
export function scaledSize(size: Vec3, factor: number): Vec3 {
  const first = roundSizeUp(size[0] * factor);
  return vec3((axis) => Number(((size[axis] / size[0]) * first).toPrecision(12)));
}

type SizedBuild<T> = (voxelSize: Vec3) => Promise<T>;

async function sizeThatFits(
  size: Vec3,
  failure: CapacityError,
  build: SizedBuild<Disposable>,
  { signal }: Cancellable,
) {
  let { excess } = failure;
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    signal?.throwIfAborted();
    // No need falls faster than the cube of the size, so this step does not pass a size that fits.
    size = scaledSize(size, Math.min(Math.max(Math.cbrt(excess), 1.1), 10));
    try {
      dispose(await build(size));
      return size;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // Any other refusal, such as a leaf that now has too many points, would only get worse.
      if (!(error instanceof CapacityError) || error instanceof VoxelSizeError) break;
      excess = error.excess;
    }
  }
  return null;
}

/**
 * Runs a build. If it is too large for the GPU, the budget or a limit, runs it at coarser sizes until one fits, and
 * throws an error that names that size. Where no size helps, the first error stands.
 */
export async function withSizeAdvice<T extends Disposable>(
  voxelSize: number | Vec3,
  build: SizedBuild<T>,
  options: Cancellable = {},
): Promise<T> {
  try {
    return await build(toVec3(voxelSize));
  } catch (error) {
    if (!(error instanceof CapacityError) || error instanceof VoxelSizeError) throw error;
    const size = await sizeThatFits(toVec3(voxelSize), error, build, options);
    throw size ? Object.assign(new VoxelSizeError(error.message, size), { cause: error }) : error;
  }
}

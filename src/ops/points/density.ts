import { dispose } from '../../base/disposable';
import { CapacityError, InputError } from '../../base/errors';
import { formatCount } from '../../base/format';
import { type Box, extentOf, type Vec3 } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { createLattice } from '../../model/lattice';
import type { Grid } from '../../tree/grid';
import type { Cancellable } from '../../tree/source';
import type { PointCloud } from './cloud';
import { usableSize } from './default-size';
import { fullestVoxel, type FullestVoxel } from './occupancy';
import { voxelize } from './voxelize';

export interface DensityOptions extends Cancellable {
  /** The target for the most points in any voxel. */
  readonly pointsPerVoxel: number;
  /** How far above or below the target is near enough. */
  readonly tolerance?: number;
  readonly maxIterations?: number;
  readonly origin?: Vec3;
}

/** Disposing it disposes the grid. */
export interface DensityResult extends Disposable {
  readonly grid: Grid;
  readonly voxelSize: number;
  /** The most points in any voxel of the grid. */
  readonly density: number;
  readonly iterations: number;
  readonly reached: boolean;
  /** Why the target was not reached. */
  readonly notice?: string;
}

interface Trial extends FullestVoxel {
  readonly size: number;
}

/** Sizes are short enough to type back in, and then give the same grid. */
const SIZE_DIGITS = 4;

function checkWhole(name: string, value: number, least: number): void {
  if (Number.isInteger(value) && value >= least) return;
  throw new InputError(`The ${name} must be a whole number of ${least} or more, not ${value}.`);
}

/** The sizes worth trying: from the finest that has 32-bit indices to one that puts the cloud in a voxel. */
function sizeRange(bounds: Box, origin: Vec3 | undefined): [number, number] {
  const reach = Math.max(
    ...[bounds.min, bounds.max].flatMap((end) => end.map((p, i) => Math.abs(p - (origin?.[i] ?? 0)))),
  );
  const finest = usableSize(origin ? reach * 2 ** -30 : 0, bounds) * 1.001;
  return [finest, Math.min(Math.max(4 * reach, finest, 1), 1e30)];
}

/** Where the target would lie if density went with a power of the size: the measured one, or else that of a surface. */
function nextSize(target: number, below: Trial | undefined, above: Trial | undefined, last: Trial, repeats: number) {
  if (below && above) {
    const share = Math.log(target / Math.max(below.points, 1)) / Math.log(above.points / Math.max(below.points, 1));
    return below.size * (above.size / below.size) ** Math.min(Math.max(share, 0.2), 0.8);
  }
  // Steps grow while the target stays on one side, to cross the scales at which density does not change.
  const [step, least] = [Math.sqrt(target / Math.max(last.points, 1)), 1.25 ** (2 ** Math.min(repeats, 4))];
  return last.size * (above ? Math.min(step, 1 / least) : Math.max(step, least));
}

function noticeFor(trials: readonly Trial[], best: Trial, target: number, pointCount: number, refusal?: Error): string {
  const duplicates = trials.find((trial) => trial.coincide);
  const missed = `A density of ${formatCount(target)} was not reached; the fullest voxel holds ${formatCount(best.points)}`;
  if (duplicates) return `${missed}, because ${formatCount(duplicates.points)} duplicate points are at one position.`;
  if (target > pointCount) return `${missed}, because there are only ${formatCount(pointCount)} points.`;
  return refusal
    ? `${missed}, because finer voxels do not fit. ${refusal.message}`
    : `${missed} after ${trials.length} tries.`;
}

/** Finds a voxel size at which the fullest voxel holds about `pointsPerVoxel` points. One grid is alive at a time. */
export async function searchDensity(gpu: Gpu, points: PointCloud, options: DensityOptions): Promise<DensityResult> {
  const { pointsPerVoxel: target, tolerance = 1, maxIterations = 20, origin, signal } = options;
  checkWhole('number of points in a voxel', target, 1);
  checkWhole('tolerance', tolerance, 0);
  checkWhole('iteration limit', maxIterations, 1);
  using cloud = points.share();
  const { bounds, pointCount } = cloud;
  const build = (size: number) => voxelize(gpu, cloud, createLattice(size, origin), options);
  const miss = (trial: Trial) => Math.abs(trial.points - target);
  const trials: Trial[] = [];
  const result = (grid: Grid, best: Trial, refusal?: Error): DensityResult => {
    const reached = miss(best) <= tolerance;
    const notice = reached ? undefined : noticeFor(trials, best, target, pointCount, refusal);
    const found = { voxelSize: best.size, density: best.points, iterations: trials.length, reached, notice };
    return { ...found, grid, [Symbol.dispose]: () => dispose(grid) };
  };
  if (!bounds) return result(await build(1), { size: 1, points: 0, coincide: false });

  const [finest, coarsest] = sizeRange(bounds, origin);
  let wanted = extentOf(bounds) * Math.sqrt(target / pointCount) || 1;
  let below: Trial | undefined;
  let above: Trial | undefined;
  let refusal: CapacityError | undefined;
  while (trials.length < maxIterations) {
    const size = Number(Math.min(Math.max(wanted, finest), coarsest).toPrecision(SIZE_DIGITS));
    if (trials.some((trial) => trial.size === size)) break;
    // A size that is too fine to build counts as one with no points, which sends the search to coarser ones.
    let trial: Trial = { size, points: 0, coincide: false };
    try {
      using grid = await build(size);
      trial = { size, ...(await fullestVoxel(gpu, grid, cloud, target + tolerance)) };
      signal?.throwIfAborted();
      trials.push(trial);
      if (miss(trial) <= tolerance || trial.coincide || (trial.points === pointCount && target > pointCount)) {
        return result(grid.share(), trial);
      }
    } catch (error) {
      if (!(error instanceof CapacityError)) throw error;
      refusal = error;
      trials.push(trial);
    }
    if (trial.points < target) below = trial;
    else above = trial;
    wanted = nextSize(target, below, above, trial, trials.length - 1);
  }
  const [best] = trials.filter((trial) => trial.points > 0).sort((a, b) => miss(a) - miss(b) || b.size - a.size);
  if (!best) throw refusal;
  return result(await build(best.size), best, refusal);
}

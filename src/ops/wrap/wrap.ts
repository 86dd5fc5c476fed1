import depthShader, { DROPPED_BITS } from '../../../shaders/ops/wrap/depths.wgsl';
import thinShader from '../../../shaders/ops/wrap/thin.wgsl';
import weighShader from '../../../shaders/ops/wrap/weigh.wgsl';
import '../../base/disposable';
import { CapacityError, InputError } from '../../base/errors';
import { formatCount } from '../../base/format';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import type { BandOptions } from '../../model/band';
import type { Lattice } from '../../model/lattice';
import { allocateByRank } from '../../tree/channels/channel';
import { Grid } from '../../tree/grid';
import { bare } from '../../tree/layer';
import { volumeOf } from '../../tree/root-entries';
import type { Cancellable } from '../../tree/source';
import { cellsInBoxes } from '../../tree/tiles/boxes';
import { subtractLayers } from '../../tree/tiles/layers';
import { componentAt } from '../islands/islands';
import { bandFor, bindLevelSet, fixed } from '../level-set/band';
import type { Bricks } from '../level-set/bricks';
import { aroundRegion, toLevelSet } from '../level-set/convert';
import { offsetBy, smoothBy } from '../level-set/offset';
import { type Change, inTurn, rebuild, withWidth } from '../level-set/rebuild';
import { solidOf } from '../level-set/regions';
import { blur, redistance } from '../level-set/solve';
import { checkFixedPointRange, grownBox } from '../mesh/fixed-point';
import type { PointCloud } from '../points/cloud';
import { eachChunk } from '../points/each-chunk';
import { voxelize } from '../points/voxelize';
import { ballRadiusOf, type Gap } from './gap';

export type WrapOptions = Gap & BandOptions & Cancellable;

// All in voxels.
const MAX_RADIUS = 200;
const MAX_BOX_VOXELS = 2 ** 34;
/** The band in which thicknesses and the depths of points are measured. */
const WIDTH = 6;
/** The most that the surface moves at once. */
const STRIDE = 3;
/** How far outside the points the surface is when they take over, and half the thickness that survives smoothing. */
const CLEARANCE = 2;
/** Half the thickness of a finished sheet. Any thinner, and it could slip between the centres of voxels. */
const SHEET = 1.1;
/** Each spreads the points' depths by a voxel. */
const SPREADING_PASSES = 4;

/** The surface around a closed band and all that it shuts in. */
async function filled(gpu: Gpu, grid: Grid, { signal }: Cancellable): Promise<Grid> {
  if (!grid.bounds) return grid.share();
  using owned = new DisposableStack();
  const work = { gpu, owned, signal };
  const box = grownBox(grid.bounds, 1);
  const excess = volumeOf(box) / MAX_BOX_VOXELS;
  if (excess > 1) {
    const size = `A wrap looks for the inside among the ${formatCount(volumeOf(box))} voxels around the points`;
    throw new CapacityError(
      `${size}, and the limit is ${formatCount(MAX_BOX_VOXELS)}. Use a larger voxel size.`,
      excess,
    );
  }
  // As tiles, so that only the leaves at the surface have voxels.
  const space = [bare(8, await cellsInBoxes(work, [box]))];
  const air = await subtractLayers(work, space, await solidOf(work, grid));
  const outside = await componentAt(work, air, box.min, 6);
  return await aroundRegion(work, await subtractLayers(work, space, outside), grid, WIDTH);
}

/** How deep inside the surface the points near each voxel lie, as the two buffers of shaders/ops/wrap/thin.wgsl. */
async function measurePoints(bricks: Bricks, grid: Grid, cloud: PointCloud, stack: DisposableStack) {
  const { gpu } = bricks;
  using sums = allocateByRank(gpu, grid.voxelCount, 2);
  gpu.clear(sums);
  const source = bindLevelSet('source', grid);
  eachChunk(cloud, grid.lattice, ({ records: pointCount }, resources, constants) => {
    const bound = { ...resources, ...source, sums, params: { pointCount } };
    gpu.forEach(depthShader, 'addDepths', { count: pointCount, steps: 12 }, bound, constants);
  });
  async function spread(wantsDepths: boolean): Promise<OwnedBuffer> {
    bricks.run(
      weighShader,
      'weigh',
      { ...source, sums, params: { droppedBits: DROPPED_BITS, wantsDepths } },
      { rewrites: true },
    );
    for (let pass = 0; pass < SPREADING_PASSES; pass++) await blur(bricks, WIDTH);
    return stack.use(bricks.words.share());
  }
  using distances = bricks.words.share();
  const measured = { depths: await spread(true), weights: await spread(false) };
  bricks.replaceWords(distances);
  return measured;
}

/**
 * Moves the surface inward: to the mean of the points nearby, if there are any, and else by `usual`.
 * @param least Half the thickness that every part keeps.
 */
function thinning(gpu: Gpu, usual: number, least: number, { signal }: Cancellable, cloud?: PointCloud): Change {
  return (grid) =>
    rebuild(gpu, grid, {
      reach: STRIDE,
      signal,
      async change(bricks) {
        using stack = new DisposableStack();
        const unused = grid.topology.leaves;
        const measured = cloud ? await measurePoints(bricks, grid, cloud, stack) : { depths: unused, weights: unused };
        const params = {
          width: fixed(WIDTH),
          least: fixed(least),
          usual: fixed(usual),
          most: fixed(STRIDE),
          hasPoints: Boolean(cloud),
        };
        bricks.run(thinShader, 'thin', { ...measured, params }, { steps: 8, rewrites: true });
        await redistance(bricks, WIDTH, true);
      },
    });
}

/**
 * A closed surface through points that need no normals. Balls around them grow until the gaps close, what they shut in
 * is filled, and the surface shrinks back onto the points. Where there is no inside, it stops at a thin sheet.
 */
export async function wrapPoints(gpu: Gpu, points: PointCloud, lattice: Lattice, options: WrapOptions): Promise<Grid> {
  const { signal, gap } = options;
  if (gap !== undefined && !(gap >= 0 && gap < Infinity))
    throw new InputError(`The gap must be 0 or more, not ${gap}.`);
  const { width } = bandFor({ lattice }, options.band);
  const radius = ballRadiusOf(options, lattice);
  if (radius > MAX_RADIUS) {
    const message = `A gap of ${gap} is too wide to close with voxels of ${lattice.voxelSize[0]}. Use a smaller gap or larger voxels.`;
    throw new CapacityError(message, (radius / MAX_RADIUS) ** 3);
  }
  using cloud = points.share();
  if (cloud.bounds) checkFixedPointRange(lattice, cloud.bounds);
  using occupied = await voxelize(gpu, cloud, lattice, options);
  const strides = Math.ceil((radius - CLEARANCE) / STRIDE);
  const smoothing: Change = (grid) => smoothBy(gpu, grid, 1, options);
  return await inTurn(occupied, [
    (grid) => toLevelSet(gpu, grid, { signal }),
    (grid) => offsetBy(gpu, grid, radius - 0.5, options),
    (grid) => filled(gpu, grid, options),
    ...Array<Change>(strides).fill(thinning(gpu, (radius - CLEARANCE) / strides, CLEARANCE, options)),
    smoothing,
    smoothing,
    thinning(gpu, CLEARANCE, CLEARANCE, options, cloud),
    smoothing,
    thinning(gpu, 0, SHEET, options, cloud),
    (grid) => withWidth(gpu, grid, width, options),
    (grid) => Grid.place(gpu, grid, options),
  ]);
}

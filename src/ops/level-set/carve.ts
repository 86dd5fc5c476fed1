import { GROUP } from '../../../shaders/gpu/dispatch.wgsl';
import shader from '../../../shaders/ops/level-set/carve.wgsl';
import { SHAPE_RANGE } from '../../../shaders/ops/level-set/shapes.wgsl';
import { CapacityError } from '../../base/errors';
import { type Box, extentOf, intersectionOfBoxes, unionOfBoxes, vec3 } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { MAX_BLEND } from '../../model/band';
import type { Grid } from '../../tree/grid';
import { inNodes, volumeOf } from '../../tree/root-entries';
import type { Cancellable, VoxelSource } from '../../tree/source';
import { grownBox } from '../mesh/fixed-point';
import { bandOf, bindLevelSet, fixed } from './band';
import { CUT_REACH } from './boolean';
import { Bricks, BY_ROW } from './bricks';
import { followed } from './channels';
import { emit } from './emit';
import { SMOOTHING_WIDTH } from './offset';
import { type Solid, stepsOf, uploadSolids } from './shapes';
import { blur, extend, redistance } from './solve';

const MAX_NODES = 2 ** 26;
const MAX_SMOOTHING_PASSES = 12;

export interface Carving extends Cancellable {
  /** `keep` removes all that lies outside the solids. */
  readonly action: 'add' | 'remove' | 'keep' | 'smooth';
  /** How many voxels wide the fillet is where the solids meet the surface. */
  readonly blend?: number;
}

interface Reach {
  readonly inward: number;
  readonly outward: number;
  readonly skippedSide: number;
}

function leavesNear(
  gpu: Gpu,
  bounds: Box | null,
  reach: Reach,
  steps: number,
  bound: ReturnType<typeof bindCarving>,
): VoxelSource {
  const nodes = bounds && inNodes(bounds, 7);
  const count = nodes ? volumeOf(nodes) : 0;
  if (count > MAX_NODES)
    throw new CapacityError('This edit spans too many voxels. Use a larger voxel size.', count / MAX_NODES);
  return {
    bounds,
    items: count * GROUP,
    mark({ resources, constants }) {
      if (!nodes) return;
      const region = { ...reach, first: nodes.min, size: vec3((axis) => nodes.max[axis] - nodes.min[axis] + 1) };
      gpu.run(
        shader,
        'markRegion',
        { count, steps: 16 * GROUP * steps },
        { ...resources, ...bound, region },
        constants,
      );
    },
  };
}

function bindCarving(gpu: Gpu, grid: Grid, solids: readonly Solid[], reach: number, swaps: boolean) {
  const shapes = uploadSolids(gpu, solids);
  const shapeList = { count: solids.length, reach: Math.ceil(reach), swaps };
  return { ...bindLevelSet('source', grid), shapes, shapeList };
}

/** Changes a closed band near some solids. The work goes by their size, and the rest of the band is only copied. */
export async function carve(gpu: Gpu, grid: Grid, solids: readonly Solid[], options: Carving): Promise<Grid> {
  const { action, signal } = options;
  const band = bandOf(grid);
  const { width } = band;
  const blend = Math.min(options.blend ?? 0, MAX_BLEND);
  const swaps = action === 'remove' || action === 'keep';
  const bound = bindCarving(gpu, grid, solids, width + blend + 1, action === 'keep');
  using shapes = bound.shapes;
  // A blend needs the distance to the old surface, whose nearest point may lie as far again from the solids.
  const margin = Math.ceil(width + blend) + 2;
  const outward = margin + Math.ceil(blend);
  const reach =
    action === 'smooth'
      ? { inward: SHAPE_RANGE, outward: outward + 2, skippedSide: 2 }
      : { inward: margin, outward, skippedSide: Number(!swaps) };
  const grown = (box: Box | null, by: number) => box && grownBox(box, by + 16);
  const reached = grown(unionOfBoxes(solids.map(({ box }) => box)), reach.outward);
  const bounds = action === 'add' ? reached : intersectionOfBoxes(reached, grown(grid.topology.bounds, margin));
  // A voxel tests the box of every solid, and is near to few.
  const steps = solids.length / 16 + solids.slice(0, 64).reduce((total, solid) => total + stepsOf(solid), 1);
  const byRow = { ...BY_ROW, steps: 8 * steps };

  using bricks = await Bricks.marked(gpu, leavesNear(gpu, bounds, reach, steps, bound), options);
  bricks.load(grid, { swaps });
  if (action === 'smooth') {
    const limit = Math.max(width, SMOOTHING_WIDTH);
    const size = Math.min(...solids.map(({ radius }) => radius));
    if (limit > width) await extend(bricks, width, limit);
    for (let pass = 0; pass < Math.min(size / 2, MAX_SMOOTHING_PASSES); pass++) {
      using earlier = bricks.words.share();
      await blur(bricks, limit);
      bricks.run(
        shader,
        'fade',
        { ...bound, earlier, fading: { width: fixed(limit), feather: fixed(size / 2) } },
        byRow,
      );
      await redistance(bricks, limit);
    }
  } else {
    if (blend > 0) await extend(bricks, width, width + blend, { solvesInside: false });
    const adding = { width: fixed(width), blend: fixed(blend), isExact: solids.length === 1 };
    bricks.run(shader, 'addShapes', { ...bound, adding }, byRow);
    await redistance(bricks, width, blend > 0);
  }
  const untouched = [{ grid, shader, resources: { shapes, shapeList: bound.shapeList }, steps }];
  using result = await emit(bricks, grid, band, { signal, swaps, untouched });
  const depth = swaps ? Math.min(...solids.map(({ box }) => extentOf(box))) + blend : margin;
  return await followed(gpu, result, grid, Math.min(depth, CUT_REACH), options);
}

import mergeShader from '../../../shaders/ops/resample/merge.wgsl';
import splitShader from '../../../shaders/ops/resample/split.wgsl';
import { AXES, type Axis, type Box, product, vec3, type Vec3 } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import type { Lattice } from '../../model/lattice';
import { buildTopology } from '../../tree/build';
import { combineChannels } from '../../tree/channels/combine';
import { eachVoxel } from '../../tree/channels/each-voxel';
import { indexMap, mappedBox } from '../../tree/channels/index-map';
import { splitChannels } from '../../tree/channels/split';
import type { Grid } from '../../tree/grid';
import { checkRefinable } from '../../tree/sets/rescale';
import type { Cancellable, VoxelSource } from '../../tree/source';

/** Along each axis, the centre of voxel `start + n` lies `first + n * slope` new voxels from the centre of voxel 0. */
interface AxisMap {
  readonly start: Vec3;
  readonly first: Vec3;
  readonly slope: Vec3;
}

/** A centre on a face goes to the voxel above, as a point does, whichever way float64 rounded the two. */
export const TIE = 2 ** -18;

function axisMapOf(from: Lattice, to: Lattice, start: Vec3): AxisMap {
  const slope = vec3((axis) => {
    const ratio = from.voxelSize[axis] / to.voxelSize[axis];
    return Math.abs(ratio - 1) <= 2 ** -50 ? 1 : ratio;
  });
  const first = vec3((axis) => {
    const anchors = (from.anchor[axis] - to.anchor[axis]) / to.voxelSize[axis];
    return anchors + (start[axis] + from.shift[axis]) * slope[axis] - to.shift[axis];
  });
  return { start, first, slope };
}

/** The map on the chosen axes. On the others, indices stay as they are. */
function only({ start, first, slope }: AxisMap, bounds: Box, isChosen: (axis: Axis) => boolean): AxisMap {
  return {
    start: vec3((axis) => (isChosen(axis) ? start : bounds.min)[axis]),
    first: vec3((axis) => (isChosen(axis) ? first : bounds.min)[axis]),
    slope: vec3((axis) => (isChosen(axis) ? slope[axis] : 1)),
  };
}

/** Each voxel goes to the one that holds its centre. No slope is above 1, so neighbours stay neighbours. */
async function merged(gpu: Gpu, grid: Grid, bounds: Box, map: AxisMap, lattice: Lattice, options: Cancellable) {
  const { start, first, slope } = map;
  const toCoarse = indexMap(
    start,
    vec3((axis) => first[axis] + 0.5 + TIE),
    slope,
  );
  const source: VoxelSource = {
    bounds: mappedBox(toCoarse, bounds),
    items: grid.voxelCount,
    mark: ({ resources, constants }) =>
      eachVoxel(gpu, grid.topology, mergeShader, { ...resources, toCoarse }, constants),
  };
  using topology = await buildTopology(gpu, source, options);
  return await combineChannels(gpu, { topology, lattice }, [{ grid, toTarget: toCoarse }], options);
}

/** Each new voxel is active if the old one that holds its centre is. No slope is below 1, so none is passed over. */
async function split(gpu: Gpu, grid: Grid, bounds: Box, map: AxisMap, lattice: Lattice, options: Cancellable) {
  const { start, first, slope } = map;
  const { leafCount } = grid.topology;
  // A leaf's span, the margin before it, and a start anywhere in a fine leaf.
  const parts = vec3((axis) => Math.ceil((8 * slope[axis] + 3 + 7) / 8));
  const items = leafCount * product(parts);
  checkRefinable(gpu, items, Math.round(grid.voxelCount * product(slope)));

  // Both ends keep a voxel of margin, because only `toCoarse` decides.
  const lowFace = vec3((axis) => first[axis] - slope[axis] / 2 - 1);
  const toFine = indexMap(start, lowFace, slope);
  const boxMin = toFine.base;
  const boxMax = vec3((axis) => Math.ceil(lowFace[axis] + (bounds.max[axis] - start[axis] + 1) * slope[axis]) + 1);
  const toCoarse = indexMap(
    boxMin,
    vec3((axis) => start[axis] + (boxMin[axis] - first[axis] + TIE) / slope[axis] + 0.5),
    vec3((axis) => 1 / slope[axis]),
  );
  const params = { parts, leafCount, boxMin, boxMax };
  const bound = { ...grid.topology.bind('source'), params, toCoarse, toFine };
  const source: VoxelSource = {
    bounds: { min: boxMin, max: boxMax },
    items,
    mark: ({ resources, constants }) =>
      gpu.forEach(splitShader, 'markLeaves', items, { ...resources, ...bound }, constants),
    fill: ({ leaves: result, leafCount }) =>
      gpu.forEach(
        splitShader,
        'gatherSlabs',
        { count: leafCount * 8, steps: 16 },
        { ...bound, result, params: { ...params, leafCount } },
      ),
  };
  using topology = await buildTopology(gpu, source, options);
  return splitChannels(gpu, { topology, lattice }, grid, toCoarse);
}

/**
 * A grid without tiles on another lattice along the same axes. Where the new voxels are larger, those that hold an old
 * centre are active and combine their values. Where they are smaller, those whose centre lies in an old voxel are active
 * and take its values, or their share of its totals.
 */
export async function alongAxes(gpu: Gpu, source: Grid, lattice: Lattice, options: Cancellable): Promise<Grid> {
  const { bounds } = source.topology;
  if (!bounds) return source.with({ lattice });
  const map = axisMapOf(source.lattice, lattice, bounds.min);
  const isFiner = (axis: Axis) => map.slope[axis] > 1;
  const coarser = only(map, bounds, (axis) => !isFiner(axis));
  using coarse = AXES.every(isFiner) ? source.share() : await merged(gpu, source, bounds, coarser, lattice, options);
  const between = coarse.topology.bounds ?? bounds;
  const finer = only(map, between, isFiner);
  return AXES.some(isFiner) ? await split(gpu, coarse, between, finer, lattice, options) : coarse.share();
}

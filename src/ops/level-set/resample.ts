import mark from '../../../shaders/ops/level-set/mark-resampled.wgsl';
import shader from '../../../shaders/ops/level-set/resample.wgsl';
import { CapacityError } from '../../base/errors';
import { formatCount } from '../../base/format';
import { AXES, type Box, mapBox, product, toVec3, vec3, ZERO } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { MAX_BAND } from '../../model/band';
import { createLattice } from '../../model/lattice';
import { type Affine, composed, indicesToWorld, inverted, turnedBy, worldBox } from '../../model/placement';
import { affineMap, spreadOf } from '../../tree/affine-map';
import { maxChannelWords } from '../../tree/channels/channel';
import { carryPlaced } from '../../tree/channels/placed';
import type { Grid } from '../../tree/grid';
import type { Cancellable, VoxelSource } from '../../tree/source';
import { grownBox } from '../mesh/fixed-point';
import { bandFor, bandOf, bindLevelSet, fixed, type Setting } from './band';
import { Bricks } from './bricks';
import { hasPassengers, joined, passengersOf } from './channels';
import { emit } from './emit';
import { atLeastWide, type Change, inTurn } from './rebuild';
import { redistance } from './solve';

/** An interpolated distance reads voxels up to about this much further from the surface, with any weight to speak of. */
const SAMPLE_REACH = 1.2;
/** Voxels grow or shrink by at most so much at once, which keeps the bands narrow and the distances precise. */
const MAX_GROWTH = 2.5;
const MAX_DIVISION = 16;
/** Rounds a place to the nearest that the kernels tell apart. */
const ROUNDING = toVec3(0.5 / fixed(1));

type Frame = Pick<Setting, 'lattice' | 'placement'>;

const between = (from: Frame, to: Frame) => composed(inverted(indicesToWorld(to)), indicesToWorld(from));
const isNear = (a: number, b: number) => Math.abs(a - b) < 1e-6;

/** How many of the source's voxels a step along each of the target's axes is long. */
function stretchOf(toSource: Affine) {
  const columns = AXES.map((axis) =>
    turnedBy(
      toSource,
      vec3((other) => Number(other === axis)),
    ),
  );
  const lengths = columns.map((column) => Math.hypot(...column));
  const [least, most] = [Math.min(...lengths), Math.max(...lengths)];
  const cosine = (a: number, b: number) =>
    AXES.reduce<number>((sum, axis) => sum + columns[a][axis] * columns[b][axis], 0) / most ** 2;
  const keepsShape = isNear(least / most, 1) && AXES.every((axis) => isNear(cosine(axis, (axis + 1) % 3), 0));
  return { least, most, keepsShape };
}

/** Whether the voxels of the two are the same, index for index. */
export function isSameFrame(a: Frame, b: Frame): boolean {
  const { matrix, translation } = between(a, b);
  return (
    matrix.every((entry, at) => Math.abs(entry - Number(at % 4 === 0)) < 1e-12) &&
    translation.every((entry) => isNear(entry, 0))
  );
}

/** The leaves of the target that a band of `width` may reach, and the map from them to the source. */
function reachedLeaves(gpu: Gpu, grid: Grid, held: Box, toTarget: Affine, width: number) {
  const toSource = inverted(toTarget);
  const { most } = stretchOf(toSource);
  const margin = Math.max(width - (bandOf(grid).width - 1) / most, 0) + 1;
  const spread = spreadOf(toTarget);
  const extent = vec3((axis) => Math.ceil(8 * spread[axis] + 2 * margin) + 1);
  const middle = turnedBy(toTarget, toVec3(3.5));
  const corner = vec3((axis) => middle[axis] - 4 * spread[axis] - margin);
  const bounds = grownBox(mapBox(worldBox(toTarget, held, -8, 8), Math.floor), Math.ceil(margin) + 2);
  const parts = vec3((axis) => Math.ceil(extent[axis] / 8) + 1);
  const { leafCount } = grid.topology;
  const count = leafCount * parts[0] * parts[1];
  const maps = {
    toCorner: affineMap(toTarget, grownBox(held, 8).min, corner),
    toSource: affineMap(toSource, grownBox(bounds, 8).min, ROUNDING),
  };
  const params = { parts, leafCount, extent, reach: fixed((7 + width) * most + 0.25) };
  const bound = { ...bindLevelSet('source', grid), ...maps, params };
  const source: VoxelSource = {
    bounds,
    items: leafCount * product(parts),
    mark: ({ resources, constants }) =>
      gpu.forEach(mark, 'markReached', { count, steps: 4 * parts[2] }, { ...resources, ...bound }, constants),
  };
  return { source, toSource: maps.toSource };
}

async function resampleOnce(gpu: Gpu, given: Grid, frame: Frame, width: number, options: Cancellable): Promise<Grid> {
  const setting = { metadata: given.metadata, own: given.own, lattice: frame.lattice, placement: frame.placement };
  const band = bandFor(setting, width);
  const toTarget = between(given, frame);
  const { most, keepsShape } = stretchOf(inverted(toTarget));
  const isWhole = [...toTarget.matrix, ...toTarget.translation].every((entry) => isNear(entry, Math.round(entry)));
  const slack = isWhole && isNear(most, 1) ? 0 : SAMPLE_REACH;
  const covering = (source: Grid, voxels: number) =>
    atLeastWide(gpu, source, Math.min(voxels * most + slack, MAX_BAND), options);
  // The voxels beside the surface need true distances. Channels have no say in them, as some outputs leave those out.
  using distances = given.with({ channels: given.channels.filter(({ isOwn }) => isOwn) });
  using grid = await covering(distances, 1);
  const { source, toSource } = reachedLeaves(
    gpu,
    grid,
    grid.topology.bounds ?? { min: ZERO, max: ZERO },
    toTarget,
    width,
  );
  using result = await (async () => {
    using bricks = await Bricks.marked(gpu, source, options);
    // In finer voxels, what was interpolated across an edge is no longer close to a distance.
    const isRough = !keepsShape || most < 0.75;
    const params = { scale: 1 / most, trusted: isRough ? 0 : fixed(bandOf(grid).width - slack) };
    bricks.run(shader, 'sample', { ...bindLevelSet('source', grid), params, toSource }, { steps: 8 });
    await redistance(bricks, width, isRough);
    return await emit(bricks, setting, band, options);
  })();
  if (!hasPassengers(given)) return result.share();
  // Every voxel of the new band needs one to take channels from.
  using wide = await covering(given, width);
  using passengers = passengersOf(wide);
  using carried = await carryPlaced(gpu, result, passengers, toTarget, options);
  return joined(result, carried);
}

/** A closed band on another lattice and under another placement, with a band of so many of the new voxels. */
export async function resampleBand(
  gpu: Gpu,
  grid: Grid,
  frame: Frame,
  width: number,
  options: Cancellable,
): Promise<Grid> {
  bandFor(frame, width);
  const stages: Change[] = [];
  let { least, most } = stretchOf(between(frame, grid));
  const excess = grid.voxelCount / most ** 2 / maxChannelWords(gpu);
  if (excess > 1) {
    const size = `At this voxel size the level set would have about ${formatCount(Math.round(grid.voxelCount / most ** 2))} voxels`;
    throw new CapacityError(`${size}, which is more than this GPU can hold.`, excess ** 1.5);
  }
  for (let factor = 1; least > MAX_GROWTH || most < 1 / MAX_DIVISION;) {
    const step = least > MAX_GROWTH ? 2 : 1 / 8;
    [factor, least, most] = [factor * step, least / step, most / step];
    const lattice = createLattice(grid.lattice.voxelSize[0] * factor, grid.lattice.origin);
    stages.push((current) =>
      resampleOnce(gpu, current, { lattice, placement: grid.placement }, MAX_GROWTH + SAMPLE_REACH, options),
    );
  }
  return inTurn(grid, [...stages, (current) => resampleOnce(gpu, current, frame, width, options)]);
}

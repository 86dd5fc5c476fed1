import shader from '../../../shaders/tree/sets/cover.wgsl';
import { AXES, type Axis, product, vec3, type Vec3, ZERO } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { type Affine, composed, inverted, worldBox } from '../../model/placement';
import { affineMap, spreadOf, widening } from '../affine-map';
import { buildTopology } from '../build';
import { eachVoxel } from '../channels/each-voxel';
import type { Cancellable, MarkPass } from '../source';
import type { Topology } from '../topology';
import { refineTopology } from './rescale';

/** Voxels that overlap by less than this share of the smaller only touch. It is far above rounding errors. */
const SLIVER = 2 ** -10;
/** A thread marks a box at most about this wide. Larger voxels are split first. */
const MAX_WIDTH = 4;

/** The voxels of another lattice that lie within `reach`, along each of its axes, of the image of a voxel's centre. */
export async function reachedBy(
  gpu: Gpu,
  source: Topology,
  toTarget: Affine,
  reach: Vec3,
  options: Cancellable,
): Promise<Topology> {
  using topology = source.share();
  if (!topology.bounds) return topology.share();
  const inset = vec3((axis) => SLIVER * Math.min(1, 2 * reach[axis]));
  const [low, high] = [-1, 1].map((side) => vec3((axis) => 0.5 + side * (reach[axis] - inset[axis])));
  const [toFirst, toLast] = [low, high].map((offset) => affineMap(toTarget, topology.bounds?.min ?? ZERO, offset));
  const { min, max } = worldBox(toTarget, topology.bounds);
  const bounds = {
    min: vec3((axis) => Math.floor(min[axis] + low[axis]) - 1),
    max: vec3((axis) => Math.floor(max[axis] + high[axis]) + 1),
  };
  const steps = product(vec3((axis) => 2 * reach[axis] + 1));
  const mark = ({ resources, constants }: MarkPass) =>
    eachVoxel(gpu, topology, shader, { ...resources, toFirst, toLast }, constants, steps);
  return await buildTopology(gpu, { bounds, items: topology.voxelCount * steps, mark }, options);
}

/**
 * The voxels of another lattice that a voxel overlaps, or where the two are turned against each other, that the box
 * around it does.
 * @param margin Grows each voxel first: by so many voxels of its own lattice, and of the other.
 */
export async function coverOf(
  gpu: Gpu,
  source: Topology,
  toTarget: Affine,
  options: Cancellable,
  margin = { own: 0, other: 0 },
): Promise<Topology> {
  const longest = (column: Axis) => Math.max(...AXES.map((row) => Math.abs(toTarget.matrix[3 * row + column])));
  const factor = vec3((axis) => Math.ceil(longest(axis) / MAX_WIDTH));
  using fine = product(factor) > 1 ? await refineTopology(gpu, source, factor, options) : source.share();
  const fromFine = composed(toTarget, inverted(widening(factor)));
  const reach = vec3((axis) => spreadOf(fromFine)[axis] / 2 + spreadOf(toTarget)[axis] * margin.own + margin.other);
  return await reachedBy(gpu, fine, fromFine, reach, options);
}

import '../base/disposable';
import { InputError } from '../base/errors';
import { type Box, moveBox, product, toVec3, unionOfBoxes, type Vec3, vec3, ZERO } from '../base/vec3';
import type { Gpu } from '../gpu/gpu';
import { carryMapped, offsetInto } from '../tree/channels/carry';
import { combineChannels } from '../tree/channels/combine';
import { type ChannelRule, derive, keepValues, spreadValues, subset } from '../tree/channels/follow';
import { division, translation } from '../tree/channels/index-map';
import { Grid } from '../tree/grid';
import { type Lattice, shiftFor, withPlacement } from '../model/lattice';
import { intersectTopologies, type Placed, subtractTopology, uniteTopologies } from '../tree/sets/boolean';
import { clipTopology, pruneTopology } from '../tree/sets/filter';
import { boxStencils, dilateTopology, erodeTopology, type Neighbours, neighbourStencils } from '../tree/sets/morphology';
import { checkedFactor, coarseLattice, coarsenTopology, fineLattice, refineTopology } from '../tree/sets/rescale';
import type { Stencil } from '../tree/sets/stencil';
import type { Cancellable } from '../tree/source';
import type { Topology } from '../tree/topology';

/** Either the box of offsets from `min` to `max`, or `steps` times a voxel's neighbours. */
export type Shape =
  | { readonly min: number | Vec3; readonly max: number | Vec3 }
  | { readonly neighbours: Neighbours; readonly steps?: number };

export interface Scaling extends Cancellable {
  readonly factor: number | Vec3;
}

function stencilsOf(shape: Shape): Stencil[] {
  return 'neighbours' in shape ? neighbourStencils(shape.neighbours, shape.steps) : boxStencils(shape.min, shape.max);
}

function boxAround(shape: Shape): Box {
  const { min, max } = 'neighbours' in shape ? { min: -(shape.steps ?? 1), max: shape.steps ?? 1 } : shape;
  return { min: toVec3(min), max: toVec3(max) };
}

function placedIn(lattice: Lattice, grid: Grid): Placed {
  return { topology: grid.topology, offset: offsetInto(lattice, { grid }) };
}

export async function dilate(gpu: Gpu, grid: Grid, options: Shape & Cancellable): Promise<Grid> {
  const build = (source: Topology) => dilateTopology(gpu, source, stencilsOf(options), options);
  return derive(gpu, grid, { build, rule: spreadValues(boxAround(options)) }, options);
}

/** Keeps the voxels whose whole shape is active. */
export async function erode(gpu: Gpu, grid: Grid, options: Shape & Cancellable): Promise<Grid> {
  return subset(gpu, grid, (source) => erodeTopology(gpu, source, stencilsOf(options), options), options);
}

/** Erodes, then dilates: removes what is thinner than the shape. */
export async function open(gpu: Gpu, grid: Grid, options: Shape & Cancellable): Promise<Grid> {
  const build = async (source: Topology) => {
    using eroded = await erodeTopology(gpu, source, stencilsOf(options), options);
    return await dilateTopology(gpu, eroded, stencilsOf(options), options);
  };
  return subset(gpu, grid, build, options);
}

/** Dilates, then erodes: fills gaps narrower than the shape. */
export async function close(gpu: Gpu, grid: Grid, options: Shape & Cancellable): Promise<Grid> {
  const build = async (source: Topology) => {
    using dilated = await dilateTopology(gpu, source, stencilsOf(options), options);
    return await erodeTopology(gpu, dilated, stencilsOf(options), options);
  };
  return derive(gpu, grid, { build, rule: spreadValues(boxAround(options)) }, options);
}

/** Keeps the voxels within `thickness` of the outside, corners included. */
export async function hollow(
  gpu: Gpu,
  grid: Grid,
  options: { readonly thickness?: number } & Cancellable = {},
): Promise<Grid> {
  const build = async (source: Topology) => {
    using core = await erodeTopology(gpu, source, neighbourStencils(26, options.thickness), options);
    return await subtractTopology(gpu, source, { topology: core, offset: ZERO }, options);
  };
  return subset(gpu, grid, build, options);
}

/** A voxel for each corner of the grid's voxels, or only for the corners that have all eight. */
export async function dual(
  gpu: Gpu,
  grid: Grid,
  options: { readonly excludeBorder?: boolean } & Cancellable = {},
): Promise<Grid> {
  const { anchor, voxelSize } = grid.lattice;
  const lattice = withPlacement(grid.lattice, { anchor: vec3((axis) => anchor[axis] - voxelSize[axis] / 2) });
  const corners = { min: 0, max: 1 };
  const apply = options.excludeBorder ? erodeTopology : dilateTopology;
  const rule = options.excludeBorder ? keepValues : spreadValues(boxAround(corners));
  const build = (source: Topology) => apply(gpu, source, stencilsOf(corners), options);
  return derive(gpu, grid, { build, rule, lattice }, options);
}

export async function coarsen(gpu: Gpu, grid: Grid, options: Scaling): Promise<Grid> {
  const factor = checkedFactor(options.factor);
  if (product(factor) === 1) return grid.share();
  const { lattice, phase } = coarseLattice(grid.lattice, factor);
  const build = (source: Topology) => coarsenTopology(gpu, source, factor, phase, options);
  const toTarget = division(grid.topology.bounds, factor, phase);
  const rule: ChannelRule = (_, target, source) => combineChannels(gpu, target, [{ grid: source, toTarget }], options);
  return derive(gpu, grid, { build, rule, lattice }, options);
}

export async function refine(gpu: Gpu, grid: Grid, options: Scaling): Promise<Grid> {
  const factor = checkedFactor(options.factor);
  if (product(factor) === 1) return grid.share();
  const lattice = fineLattice(grid.lattice, factor);
  const build = (source: Topology) => refineTopology(gpu, source, factor, options);
  const rule: ChannelRule = (_, target, source) =>
    carryMapped(gpu, target, source, division(target.topology.bounds, factor));
  return derive(gpu, grid, { build, rule, lattice }, options);
}

/** Keeps the voxels whose centres lie in a box, given in world units or in indices. */
export async function clip(
  gpu: Gpu,
  grid: Grid,
  options: Box & { readonly space?: 'world' | 'index' } & Cancellable,
): Promise<Grid> {
  const { min, max, space = 'world' } = options;
  if (!min.every((low, axis) => low <= max[axis]))
    throw new InputError(`A box cannot run from ${min.join(',')} to ${max.join(',')}.`);
  const { anchor, voxelSize, shift } = grid.lattice;
  const toIndex = (corner: Vec3, inwards: (index: number) => number) =>
    vec3((axis) =>
      space === 'index'
        ? inwards(corner[axis])
        : inwards((corner[axis] - anchor[axis]) / voxelSize[axis]) - shift[axis],
    );
  // A centre typed in decimals, such as 0.3 with voxels of 0.1, counts as inside.
  const box = {
    min: toIndex(min, (index) => Math.ceil(index - 1e-6)),
    max: toIndex(max, (index) => Math.floor(index + 1e-6)),
  };
  return subset(gpu, grid, (source) => clipTopology(gpu, source, box, options), options);
}

/** Keeps the voxels whose entry in `keep`, by rank, is not zero. */
export async function prune(
  gpu: Gpu,
  grid: Grid,
  options: { readonly keep: ArrayLike<number | boolean> } & Cancellable,
): Promise<Grid> {
  return subset(gpu, grid, (source) => pruneTopology(gpu, source, options.keep, options), options);
}

/** The result has the lattice of the first grid. The others may differ from it by whole voxels. */
export async function union(gpu: Gpu, grids: readonly Grid[], options: Cancellable = {}): Promise<Grid> {
  if (grids.length === 0) throw new InputError('A union needs at least one grid.');
  if (grids.length === 1) return grids[0].share();
  const first = grids[0].lattice;
  const bounds = unionOfBoxes(grids.map((grid) => moveBox(grid.topology.bounds, placedIn(first, grid).offset)));
  const lattice = withPlacement(first, { shift: shiftFor(first, bounds) });
  using stack = new DisposableStack();
  const held = grids.map((grid) => stack.use(grid.share()));
  const members = held.map((grid) => placedIn(lattice, grid));
  using topology = await uniteTopologies(gpu, members, options);
  const contributions = held.map((grid, index) => ({ grid, toTarget: translation(members[index].offset) }));
  if (held.every((grid) => grid.channels.length === 0)) return await Grid.place(gpu, { topology, lattice }, options);
  using united = await combineChannels(gpu, { topology, lattice }, contributions, options);
  return await Grid.place(gpu, united, options);
}

/** The voxels of `grid`, with its channels, that `other` has too. */
export async function intersection(gpu: Gpu, grid: Grid, other: Grid, options: Cancellable = {}): Promise<Grid> {
  const placed = placedIn(grid.lattice, other);
  return subset(gpu, grid, (source) => intersectTopologies(gpu, source, placed, options), options);
}

export async function difference(gpu: Gpu, grid: Grid, other: Grid, options: Cancellable = {}): Promise<Grid> {
  const placed = placedIn(grid.lattice, other);
  return subset(gpu, grid, (source) => subtractTopology(gpu, source, placed, options), options);
}

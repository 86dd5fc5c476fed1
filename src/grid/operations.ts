import { InputError } from '../base/errors';
import { type Box, moveBox, unionOfBoxes, type Vec3, vec3, ZERO } from '../base/vec3';
import type { Gpu } from '../gpu/gpu';
import { Grid } from './grid';
import { type Lattice, offsetBetween, shiftFor, withPlacement } from './lattice';
import { intersectTopologies, type Placed, subtractTopology, uniteTopologies } from './ops/boolean';
import { clipTopology, pruneTopology } from './ops/filter';
import { boxStencils, dilateTopology, erodeTopology, type Neighbours, neighbourStencils } from './ops/morphology';
import { checkedFactor, coarseLattice, coarsenTopology, fineLattice, refineTopology } from './ops/rescale';
import type { Stencil } from './ops/stencil';
import type { Cancellable } from './tree/source';
import type { Topology } from './tree/topology';

/** Either the box of offsets from `min` to `max`, or `steps` times a voxel's neighbours. */
export type Shape =
  | { readonly min: number | Vec3; readonly max: number | Vec3 }
  | { readonly neighbours: Neighbours; readonly steps?: number };

function stencilsOf(shape: Shape): Stencil[] {
  return 'neighbours' in shape ? neighbourStencils(shape.neighbours, shape.steps) : boxStencils(shape.min, shape.max);
}

async function finish(gpu: Gpu, built: Promise<Topology>, lattice: Lattice, options: Cancellable): Promise<Grid> {
  using topology = await built;
  return await Grid.place(gpu, { topology, lattice }, options);
}

function placedIn(lattice: Lattice, grid: Grid): Placed {
  const offset = offsetBetween(grid.lattice, lattice);
  if (offset) return { topology: grid.topology, offset };
  const describe = ({ voxelSize, origin }: Lattice) =>
    `voxel size ${voxelSize.join(',')} at origin ${origin.join(',')}`;
  throw new InputError(
    `The voxels of these grids do not line up: ${describe(lattice)}, and ${describe(grid.lattice)}.`,
  );
}

export async function dilate(gpu: Gpu, grid: Grid, options: Shape & Cancellable): Promise<Grid> {
  return finish(gpu, dilateTopology(gpu, grid.topology, stencilsOf(options), options), grid.lattice, options);
}

/** Keeps the voxels whose whole shape is active. */
export async function erode(gpu: Gpu, grid: Grid, options: Shape & Cancellable): Promise<Grid> {
  return finish(gpu, erodeTopology(gpu, grid.topology, stencilsOf(options), options), grid.lattice, options);
}

/** Erodes, then dilates: removes what is thinner than the shape. */
export async function open(gpu: Gpu, grid: Grid, options: Shape & Cancellable): Promise<Grid> {
  using eroded = await erodeTopology(gpu, grid.topology, stencilsOf(options), options);
  return await finish(gpu, dilateTopology(gpu, eroded, stencilsOf(options), options), grid.lattice, options);
}

/** Dilates, then erodes: fills gaps narrower than the shape. */
export async function close(gpu: Gpu, grid: Grid, options: Shape & Cancellable): Promise<Grid> {
  using dilated = await dilateTopology(gpu, grid.topology, stencilsOf(options), options);
  return await finish(gpu, erodeTopology(gpu, dilated, stencilsOf(options), options), grid.lattice, options);
}

/** Keeps the voxels within `thickness` of the outside, corners included. */
export async function hollow(
  gpu: Gpu,
  grid: Grid,
  options: { readonly thickness?: number } & Cancellable = {},
): Promise<Grid> {
  using source = grid.share();
  using core = await erodeTopology(gpu, source.topology, neighbourStencils(26, options.thickness), options);
  return await finish(
    gpu,
    subtractTopology(gpu, source.topology, { topology: core, offset: ZERO }, options),
    grid.lattice,
    options,
  );
}

/** A voxel for each corner of the grid's voxels, or only for the corners that have all eight. */
export async function dual(
  gpu: Gpu,
  grid: Grid,
  options: { readonly excludeBorder?: boolean } & Cancellable = {},
): Promise<Grid> {
  const { anchor, voxelSize } = grid.lattice;
  const lattice = withPlacement(grid.lattice, { anchor: vec3((axis) => anchor[axis] - voxelSize[axis] / 2) });
  const apply = options.excludeBorder ? erodeTopology : dilateTopology;
  return finish(gpu, apply(gpu, grid.topology, boxStencils(0, 1), options), lattice, options);
}

export async function coarsen(
  gpu: Gpu,
  grid: Grid,
  options: { readonly factor: number | Vec3 } & Cancellable,
): Promise<Grid> {
  const factor = checkedFactor(options.factor);
  const { lattice, phase } = coarseLattice(grid.lattice, factor);
  return finish(gpu, coarsenTopology(gpu, grid.topology, factor, phase, options), lattice, options);
}

export async function refine(
  gpu: Gpu,
  grid: Grid,
  options: { readonly factor: number | Vec3 } & Cancellable,
): Promise<Grid> {
  const factor = checkedFactor(options.factor);
  const lattice = fineLattice(grid.lattice, factor);
  return finish(gpu, refineTopology(gpu, grid.topology, factor, options), lattice, options);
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
  return finish(gpu, clipTopology(gpu, grid.topology, box, options), grid.lattice, options);
}

/** Keeps the voxels whose entry in `keep`, by rank, is not zero. */
export async function prune(
  gpu: Gpu,
  grid: Grid,
  options: { readonly keep: ArrayLike<number | boolean> } & Cancellable,
): Promise<Grid> {
  return finish(gpu, pruneTopology(gpu, grid.topology, options.keep, options), grid.lattice, options);
}

/** The result has the lattice of the first grid. The others may differ from it by whole voxels. */
export async function union(gpu: Gpu, grids: readonly Grid[], options: Cancellable = {}): Promise<Grid> {
  if (grids.length === 0) throw new InputError('A union needs at least one grid.');
  const first = grids[0].lattice;
  const bounds = unionOfBoxes(grids.map((grid) => moveBox(grid.topology.bounds, placedIn(first, grid).offset)));
  const lattice = withPlacement(first, { shift: shiftFor(first, bounds) });
  return finish(
    gpu,
    uniteTopologies(
      gpu,
      grids.map((grid) => placedIn(lattice, grid)),
      options,
    ),
    lattice,
    options,
  );
}

export async function intersection(gpu: Gpu, grid: Grid, other: Grid, options: Cancellable = {}): Promise<Grid> {
  return finish(
    gpu,
    intersectTopologies(gpu, grid.topology, placedIn(grid.lattice, other), options),
    grid.lattice,
    options,
  );
}

export async function difference(gpu: Gpu, grid: Grid, other: Grid, options: Cancellable = {}): Promise<Grid> {
  return finish(
    gpu,
    subtractTopology(gpu, grid.topology, placedIn(grid.lattice, other), options),
    grid.lattice,
    options,
  );
}

import gather from '../../../shaders/tree/sets/gather.wgsl';
import reach from '../../../shaders/tree/sets/reach.wgsl';
import { AXES, type Box, product, unionOfBoxes, vec3 } from '../../base/vec3';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import { buildTopology } from '../build';
import { leafListSource } from '../leaf-list';
import type { Cancellable } from '../source';
import { LEAF_BYTES, type Topology, type Tree } from '../topology';

/** Up to three boxes of offsets, none further than `STENCIL_REACH` on any axis. */
export type Stencil = readonly Box[];

export const STENCIL_REACH = 8;
const GATHER_LANES = 64;
const LEAVES_PER_LOWER = 16 ** 3;
/** Submissions allow for a run of lower nodes that have this many times the mean number of leaves. */
const CROWDING = 8;
/** Four variants of the kernel serve every stencil. */
const HALOS = [1, 2, 4, STENCIL_REACH];

function reflect({ min, max }: Box): Box {
  return { min: vec3((axis) => -max[axis]), max: vec3((axis) => -min[axis]) };
}

function uniformOf(stencil: Stencil, leafCount: number) {
  return {
    boxMin: stencil.map(({ min }) => min),
    boxMax: stencil.map(({ max }) => max),
    boxCount: stencil.length,
    leafCount,
  };
}

/** Of gathering one leaf, which shifts its neighbours once for each offset along each axis. */
function stepsOf(stencil: Stencil): number {
  const widths = stencil.flatMap(({ min, max }) => AXES.map((axis) => max[axis] - min[axis] + 1));
  return widths.reduce((steps, width) => steps + 2 * width, 0);
}

/** Writes the slabs of `result`, whose leaves lie where those of `shape` do. */
function gatherLeaves(
  gpu: Gpu,
  source: Tree,
  stencil: Stencil,
  shape: Tree,
  result: OwnedBuffer,
  erodes: boolean,
): void {
  const { lowerCount, leafCount } = shape;
  const reachX = Math.max(...stencil.flatMap(({ min, max }) => [-min[0], max[0]]));
  const halo = HALOS.find((width) => width >= reachX) ?? STENCIL_REACH;
  const groupsPerLower = Math.max(1, Math.ceil(source.leafCount / Math.max(source.lowerCount, 1) / GATHER_LANES));
  const resources = {
    ...source.bind('source'),
    sourceParts: source.leaves,
    resultParts: result,
    resultLowers: shape.lowers,
    stencil: uniformOf(stencil, leafCount),
    params: { lowerCount, groupsPerLower },
  };
  const rounds = Math.min(Math.ceil(LEAVES_PER_LOWER / GATHER_LANES / groupsPerLower), CROWDING);
  const steps = stepsOf(stencil);
  const work = { count: lowerCount * groupsPerLower, steps: GATHER_LANES * rounds * steps, total: leafCount * steps };
  gpu.run(gather, 'gatherLeaves', work, resources, { ERODES: Number(erodes), HALO: halo });
}

/** Voxels that have their leaves to themselves reach into many new ones. A surface adds a layer or two. */
function expectedLeaves({ leafCount, voxelCount }: Topology, stencil: Stencil): number {
  const widths = stencil.map(({ min, max }) => vec3((axis) => 1 + (max[axis] - min[axis]) / 8));
  const growth = Math.max(...widths.map(voxelCount < 4 * leafCount ? product : (width) => Math.max(...width)));
  return leafCount * growth * 1.5 + 64;
}

/** The Minkowski sum with the stencil. */
export async function dilateBy(
  gpu: Gpu,
  topology: Topology,
  stencil: Stencil,
  options: Cancellable,
): Promise<Topology> {
  using source = topology.share();
  const from = source.bounds;
  const moved = ({ min, max }: Box) =>
    from && { min: vec3((axis) => from.min[axis] + min[axis]), max: vec3((axis) => from.max[axis] + max[axis]) };
  const uniform = uniformOf(stencil, source.leafCount);
  const bound = source.bind('source');
  const work = { count: source.leafCount, steps: 8 };
  return await buildTopology(
    gpu,
    {
      bounds: unionOfBoxes(stencil.map(moved)),
      items: source.leafCount,
      expectedLeaves: expectedLeaves(source, stencil),
      mark: ({ resources, constants }) =>
        gpu.forEach(reach, 'markReached', work, { ...resources, ...bound, stencil: uniform }, constants),
      fill: (tree) => gatherLeaves(gpu, source, stencil, tree, tree.leaves, false),
    },
    options,
  );
}

/** The voxels whose whole stencil is active. The stencil must hold the zero offset. */
export async function erodeBy(gpu: Gpu, source: Topology, stencil: Stencil, options: Cancellable): Promise<Topology> {
  const { leafCount, bounds } = source;
  using result = gpu.allocate(leafCount * LEAF_BYTES);
  gatherLeaves(gpu, source, stencil.map(reflect), source, result, true);
  return await buildTopology(gpu, leafListSource(gpu, [{ leaves: result, leafCount, bounds }]), options);
}

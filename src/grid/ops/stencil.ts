import gather from '../../../shaders/ops/gather.wgsl';
import reach from '../../../shaders/ops/reach.wgsl';
import { type Box, unionOfBoxes, vec3 } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { buildTopology } from '../tree/build';
import { leafListSource } from '../tree/leaf-list';
import type { Cancellable } from '../tree/source';
import { inNodes, positionsIn } from '../tree/tiles';
import { LEAF_BYTES, type Topology } from '../tree/topology';

/** Up to three boxes of offsets, none further than `STENCIL_REACH` on any axis. */
export type Stencil = readonly Box[];

export const STENCIL_REACH = 8;

function reflect({ min, max }: Box): Box {
  return { min: vec3((axis) => -max[axis]), max: vec3((axis) => -min[axis]) };
}

function uniformOf(stencil: Stencil, leafCount: number) {
  const reaching = stencil.flatMap((box) => {
    const { min, max } = reflect(box);
    return positionsIn(inNodes({ min, max: vec3((axis) => max[axis] + 7) }, 3));
  });
  return {
    boxMin: stencil.map(({ min }) => min),
    boxMax: stencil.map(({ max }) => max),
    boxCount: stencil.length,
    leafCount,
    neighbours: reaching.reduce((bits, [x, y, z]) => bits | (1 << (x * 9 + y * 3 + z + 13)), 0),
  };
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
  return await buildTopology(
    gpu,
    {
      bounds: unionOfBoxes(stencil.map(moved)),
      items: source.leafCount,
      mark: ({ resources, constants }) =>
        gpu.forEach(reach, 'markReached', source.leafCount, { ...resources, ...bound, stencil: uniform }, constants),
      fill: ({ leaves: result, leafCount }) =>
        gpu.forEach(
          gather,
          'gatherSlabs',
          leafCount * 8,
          { ...bound, result, stencil: { ...uniform, leafCount } },
          { ERODES: 0 },
        ),
    },
    options,
  );
}

/** The voxels whose whole stencil is active. The stencil must hold the zero offset. */
export async function erodeBy(gpu: Gpu, source: Topology, stencil: Stencil, options: Cancellable): Promise<Topology> {
  const { leafCount, bounds } = source;
  using result = gpu.allocate(leafCount * LEAF_BYTES);
  const resources = { ...source.bind('source'), result, stencil: uniformOf(stencil.map(reflect), leafCount) };
  gpu.forEach(gather, 'gatherSlabs', leafCount * 8, resources, { ERODES: 1 });
  return await buildTopology(gpu, leafListSource(gpu, [{ leaves: result, leafCount, bounds }]), options);
}

import overlap from '../../../shaders/tree/sets/overlap.wgsl';
import '../../base/disposable';
import { intersectionOfBoxes, moveBox, vec3, type Vec3 } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { buildTopology } from '../build';
import { type LeafList, leafListSource } from '../leaf-list';
import type { Cancellable } from '../source';
import { Topology } from '../topology';
import { filterTopology } from './filter';
import { dilateBy } from './stencil';

/** A topology, and what to add to its indices. */
export interface Placed {
  readonly topology: Topology;
  readonly offset: Vec3;
}

/** The same voxels, with an offset of whole leaves. The stack owns the result. */
async function leafAligned(
  gpu: Gpu,
  { topology, offset }: Placed,
  stack: DisposableStack,
  options: Cancellable,
): Promise<Placed> {
  const whole = vec3((axis) => Math.floor(offset[axis] / 8) * 8);
  const rest = vec3((axis) => offset[axis] - whole[axis]);
  const moved = rest.some(Boolean)
    ? await dilateBy(gpu, topology, [{ min: rest, max: rest }], options)
    : topology.share();
  return { topology: stack.use(moved), offset: whole };
}

/** The union. With one member, that member moved by its offset. */
export async function uniteTopologies(gpu: Gpu, members: readonly Placed[], options: Cancellable): Promise<Topology> {
  using stack = new DisposableStack();
  const lists: LeafList[] = [];
  for (const member of members.map(({ topology, offset }) => ({ topology: stack.use(topology.share()), offset }))) {
    const { topology, offset } = await leafAligned(gpu, member, stack, options);
    lists.push({ ...topology, offset });
  }
  return await buildTopology(gpu, leafListSource(gpu, lists), options);
}

function overlapping(subtracts: boolean) {
  return async (gpu: Gpu, topology: Topology, other: Placed, options: Cancellable): Promise<Topology> => {
    if (!intersectionOfBoxes(topology.bounds, moveBox(other.topology.bounds, other.offset))) {
      return subtracts ? topology.share() : Topology.empty(gpu);
    }
    using stack = new DisposableStack();
    const source = stack.use(topology.share());
    const aligned = await leafAligned(gpu, other, stack, options);
    const params = { offset: vec3((axis) => aligned.offset[axis] / 8), subtracts };
    return await filterTopology(
      gpu,
      source,
      { shader: overlap, resources: { ...aligned.topology.bind('other'), params }, steps: 1 },
      options,
    );
  };
}

export const intersectTopologies = overlapping(false);
export const subtractTopology = overlapping(true);

import shader from '../../../../shaders/formats/volume/skeleton.wgsl';
import '../../../base/disposable';
import { mapBox } from '../../../base/vec3';
import type { OwnedBuffer } from '../../../gpu/buffer';
import type { Gpu } from '../../../gpu/gpu';
import { buildTopology } from '../../../tree/build';
import { boundsOf, type Layer } from '../../../tree/layer';
import { type LeafList, leafListSource } from '../../../tree/leaf-list';
import type { Cancellable } from '../../../tree/source';
import { type Topology, Tree } from '../../../tree/topology';
import { LEAF_SPAN, LOWER_SPAN } from '../../nvdb/structs';
import type { BoundSlots } from './slots';

function copyOf(gpu: Gpu, buffer: OwnedBuffer): OwnedBuffer {
  const copy = gpu.allocate(buffer.size);
  gpu.copy({ buffer }, copy);
  return copy;
}

/** Leaves that lie in just the nodes that hold the layer's entries. */
function standIns(gpu: Gpu, layer: Layer, owner: DisposableStack): LeafList {
  const { span, topology } = layer;
  if (span === 1) return topology;
  const { leafCount } = topology;
  const leaves = owner.use(copyOf(gpu, topology.leaves));
  gpu.forEach(shader, 'scaleLeaves', leafCount, { params: { count: leafCount, span }, leaves });
  const [covered, width] = [boundsOf(layer), LEAF_SPAN * span];
  const bounds = covered && { ...covered, min: mapBox(covered, (index) => Math.floor(index / width) * width).min };
  return { leaves, leafCount, bounds };
}

/**
 * A tree of all the nodes that the topology and the layers need. Unlike a topology's, a node of it may be empty. Its
 * leaves hold the topology's voxels with their ranks. Its boxes are right only after `fitBoxes`.
 */
export async function skeletonOf(
  gpu: Gpu,
  topology: Topology,
  layers: readonly Layer[],
  options: Cancellable,
): Promise<Tree> {
  if (layers.length === 0) return new Tree(topology);
  using owned = new DisposableStack();
  async function grown(inner: Topology, span: number): Promise<Topology> {
    const lists = layers.filter((layer) => layer.span === span).map((layer) => standIns(gpu, layer, owned));
    if (lists.length === 0) return inner;
    return owned.use(await buildTopology(gpu, leafListSource(gpu, [inner, ...lists]), options));
  }
  const withLeaves = await grown(topology, 1);
  const withLowers = await grown(withLeaves, LEAF_SPAN);
  const withUppers = await grown(withLowers, LOWER_SPAN);

  const [{ leafCount }, { lowerCount }, { upperOrigins }] = [withLeaves, withLowers, withUppers];
  const root = owned.use(copyOf(gpu, withUppers.root));
  const lowers = owned.use(copyOf(gpu, withLowers.lowers));
  const leaves = withLeaves === topology ? topology.leaves : owned.use(copyOf(gpu, withLeaves.leaves));
  const adoptions = [
    ['adoptVoxels', topology, withLeaves, leafCount],
    ['adoptLeaves', withLeaves, withLowers, lowerCount],
    ['adoptLowers', withLowers, withUppers, upperOrigins.length],
  ] as const;
  for (const [entry, inner, outer, count] of adoptions) {
    const resources = { ...inner.bind('inner'), params: { count, span: 1 }, root, lowers, leaves };
    if (inner !== outer) gpu.forEach(shader, entry, { count, steps: 32 }, resources);
  }
  return new Tree({ root, lowers, leaves, upperOrigins, lowerCount, leafCount });
}

/** Gives each upper and lower node of a skeleton the box of its active voxels and tiles. */
export function fitBoxes(gpu: Gpu, skeleton: Tree, topology: Topology, slots: BoundSlots): void {
  const resources = { ...topology.bind('inner'), ...slots, root: skeleton.root, lowers: skeleton.lowers };
  const levels = [
    ['boxLowers', skeleton.lowerCount, 128],
    ['boxUppers', skeleton.upperCount, 1024],
  ] as const;
  for (const [entry, count, steps] of levels)
    gpu.forEach(shader, entry, { count, steps }, { ...resources, params: { count, span: 1 } });
}

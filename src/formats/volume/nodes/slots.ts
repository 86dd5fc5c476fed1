import { LEAF, LOWER, UPPER } from '../../../../shaders/formats/volume/levels.wgsl';
import marking from '../../../../shaders/formats/volume/mark-slots.wgsl';
import maskWords from '../../../../shaders/formats/volume/mask-words.wgsl';
import { dispose } from '../../../base/disposable';
import type { OwnedBuffer } from '../../../gpu/buffer';
import type { Gpu } from '../../../gpu/gpu';
import { exclusiveScan } from '../../../gpu/scan';
import { eachVoxel } from '../../../tree/channels/each-voxel';
import type { BoundField } from '../../../tree/channels/field';
import type { Layer } from '../../../tree/layer';
import type { Topology, Tree } from '../../../tree/topology';
import { LEAF_SPAN, LEAF_WORDS, LOWER_SLOTS, UPPER_SLOTS } from '../../nvdb/structs';

/** The first word of a plane, and how many it has. */
export type Plane = readonly [start: number, length: number];

/** The resources of shaders/formats/volume/slots.wgsl. */
export type BoundSlots = {
  readonly planes: Record<'firstLower' | 'firstLeaf' | 'firstRow', number> & Record<'listed' | SlotKind, Plane>;
  readonly slots: OwnedBuffer;
};

export type SlotKind = 'tiles' | 'inside' | 'others';
export const SLOT_KINDS: readonly SlotKind[] = ['tiles', 'inside', 'others'];

/** A level set's band, which tells its inside where no layer lists that. */
export interface Band {
  readonly topology: Topology;
  readonly distances: BoundField;
  readonly enclosesNegative: boolean;
}

/** The level of the nodes whose slots are as wide as the layer's entries. */
export function levelOf({ span }: Layer): number {
  return span === 1 ? LEAF : span === LEAF_SPAN ? LOWER : UPPER;
}

/** Where each level begins among the words of all of a tree's masks, and where they end. */
export function maskStarts({ upperCount, lowerCount, leafCount }: Tree) {
  const firstLower = (upperCount * UPPER_SLOTS) / 32;
  const firstLeaf = firstLower + (lowerCount * LOWER_SLOTS) / 32;
  return { firstLower, firstLeaf, end: firstLeaf + leafCount * LEAF_WORDS };
}

/** Records what the slots of a skeleton's nodes hold. The buffer goes to `owner`. */
export function markSlots(
  gpu: Gpu,
  skeleton: Tree,
  layers: Readonly<Record<SlotKind, readonly Layer[]>>,
  { firstRow, band }: { firstRow: number; band?: Band },
  owner: DisposableStack,
): BoundSlots {
  const { firstLower, firstLeaf, end } = maskStarts(skeleton);
  let words = 0;
  const plane = (length: number): Plane => [(words += length) - length, length];
  const reach = (list: readonly Layer[]) => Math.max(0, ...list.map(({ span }) => (span === 1 ? end : firstLeaf)));
  const planes = {
    firstLower,
    firstLeaf,
    firstRow,
    // First, because a scan starts at the beginning of its buffer.
    listed: plane(reach([...layers.tiles, ...layers.others])),
    tiles: plane(reach(layers.tiles)),
    inside: plane(band ? end : reach(layers.inside)),
    others: plane(reach(layers.others)),
  };
  const slots = owner.use(words > 0 ? gpu.zeroed(4 * words) : gpu.allocate(4));
  const bound = { planes, slots };

  for (const kind of SLOT_KINDS) {
    for (const layer of layers[kind]) {
      const { topology } = layer;
      const resources = {
        ...bound,
        ...skeleton.bind('grid'),
        params: { level: levelOf(layer), plane: planes[kind][0] },
      };
      const leaves = { ...topology.bind('visited'), visiting: { leafCount: topology.leafCount } };
      if (layer.span > 1) eachVoxel(gpu, topology, marking, resources);
      else gpu.forEach(marking, 'markLeaves', { count: topology.leafCount, steps: 16 }, { ...resources, ...leaves });
    }
  }
  const [, listed] = planes.listed;
  if (listed > 0) {
    gpu.forEach(maskWords, 'countListed', listed, bound);
    dispose(exclusiveScan(gpu, slots, listed));
  }
  if (band) {
    const trees = { ...band.topology.bind('grid'), ...skeleton.bind('whole') };
    const flooding = { enclosesNegative: band.enclosesNegative };
    gpu.forEach(
      maskWords,
      'floodInside',
      { count: end, steps: 32 },
      { ...bound, ...trees, ...band.distances, flooding },
    );
  }
  return bound;
}

/** The child masks of all nodes, in the order of a plane. A leaf's children are its active voxels. */
export function childMasks(gpu: Gpu, skeleton: Tree, { planes }: BoundSlots): OwnedBuffer {
  const words = maskStarts(skeleton).end;
  using masks = gpu.allocate(4 * words);
  gpu.forEach(maskWords, 'copyChildren', words, { ...skeleton.bind('whole'), planes, masks, copying: { words } });
  return masks.share();
}

import { ONE } from '../../../shaders/ops/level-set/distance.wgsl';
import shader, { THREADS_PER_LEAF } from '../../../shaders/ops/level-set/emit.wgsl';
import '../../base/disposable';
import type { Resources, Shader } from '../../gpu/shader';
import type { NarrowBand } from '../../model/band';
import { buildTopology } from '../../tree/build';
import { allocateByRank } from '../../tree/channels/channel';
import type { Grid } from '../../tree/grid';
import { leafListSource } from '../../tree/leaf-list';
import type { Cancellable } from '../../tree/source';
import { LEAF_BYTES } from '../../tree/topology';
import { distancesOf, fixed, levelSetOf, type Setting } from './band';
import type { Bricks } from './bricks';

/** A level set whose leaves outside the bricks pass into the result, bit for bit. */
export interface Untouched {
  readonly grid: Grid;
  /** A shader that includes shaders/ops/level-set/keep.wgsl, which says which of them do, and its own resources. */
  readonly shader: Shader;
  readonly resources?: Resources;
  readonly steps?: number;
  readonly swaps?: boolean;
}

export interface Emission extends Cancellable {
  /** The bricks hold the result with its inside and outside exchanged. */
  readonly swaps?: boolean;
  readonly untouched?: readonly Untouched[];
}

/** The level set that the bricks hold, with no other channel. */
export async function emit(bricks: Bricks, setting: Setting, band: NarrowBand, options: Emission): Promise<Grid> {
  const { gpu, tree, words, count, bounds } = bricks;
  const { swaps = false, untouched = [], signal } = options;
  using stack = new DisposableStack();
  const params = { leafCount: count, width: fixed(band.width), scale: band.voxelSize / ONE, swaps };
  gpu.forEach(shader, 'findBand', { count: count * 8, steps: 4 }, { params, words, leaves: tree.leaves });
  const lists = untouched.map((part) => {
    const { leaves, leafCount, bounds } = part.grid.topology;
    const kept = stack.use(gpu.allocate(leafCount * LEAF_BYTES));
    gpu.copy({ buffer: leaves, size: kept.size }, kept);
    const resources = { ...part.resources, ...tree.bind('brick'), kept, keeping: { leafCount } };
    gpu.forEach(part.shader, 'keepLeaves', { count: leafCount, steps: part.steps ?? 4 }, resources);
    return { part, leaves: kept, leafCount, bounds };
  });
  const source = leafListSource(gpu, [{ leaves: tree.leaves, leafCount: count, bounds }, ...lists]);
  using topology = await buildTopology(gpu, source, { signal });

  using values = allocateByRank(gpu, topology.voxelCount);
  const bound = { ...topology.bind('band'), values };
  const work = (leafCount: number) => ({ count: leafCount * THREADS_PER_LEAF, steps: 2 });
  gpu.forEach(shader, 'writeBricks', work(count), { ...bound, params, words, leaves: tree.leaves });
  for (const { part, leaves, leafCount } of lists) {
    const kept = { leaves, keptValues: distancesOf(part.grid).values };
    const own = { ...params, leafCount, swaps: part.swaps ?? false };
    gpu.forEach(shader, 'writeKept', work(leafCount), { ...bound, ...kept, params: own });
  }
  return levelSetOf(setting, band, topology, values);
}

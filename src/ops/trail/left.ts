import shader from '../../../shaders/ops/trail/recolor.wgsl';
import '../../base/disposable';
import type { Gpu } from '../../gpu/gpu';
import { NO_COLOR } from '../../model/channel';
import { ATTRIBUTE_WORDS, type PointInfo } from '../../model/points';
import type { Cancellable } from '../../tree/source';
import { type PointChunk, PointCloud } from '../points/cloud';
import type { GridPoints } from '../points/grid-points';
import { withoutRecords } from '../points/without';
import type { Place, PointAction } from './actions';
import { type Fate, follow } from './follow';

const BYTE_TO_WORD = 257;

/** The stack owns the new attributes. Among points of which none has a colour, the unpainted are grey, as their voxels are. */
function paintedChunk(gpu: Gpu, { chunk, paint }: Fate, anyHasColor: boolean, stack: DisposableStack): PointChunk {
  if (!paint) return chunk;
  const { records: count, info, colorScale } = chunk;
  const size = count * ATTRIBUTE_WORDS * 4;
  const attributes = stack.use(gpu.zeroed(size));
  if (chunk.attributes) gpu.copy({ buffer: chunk.attributes, size }, attributes);
  const scale = Math.floor(BYTE_TO_WORD / colorScale);
  const leavesGaps = anyHasColor && !info.hasColor;
  const params = { count, stride: ATTRIBUTE_WORDS, scale, unpainted: info.hasColor ? 0 : NO_COLOR, leavesGaps };
  gpu.forEach(shader, 'recolorPoints', count, { params, paint, attributes });
  return { ...chunk, attributes, hasGaps: chunk.hasGaps || leavesGaps, info: { ...info, hasColor: true } };
}

/** The points that the actions leave, as they leave them, in the space of the last lattice. Records keep their numbers. */
export async function cloudLeft(
  gpu: Gpu,
  cloud: PointCloud,
  actions: readonly PointAction[],
  last: Place,
  options: Cancellable & { readonly sources?: readonly PointInfo[] },
): Promise<PointCloud> {
  using stack = new DisposableStack();
  const anyHasColor = (options.sources ?? cloud.sources).some(({ hasColor }) => hasColor);
  const { fates } = stack.use(await follow(gpu, cloud, actions, last, options));
  const chunks = fates.map((fate) => paintedChunk(gpu, fate, anyHasColor, stack));
  const all = stack.use(new PointCloud({ ...cloud, chunks, withHidden: undefined }, cloud.firstRecord));
  const removed = new Map(all.chunks.map(({ firstRecord }, at) => [firstRecord, fates[at].removed]));
  return await withoutRecords(gpu, all, async ({ firstRecord }) => removed.get(firstRecord)?.share(), options);
}

/** Likewise, also for points that are read shard by shard. `owned` takes the cloud of any others. */
export async function pointsLeft(
  gpu: Gpu,
  points: GridPoints,
  actions: readonly PointAction[],
  last: Place,
  { owned, signal }: Cancellable & { readonly owned: DisposableStack },
): Promise<GridPoints> {
  const sources = points.sources.map(({ info }) => info);
  const left = (cloud: PointCloud) => cloudLeft(gpu, cloud, actions, last, { signal, sources });
  if (points.cloud) {
    const cloud = owned.use(await left(points.cloud));
    // Points that move may be cut into other chunks than those that the columns were loaded for.
    const columns = cloud.chunks.length === points.cloud.chunks.length ? points.columns : undefined;
    return { ...points, cloud, binned: cloud, columns };
  }
  async function filter(shard: PointCloud): Promise<PointCloud> {
    using filtered = await points.sharding.filter?.(shard);
    return await left(filtered ?? shard);
  }
  return { ...points, sharding: { ...points.sharding, filter } };
}

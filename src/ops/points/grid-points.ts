import type { Gpu } from '../../gpu/gpu';
import type { PointSource, ReadOptions } from '../../model/points';
import type { PointCloud } from './cloud';
import { type ShardOptions, shardsOf } from './shards';
import type { ColumnCache } from './values';

/** Points that are on the GPU, or ready to be read again. */
export interface PointSet {
  readonly sources: readonly PointSource[];
  /** The points that pass the filters, unless they are too many for the GPU. */
  readonly cloud?: PointCloud;
  /** The same, in whatever order builds fastest. */
  readonly binned?: PointCloud;
  /** The attributes of `cloud` that have been loaded. */
  readonly columns?: ColumnCache;
  /** How to read the same points shard by shard. Its filter is the steps that act on points. */
  readonly sharding: Pick<ShardOptions, 'filter' | 'shardRecords'>;
}

/** The points that a grid is built from. */
export interface GridPoints extends PointSet {
  /** `binned` is only a sample of points that are too many for the GPU. */
  readonly isSample?: boolean;
  /** All the points, or a sample of them and how many each stands for. The cloud is the caller's to dispose. */
  overview(): Promise<{ readonly cloud: PointCloud; readonly stride: number }>;
}

export function pointsOfCloud(cloud: PointCloud): PointSet {
  return { sources: cloud.origins, cloud, sharding: {} };
}

/** The cloud, or one shard after another with their colours, intensities and classes. */
export function cloudsOf(gpu: Gpu, points: PointSet, options: ReadOptions): AsyncIterable<PointCloud> | PointCloud[] {
  const { cloud, sources, sharding } = points;
  const { signal, onProgress } = options;
  return cloud ? [cloud] : shardsOf(gpu, sources, { signal, onProgress, ...sharding, attributes: true });
}

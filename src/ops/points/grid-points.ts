import type { PointSource } from '../../model/points';
import { PointCloud } from './cloud';
import type { ShardOptions } from './shards';

/** The points that a grid is built from, on the GPU or ready to be read again. */
export interface GridPoints {
  readonly sources: readonly PointSource[];
  /** The points that pass the filters, unless they are too many for the GPU. */
  readonly cloud?: PointCloud;
  /** The same, in whatever order builds fastest. */
  readonly binned?: PointCloud;
  /** How to read the same points shard by shard. Its filter is the steps that act on points. */
  readonly sharding: Pick<ShardOptions, 'filter' | 'shardRecords'>;
  /** All the points, or a sample of them and how many each stands for. The cloud is the caller's to dispose. */
  overview(): Promise<{ readonly cloud: PointCloud; readonly stride: number }>;
}

import nodes from '../../../shaders/point-grid/nodes.wgsl';
import type { Gpu } from '../../gpu/gpu';
import type { Grid } from '../grid';
import type { PointCloud } from '../points/cloud';
import { GridImage } from '../serialise/image';
import type { Cancellable } from '../tree/source';
import { countBuckets } from './buckets';
import { checkEncoding, losslessEncoding, POINT_BLOCKS, type PointGridEncoding } from './encodings';
import { PointEntries } from './entries';
import { leafOverflowError } from './overflow';

export interface PointGridOptions extends Cancellable {
  readonly name: string;
  /** The default loses nothing of the source. */
  readonly encoding?: PointGridEncoding;
  /** The most points in one GPU buffer. Results do not depend on it. */
  readonly pagePoints?: number;
}

/**
 * A NanoVDB point grid of the points whose voxel is in `grid`, in input order within each voxel. The image needs
 * neither the grid nor the cloud afterwards.
 */
export async function pointGridImage(
  gpu: Gpu,
  source: Grid,
  points: PointCloud,
  options: PointGridOptions,
): Promise<GridImage> {
  const { name, encoding = losslessEncoding(points), pagePoints, signal } = options;
  const { lattice } = source;
  checkEncoding(encoding, points, lattice);
  signal?.throwIfAborted();
  using grid = source.share();
  using cloud = points.share();
  using buckets = await countBuckets(gpu, grid, cloud);
  signal?.throwIfAborted();
  if (buckets.overflow > 0) {
    // The search for a better size needs the memory.
    buckets[Symbol.dispose]();
    throw await leafOverflowError(gpu, cloud, lattice, buckets.overflow, options);
  }

  const entries = new PointEntries(gpu, { cloud, lattice, buckets, encoding, pagePoints });
  const starts = buckets.starts.share();
  return new GridImage(gpu, grid, {
    name,
    type: 'Point',
    gridClass: encoding === 'id' ? 'PointIndex' : 'PointData',
    points: buckets.points,
    nodes: { shader: nodes, resources: { buckets: buckets.uniform, starts } },
    blind: [{ ...POINT_BLOCKS[encoding], valueCount: buckets.points, write: (span) => entries.write(span) }],
    owns: [entries, starts],
  });
}

import nodes from '../../../../shaders/formats/nvdb/point-grid/nodes.wgsl';
import { dispose } from '../../../base/disposable';
import type { Gpu } from '../../../gpu/gpu';
import type { PointCloud } from '../../../ops/points/cloud';
import type { Grid } from '../../../tree/grid';
import type { Cancellable } from '../../../tree/source';
import { transformIn } from '../../volume/frame';
import { type BlindPayload, GridImage, treeOf } from '../image/image';
import { Buckets, type BucketTally } from './buckets';
import { checkEncoding, losslessEncoding, POINT_BLOCKS, type PointGridEncoding } from './encodings';
import { PointEntries } from './entries';
import { leafOverflowError } from './overflow';
import { RegroupedCloud } from './regrouped';

/** With fewer points or voxels, the places being written stay in the GPU's cache in any order. */
const CACHED_ITEMS = 2 ** 21;

export interface PointGridOptions extends Cancellable {
  readonly name: string;
  /** The default loses nothing of the source. */
  readonly encoding?: PointGridEncoding;
  /** Attributes, in the order that the points get. */
  readonly arrays?: readonly BlindPayload[];
  /** The most points in one GPU buffer. Results do not depend on it. */
  readonly pagePoints?: number;
  /** Above this many voxels, chunks of as many points are regrouped. Results do not depend on it. */
  readonly cachedItems?: number;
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
  const { name, encoding = losslessEncoding(points), pagePoints, cachedItems = CACHED_ITEMS, signal } = options;
  const { lattice } = source;
  checkEncoding(encoding, points, lattice);
  signal?.throwIfAborted();
  using grid = source.share();
  using cloud = points.share();
  using regrouped = new RegroupedCloud(cloud);
  if (grid.voxelCount > cachedItems) await regrouped.regroup(gpu, cachedItems);
  using buckets = new Buckets(gpu, grid, regrouped);
  const entries = new PointEntries(gpu, { points: regrouped, lattice, buckets, encoding, pagePoints });
  let tally: BucketTally;
  try {
    // The GPU scatters the points while the host waits for their counts and lays out the grid.
    [tally] = await Promise.all([buckets.tally(), entries.scatter()]);
    signal?.throwIfAborted();
    if (tally.overflow > 0) {
      // The search for a better size needs the memory.
      [regrouped, buckets, entries].forEach(dispose);
      throw await leafOverflowError(gpu, cloud, lattice, tally.overflow, options);
    }
    entries.finish(tally);
  } catch (error) {
    dispose(entries);
    throw error;
  }

  const starts = buckets.starts.share();
  return new GridImage(gpu, treeOf(grid), {
    name,
    transform: transformIn(grid),
    type: 'Point',
    gridClass: encoding === 'id' ? 'PointIndex' : 'PointData',
    points: tally.points,
    nodes: { shader: nodes, resources: { buckets: buckets.uniform, starts } },
    blind: [
      { ...POINT_BLOCKS[encoding], valueCount: tally.points, write: (span) => entries.write(span) },
      ...(options.arrays ?? []),
    ],
    owns: [entries, starts],
  });
}

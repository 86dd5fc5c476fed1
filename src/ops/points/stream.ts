import { dispose } from '../../base/disposable';
import { type Box, unionOfBoxes } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import type { Lattice } from '../../model/lattice';
import type { PointSource } from '../../model/points';
import { Grid } from '../../tree/grid';
import { Topology } from '../../tree/topology';
import { union } from '../union/union';
import type { PointCloud } from './cloud';
import { nearestVoxels } from './nearest';
import { type ShardOptions, shardsOf } from './shards';
import { voxelize } from './voxelize';

export { shardsOf };

/** What a whole pass over the sources found. */
export interface StreamTotals {
  readonly points: number;
  readonly skipped: number;
  /** Withheld points and invisible splats, which are not among the skipped. */
  readonly hidden?: number;
  readonly bounds: Box | null;
}

export interface StreamOptions extends Omit<ShardOptions, 'attributes'> {
  /** The eight voxels around each point, in place of the one that holds it. */
  readonly nearest?: boolean;
}

/** Disposing it disposes the grid. */
export interface StreamedGrid extends StreamTotals, Disposable {
  readonly grid: Grid;
}

/** The grid that `voxelize` gives for the joined sources, with one shard of points in memory at a time. */
export async function voxelizeStream(
  gpu: Gpu,
  sources: readonly PointSource[],
  lattice: Lattice,
  options: StreamOptions = {},
): Promise<StreamedGrid> {
  const build = options.nearest ? nearestVoxels : voxelize;
  const totals = { points: 0, skipped: 0, hidden: 0, bounds: null as Box | null };
  const { filter: wanted } = options;
  // Points that the filter takes out are not faults in the source.
  const filter =
    wanted &&
    ((shard: PointCloud) => {
      totals.skipped += shard.skipped - shard.hiddenCount;
      return wanted(shard);
    });
  const parts: Grid[] = [];
  const joinLast = async (count: number) => {
    const joined = await union(gpu, parts.slice(-count), options);
    parts.splice(-count, count, joined).forEach(dispose);
  };
  const leaves = (fromEnd: number) => parts[parts.length - fromEnd].topology.leafCount;
  try {
    for await (const shard of shardsOf(gpu, sources, { ...options, filter })) {
      totals.points += shard.pointCount;
      totals.hidden += shard.hiddenCount;
      if (!filter) totals.skipped += shard.skipped - shard.hiddenCount;
      totals.bounds = unionOfBoxes([totals.bounds, shard.bounds]);
      if (shard.bounds) parts.push(await build(gpu, shard, lattice, options));
      // Joining only parts of like size copies each leaf a logarithmic number of times, not once for every shard.
      while (parts.length > 1 && 2 * leaves(1) >= leaves(2)) await joinLast(2);
    }
    if (parts.length > 1) await joinLast(parts.length);
    options.signal?.throwIfAborted();
    using empty = Topology.empty(gpu);
    const grid = new Grid(parts[0] ?? { topology: empty, lattice });
    return { ...totals, grid, [Symbol.dispose]: () => dispose(grid) };
  } finally {
    parts.forEach(dispose);
  }
}

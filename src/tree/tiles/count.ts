import '../../base/disposable';
import type { Gpu } from '../../gpu/gpu';
import type { Grid } from '../grid';
import type { Span } from '../layer';
import type { Topology } from '../topology';
import { atSpan, together } from './work';

export interface NodeCounts {
  /** The active voxels that lie in leaves, and the active tiles that hold the rest. */
  readonly leafVoxels: number;
  readonly tiles: number;
  readonly leaves: number;
  readonly lowers: number;
  readonly uppers: number;
}

/**
 * Of the one tree that a file makes of all a grid's layers, without making it.
 * @param isIndexed The file numbers every active voxel, so it has leaves in place of tiles, and nothing inactive.
 */
export async function countNodes(gpu: Gpu, source: Grid, isIndexed: boolean): Promise<NodeCounts> {
  using owned = new DisposableStack();
  const work = { gpu, owned };
  const grid = owned.use(source.share());
  const layers = isIndexed ? grid.layers : [...grid.layers, ...(grid.inside ?? []), ...grid.inactive];
  async function nodesOf(width: Span): Promise<number> {
    const holders: Topology[] = [];
    let filled = 0;
    for (const { span, topology } of layers) {
      if (span < width) holders.push(await atSpan(work, topology, span, width));
      else if (isIndexed) filled += topology.voxelCount * (span / width) ** 3;
    }
    return filled + (await together(work, holders)).voxelCount;
  }
  return {
    leafVoxels: isIndexed ? grid.voxelCount : grid.topology.voxelCount,
    tiles: isIndexed ? 0 : grid.tiles.reduce((total, { topology }) => total + topology.voxelCount, 0),
    leaves: await nodesOf(8),
    lowers: await nodesOf(128),
    uppers: await nodesOf(4096),
  };
}

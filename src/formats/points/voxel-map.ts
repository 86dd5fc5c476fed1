import '../../base/disposable';
import type { Gpu } from '../../gpu/gpu';
import type { ReadOptions } from '../../model/points';
import { survivorsOf } from '../../ops/trail/survivors';
import { locateSurvivors } from '../../ops/trail/thin';
import type { ExportedGrid } from '../exported';
import { trailsTo } from './trails';

const PIECE_RECORDS = 2 ** 24;

/**
 * For each record of the grid's own sources, in their order and in pieces: the row of its voxel, or -1 if it was skipped
 * or removed, or has none. The grid has no tiles.
 */
export async function* pointVoxelMap(
  gpu: Gpu,
  item: Pick<ExportedGrid, 'grid' | 'cloud' | 'points' | 'trails' | 'edits'>,
  options: ReadOptions = {},
): AsyncGenerator<Int32Array> {
  using owned = new DisposableStack();
  const grid = owned.use(item.grid.share());
  const [own] = (item.cloud ?? item.points) ? trailsTo(gpu, item, owned) : [];
  const last = { lattice: grid.lattice, placement: grid.placement, withHidden: false };
  for (const survivors of own ? survivorsOf(gpu, own, last, owned) : []) {
    for await (const fate of survivors.fates(options)) {
      const { records } = fate.chunk;
      using located = locateSurvivors(gpu, fate, grid);
      for (let first = 0; first < records; first += PIECE_RECORDS) {
        options.signal?.throwIfAborted();
        const count = Math.min(PIECE_RECORDS, records - first);
        const range = located && { buffer: located.ranks, offset: first * 4, size: count * 4 };
        yield range ? new Int32Array(await gpu.read(range)) : new Int32Array(count).fill(-1);
      }
    }
  }
}

import '../../base/disposable';
import { CapacityError } from '../../base/errors';
import { formatCount } from '../../base/format';
import type { Gpu } from '../../gpu/gpu';
import { maxChannelWords } from '../channels/channel';
import { type Grid, partsOf } from '../grid';
import type { Cancellable } from '../source';
import { LEAF_BYTES } from '../topology';
import { opened } from './layers';

/** The same field with its active tiles as voxels in leaves, for code that needs a rank for every voxel. */
export async function withoutTiles(gpu: Gpu, grid: Grid, { signal }: Cancellable = {}): Promise<Grid> {
  if (grid.tiles.length === 0) return grid.share();
  const { voxelCount } = grid;
  const widest = Math.max(0, ...grid.channels.map(({ components }) => components));
  const excess = Math.max(
    ((voxelCount / 512) * LEAF_BYTES) / gpu.maxBufferBytes,
    (voxelCount * widest) / maxChannelWords(gpu),
  );
  if (excess > 1) {
    const cause = `This needs each of the grid's ${formatCount(voxelCount)} voxels by itself, not in tiles`;
    throw new CapacityError(`${cause}, which is more than this GPU can hold. Crop or coarsen it first.`, excess);
  }
  using owned = new DisposableStack();
  const held = owned.use(grid.share());
  return held.with(partsOf(await opened({ gpu, owned, signal }, held.layers, ({ topology }) => topology)));
}

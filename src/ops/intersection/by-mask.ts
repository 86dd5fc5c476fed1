import '../../base/disposable';
import { InputError } from '../../base/errors';
import { formatCount } from '../../base/format';
import type { Gpu } from '../../gpu/gpu';
import type { Grid } from '../../tree/grid';
import { afterChange } from '../../tree/channels/schemas';
import { bare, type Layer } from '../../tree/layer';
import { pruneTopology } from '../../tree/sets/filter';
import type { Cancellable } from '../../tree/source';
import { withoutTiles } from '../../tree/tiles/expand';
import { type Chooser, holding, opened, partOf } from '../../tree/tiles/layers';
import { withLayers } from '../../tree/tiles/whole';
import { atSpan, common, kept, without } from '../../tree/tiles/work';

/** The caller keeps the grid alive until this is done. */
export async function pruneByMask(
  gpu: Gpu,
  grid: Grid,
  keep: ArrayLike<number | boolean>,
  { signal }: Cancellable,
): Promise<Grid> {
  if (keep.length !== grid.voxelCount)
    throw new InputError(
      `The mask has ${formatCount(keep.length)} entries for ${formatCount(grid.voxelCount)} voxels.`,
    );
  using owned = new DisposableStack();
  const work = { gpu, owned, signal };
  // A bit for each voxel is less than the mask takes. Values stay in tiles wherever it keeps a tile whole.
  const { topology: all } = await kept(work, withoutTiles(gpu, owned.use(grid.with({ channels: [] })), work));
  const chosen = await kept(work, pruneTopology(gpu, all, keep, work));
  const pruned = async (layers: readonly Layer[]) => {
    using result = await withLayers(work, grid, layers);
    const isSame = result.voxelCount === grid.voxelCount;
    return result.with({ channels: result.channels.map((channel) => (isSame ? channel : afterChange(channel))) });
  };
  if (grid.tiles.length === 0) return await pruned([partOf(work, grid.layers[0], chosen)]);
  const [hasChosen, hasOthers] = [chosen, await without(work, all, chosen)].map((each) =>
    holding(work, [bare(1, each)]),
  );
  const isMixed: Chooser = async (tiles) => common(work, await hasChosen(tiles), await hasOthers(tiles));
  const layers: Layer[] = [];
  for (const layer of await opened(work, grid.layers, isMixed))
    layers.push(partOf(work, layer, await common(work, layer.topology, await atSpan(work, chosen, 1, layer.span))));
  return await pruned(layers);
}

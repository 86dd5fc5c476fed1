import '../../base/disposable';
import { InputError } from '../../base/errors';
import { formatCount } from '../../base/format';
import type { Gpu } from '../../gpu/gpu';
import type { Grid } from '../../tree/grid';
import { bare, type Layer } from '../../tree/layer';
import { intersectTopologies } from '../../tree/sets/boolean';
import { pruneTopology } from '../../tree/sets/filter';
import type { Cancellable } from '../../tree/source';
import { withoutTiles } from '../../tree/tiles/expand';
import { type Chooser, holding, intersectLayers, opened, partOf } from '../../tree/tiles/layers';
import { withLayers } from '../../tree/tiles/whole';
import { atSpan, common, kept, without } from '../../tree/tiles/work';
import { defineStep } from '../definition';
import { orLevelSet } from '../level-set/dispatch';
import { masking, OTHER } from '../operand';

/** The voxels of `grid`, with its channels, that `other` has too. */
export const intersection = orLevelSet((all) => all.intersection, masking(intersectTopologies, intersectLayers));

/** Keeps the voxels whose entry in `keep`, by rank, is not zero. */
export async function prune(
  gpu: Gpu,
  grid: Grid,
  options: { readonly keep: ArrayLike<number | boolean> } & Cancellable,
): Promise<Grid> {
  const { keep, signal } = options;
  if (keep.length !== grid.voxelCount)
    throw new InputError(
      `The mask has ${formatCount(keep.length)} entries for ${formatCount(grid.voxelCount)} voxels.`,
    );
  using owned = new DisposableStack();
  const work = { gpu, owned, signal };
  const source = owned.use(grid.share());
  // A bit for each voxel is less than the mask takes. Values stay in tiles wherever it keeps a tile whole.
  const { topology: all } = await kept(work, withoutTiles(gpu, owned.use(source.with({ channels: [] })), work));
  const chosen = await kept(work, pruneTopology(gpu, all, keep, work));
  if (source.tiles.length === 0) return await withLayers(work, source, [partOf(work, source.layers[0], chosen)]);
  const [hasChosen, hasOthers] = [chosen, await without(work, all, chosen)].map((each) =>
    holding(work, [bare(1, each)]),
  );
  const isMixed: Chooser = async (tiles) => common(work, await hasChosen(tiles), await hasOthers(tiles));
  const layers: Layer[] = [];
  for (const layer of await opened(work, source.layers, isMixed))
    layers.push(partOf(work, layer, await common(work, layer.topology, await atSpan(work, chosen, 1, layer.span))));
  return await withLayers(work, source, layers);
}

export const intersectionStep = defineStep({
  label: 'Intersection',
  help: 'Keep the voxels that another grid has too, as with a mask',
  group: 'combine',
  alias: 'prune',
  parameters: OTHER,
  bearing: () => 'byPlace',
  apply: ({ gpu, signal, operand }, grid, { other }) => intersection(gpu, grid, operand(other), { signal }),
  methods: { intersection, prune },
});

import keepAll from '../../../shaders/ops/level-set/keep-all.wgsl';
import '../../base/disposable';
import type { Gpu } from '../../gpu/gpu';
import type { Grid } from '../../tree/grid';
import { bare } from '../../tree/layer';
import type { Cancellable } from '../../tree/source';
import { together } from '../../tree/tiles/work';
import { bandOf, distancesOf } from './band';
import { Bricks } from './bricks';
import { followed } from './channels';
import { emit } from './emit';
import { besideRegion, clear, entriesBelow, fill, solidOf } from './regions';
import { redistance } from './solve';

/**
 * A level set as a band in leaves that encloses its inside, which is how the other operations take it. One from a file
 * may have tiles, and an inside that meets the outside with no band between them. It gets a surface there.
 */
export async function closed(gpu: Gpu, levelSet: Grid, { signal }: Cancellable = {}): Promise<Grid> {
  if (levelSet.isLeavesOnly && !levelSet.inside) return levelSet.share();
  using owned = new DisposableStack();
  const work = { gpu, owned, signal };
  const grid = owned.use(levelSet.share());
  const band = owned.use(grid.with({ tiles: [], inside: undefined, inactive: [] }));
  const [voxels] = grid.layers;
  const deep = [...(grid.inside ?? []), ...(await entriesBelow(work, [...grid.tiles, ...grid.inactive], 0))];
  const shallow = grid.inside ? await entriesBelow(work, [voxels], 0) : await solidOf(work, band);
  const solid = [...deep, ...shallow];
  const openings = await together(work, [
    await besideRegion(work, deep, solid),
    await besideRegion(work, shallow, [...solid, bare(1, grid.topology)]),
  ]);
  if (openings.voxelCount === 0) return band.share();

  const narrow = bandOf(grid);
  using bricks = await Bricks.near(gpu, [openings], narrow.width + 3, work);
  clear(bricks);
  for (const layer of solid) fill(bricks, layer);
  const { values } = distancesOf(grid);
  fill(bricks, voxels, { values, level: 0, scale: 1 / narrow.voxelSize, trusted: narrow.width });
  await redistance(bricks, narrow.width);
  using result = await emit(bricks, grid, narrow, { signal, untouched: [{ grid: band, shader: keepAll }] });
  return await followed(gpu, result, band, narrow.width + 1, work);
}

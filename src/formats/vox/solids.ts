import { CapacityError } from '../../base/errors';
import { formatCount } from '../../base/format';
import { isLevelSet } from '../../model/channel';
import { followed } from '../../ops/level-set/channels';
import { toMask } from '../../ops/level-set/convert';
import { linedUp } from '../../ops/operand';
import type { Grid } from '../../tree/grid';
import { withoutTiles } from '../../tree/tiles/expand';
import { renumbered } from '../../tree/tiles/renumber';
import { kept, type LayerWork } from '../../tree/tiles/work';
import { MAX_VOXELS } from './chunks';

/** How far inside a level set's band, in voxels, its colours are carried. */
const COLOR_DEPTH = 1;

function checkVoxelCount(count: number): void {
  if (count <= MAX_VOXELS) return;
  const message = `This has ${formatCount(count)} voxels, and a .vox file may have ${formatCount(MAX_VOXELS)}.`;
  throw new CapacityError(`${message} Hollow it, or use larger voxels.`, count / MAX_VOXELS);
}

/** Each grid's voxels, or a level set's inside, and its colours alone, all in leaves, with the indices of the first grid. */
export async function solidsOf(work: LayerWork, grids: readonly Grid[]): Promise<Grid[]> {
  const { gpu, owned } = work;
  const solids: Grid[] = [];
  let total = 0;
  for (const given of grids) {
    let grid = owned.use(given.with({ channels: given.colors ? [{ ...given.colors, isOwn: false }] : [] }));
    if (isLevelSet(given.own)) {
      const inside = await kept(work, toMask(gpu, given, work));
      checkVoxelCount(inside.voxelCount);
      grid = await kept(
        work,
        followed(gpu, await kept(work, withoutTiles(gpu, inside, work)), grid, COLOR_DEPTH, work),
      );
    }
    const lined = await kept(work, linedUp(gpu, grid, grids[0], work));
    checkVoxelCount((total += lined.voxelCount));
    const numbered = await kept(work, renumbered(gpu, lined, grids[0].lattice, work));
    solids.push(await kept(work, withoutTiles(gpu, numbered, work)));
  }
  return solids;
}

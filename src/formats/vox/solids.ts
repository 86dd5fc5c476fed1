import { CapacityError } from '../../base/errors';
import { formatCount } from '../../base/format';
import { linedUp } from '../../ops/operand';
import type { Grid } from '../../tree/grid';
import { withoutTiles } from '../../tree/tiles/expand';
import { renumbered } from '../../tree/tiles/renumber';
import { kept, type LayerWork } from '../../tree/tiles/work';
import { MAX_VOXELS } from './chunks';

/** Each grid's voxels and colours alone, all in leaves, with the indices of the first grid. */
export async function solidsOf(work: LayerWork, grids: readonly Grid[]): Promise<Grid[]> {
  const { gpu, owned } = work;
  const solids: Grid[] = [];
  let total = 0;
  for (const grid of grids) {
    const colored = owned.use(grid.with({ channels: grid.colors ? [{ ...grid.colors, isOwn: false }] : [] }));
    const lined = await kept(work, linedUp(gpu, colored, grids[0], work));
    if ((total += lined.voxelCount) > MAX_VOXELS) {
      const message = `This has ${formatCount(total)} voxels, and a .vox file may have ${formatCount(MAX_VOXELS)}.`;
      throw new CapacityError(`${message} Hollow it, or use larger voxels.`, total / MAX_VOXELS);
    }
    const numbered = await kept(work, renumbered(gpu, lined, grids[0].lattice, work));
    solids.push(await kept(work, withoutTiles(gpu, numbered, work)));
  }
  return solids;
}

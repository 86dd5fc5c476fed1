import paintShader from '../../../shaders/ops/edit/paint-tiles.wgsl';
import shader from '../../../shaders/ops/edit/stroked-tiles.wgsl';
import { eachVoxel } from '../../tree/channels/each-voxel';
import { Grid } from '../../tree/grid';
import { bare, type Layer } from '../../tree/layer';
import { filterTopology } from '../../tree/sets/filter';
import { cellsInBoxes } from '../../tree/tiles/boxes';
import { type Chooser, holding, opened, partOf } from '../../tree/tiles/layers';
import { applyTo, besideTiles, type TileRule } from '../../tree/tiles/rules';
import { kept } from '../../tree/tiles/work';
import { recolored } from './color';
import type { StrokePlan } from './stroke-plan';

/** Splits into voxels only the tiles that the surface of a stroke cuts, or that it adds to. Others are erased or painted whole. */
export function strokingTiles(plan: StrokePlan): TileRule {
  return async (work, grid, apply) => {
    const { gpu, owned } = work;
    const runs = plan.runsIn(grid);
    const strokes = plan.upload(gpu, runs, owned);
    const { steps } = strokes.overSlabs(1);
    const filtered = ({ topology }: Layer, keepsMixed: boolean) => {
      const filter = { shader, resources: { ...strokes.resources, params: { keepsMixed } }, steps: 8 * steps };
      return kept(work, filterTopology(gpu, topology, filter, work));
    };
    async function stroked(tiles: Layer): Promise<Layer> {
      const left = partOf(work, tiles, await filtered(tiles, false));
      if (!plan.colors) return left;
      using entries = new Grid({ ...left, lattice: grid.lattice });
      const painted = recolored(gpu, entries, (colors) =>
        eachVoxel(gpu, left.topology, paintShader, { ...strokes.resources, colors }, undefined, steps),
      );
      return { ...left, channels: owned.use(painted).channels };
    }

    const isNear = holding(work, [
      bare(
        8,
        await cellsInBoxes(
          work,
          runs.map(({ box }) => box),
        ),
      ),
    ]);
    const isSplit: Chooser = (tiles) => (tiles.span > 8 ? isNear(tiles) : filtered(tiles, true));
    const [voxels, ...others] = await opened(work, grid.layers, isSplit);
    const tiles: Layer[] = [];
    for (const layer of others) tiles.push(layer.span > 8 ? layer : await stroked(layer));
    return besideTiles(work, await applyTo(work, grid, voxels, apply), tiles);
  };
}

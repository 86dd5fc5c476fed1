import type { Affine } from '../../model/placement';
import { Grid, partsOf } from '../grid';
import type { Layer } from '../layer';
import { erodeTopology, neighbourStencils } from '../sets/morphology';
import type { Topology } from '../topology';
import { cellsOf, completed, holding, merged, opened, subtractLayers, tilesOf } from './layers';
import { kept, type LayerWork, without } from './work';

/** An operation that knows only voxels in leaves. It does not shift their indices. */
export type LeafOperation = (grid: Grid) => Promise<Grid>;

/** How such an operation takes a grid that has tiles. The result stays in `work.owned`. */
export type TileRule = (work: LayerWork, grid: Grid, apply: LeafOperation) => Promise<Grid>;

export function applyTo(
  work: LayerWork,
  { lattice }: Grid,
  { topology, channels }: Layer,
  apply: LeafOperation,
): Promise<Grid> {
  return kept(work, apply(work.owned.use(new Grid({ topology, lattice, channels }))));
}

/** The voxels of `result` that lie in no tile, and the tiles, which get the background of any channel that it added. */
export async function besideTiles(work: LayerWork, result: Grid, tiles: readonly Layer[]): Promise<Grid> {
  const [voxels] = await subtractLayers(work, result.layers, tiles);
  const complete = tiles.map((layer) => completed(work, layer, result.channels));
  return work.owned.use(result.with(partsOf([voxels, ...complete])));
}

const holdingCells = (work: LayerWork, cells: Topology) => holding(work, [{ span: 8, topology: cells }], true);

/** The cubes of 8 voxels that lie more than `depth` voxels inside these. */
function deeperThan(work: LayerWork, cells: Topology, depth: number): Promise<Topology> {
  return kept(work, erodeTopology(work.gpu, cells, neighbourStencils(26, Math.ceil(depth / 8)), work));
}

/** For an operation that does to a tile what it does to a voxel, such as a test of its value. */
export const tilesAsVoxels: TileRule = async (work, grid, apply) => {
  const results: Grid[] = [];
  for (const layer of grid.layers) results.push(await applyTo(work, grid, layer, apply));
  const layers = grid.layers.map(({ span }, at) => ({
    span,
    topology: results[at].topology,
    channels: results[at].channels,
  }));
  return work.owned.use(results[0].with(partsOf(layers)));
};

/**
 * For an operation on neighbourhoods, which sees only the rim of what the tiles cover.
 * @param bite How many voxels deep it may change a solid.
 * @param context How many voxels further it looks, to decide those.
 */
export function openingTileRims(bite: number, context: number): TileRule {
  return async (work, grid, apply) => {
    const cells = await cellsOf(work, grid.tiles);
    const core = await deeperThan(work, cells, bite);
    const rim = async (inner: Topology) => holdingCells(work, await without(work, cells, inner));
    const [voxels] = await opened(work, grid.layers, await rim(await deeperThan(work, core, context)));
    const tiles = (await opened(work, grid.tiles, await rim(core))).filter(({ span }) => span > 1);
    return besideTiles(work, await applyTo(work, grid, voxels, apply), tiles);
  };
}

/**
 * For an operation that moves voxels to another lattice. The inside of each solid is made anew of tiles. Their rims and
 * any other tiles go through the operation as voxels.
 * @param toTarget From the grid's indices to the result's.
 * @param reach How many of the grid's voxels past its own extent a new voxel may take values from.
 */
export function remakingTiles(toTarget: Affine, reach = 0): TileRule {
  return async (work, grid, apply) => {
    const { solidOnto, solidsAmong } = await import('./solids');
    const tiles: Layer[] = [];
    let shown = await cellsOf(work, grid.tiles);
    for (const solid of await solidsAmong(work, grid.tiles)) {
      const { core, rim } = await solidOnto(work, solid.cells, toTarget, reach);
      shown = await without(work, shown, await without(work, solid.cells, rim));
      tiles.push(...(await tilesOf(work, core, solid.channels)));
    }
    const [voxels] = await opened(work, grid.layers, holdingCells(work, shown));
    return besideTiles(work, await applyTo(work, grid, voxels, apply), await merged(work, tiles));
  };
}

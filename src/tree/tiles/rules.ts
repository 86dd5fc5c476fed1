import equal from '../../../shaders/tree/tiles/equal.wgsl';
import { type Affine, composed, inverted, turnedBy } from '../../model/placement';
import { spreadOf, widening } from '../affine-map';
import { Grid, partsOf } from '../grid';
import type { Layer } from '../layer';
import { coverOf } from '../sets/cover';
import { filterTopology } from '../sets/filter';
import { dilateTopology, erodeTopology, neighbourStencils } from '../sets/morphology';
import type { Topology } from '../topology';
import { withoutTiles } from './expand';
import { cellsOf, completed, holding, opened, subtractLayers, tilesOf } from './layers';
import { common, kept, type LayerWork, without } from './work';

/** An operation that knows only voxels in leaves. It does not shift their indices. */
export type LeafOperation = (grid: Grid) => Promise<Grid>;

/** How such an operation takes a grid that has tiles. The result stays in `work.owned`. */
export type TileRule = (work: LayerWork, grid: Grid, apply: LeafOperation) => Promise<Grid>;

function applyTo(
  work: LayerWork,
  { lattice }: Grid,
  { topology, channels }: Layer,
  apply: LeafOperation,
): Promise<Grid> {
  return kept(work, apply(work.owned.use(new Grid({ topology, lattice, channels }))));
}

/** The voxels of `result` that lie in no tile, and the tiles, which get the background of any channel that it added. */
async function besideTiles(work: LayerWork, result: Grid, tiles: readonly Layer[]): Promise<Grid> {
  const [voxels] = await subtractLayers(work, result.layers, tiles);
  const complete = tiles.map((layer) => completed(work, layer, result.channels));
  return work.owned.use(result.with(partsOf([voxels, ...complete])));
}

const holdingCells = (work: LayerWork, cells: Topology) => holding(work, [{ span: 8, topology: cells }], true);

/** The cubes of 8 voxels that lie more than `depth` voxels inside these. */
function deeperThan(work: LayerWork, cells: Topology, depth: number): Promise<Topology> {
  return kept(work, erodeTopology(work.gpu, cells, neighbourStencils(26, Math.ceil(depth / 8)), work));
}

/** Right for any operation, at the cost of the tiles' volume. */
export const expandingTiles: TileRule = async (work, grid, apply) =>
  kept(work, apply(await kept(work, withoutTiles(work.gpu, grid, work))));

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

/** For an operation that changes nothing beyond some cubes of 8 voxels, and looks at nothing beyond them. */
export function openingTilesAt(cellsTouched: (work: LayerWork, grid: Grid) => Promise<Topology>): TileRule {
  return async (work, grid, apply) => {
    const [voxels, ...tiles] = await opened(work, grid.layers, holdingCells(work, await cellsTouched(work, grid)));
    return besideTiles(work, await applyTo(work, grid, voxels, apply), tiles);
  };
}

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

/** The entries of a layer that have, in every channel, the value of the first entry of `model`. */
async function equalTo(work: LayerWork, layer: Layer, model: Layer): Promise<Topology> {
  let { topology } = layer;
  for (const [at, { values, components }] of layer.channels.entries()) {
    const resources = { values, row: model.channels[at].values, params: { components } };
    const filter = { shader: equal, resources, steps: 64 * components };
    topology = await common(work, topology, await kept(work, filterTopology(work.gpu, layer.topology, filter, work)));
  }
  return topology;
}

/**
 * For an operation that moves voxels to another lattice. The tiles that have the value of the largest are one solid,
 * whose inside is made anew of tiles. Its rim and any other tiles go through the operation as voxels.
 * @param toTarget From the grid's indices to the result's.
 * @param reach How many of the grid's voxels past its own extent a new voxel may take values from.
 */
export function remakingTiles(toTarget: Affine, reach = 0): TileRule {
  return async (work, grid, apply) => {
    const { gpu } = work;
    const largest = grid.tiles.reduce((a, b) => (b.span > a.span ? b : a));
    const solid = [];
    for (const layer of grid.tiles) solid.push({ span: layer.span, topology: await equalTo(work, layer, largest) });
    const cells = await cellsOf(work, solid);

    const fromCells = widening([8, 8, 8]);
    const forth = composed(inverted(fromCells), composed(toTarget, fromCells));
    const back = inverted(forth);
    const cover = (topology: Topology) => kept(work, coverOf(gpu, topology, forth, work, { own: reach / 8, other: 0 }));
    // The box around a turned cube reaches past it, and must stay within the shell.
    const overreach = Math.max(...turnedBy({ matrix: back.matrix.map(Math.abs) }, spreadOf(forth)));
    const stencils = neighbourStencils(26, Math.max(1, Math.ceil((overreach - 1) / 2 - 1e-6)));
    const shell = await without(work, await kept(work, dilateTopology(gpu, cells, stencils, work)), cells);
    const touched = await cover(cells);
    const core = await without(work, touched, await cover(shell));
    const needed = await kept(
      work,
      coverOf(gpu, await without(work, touched, core), back, work, { own: 0, other: reach / 8 }),
    );

    const hidden = await without(work, cells, needed);
    const open = holdingCells(work, await without(work, await cellsOf(work, grid.tiles), hidden));
    const [voxels] = await opened(work, grid.layers, open);
    return besideTiles(work, await applyTo(work, grid, voxels, apply), await tilesOf(work, core, largest.channels));
  };
}

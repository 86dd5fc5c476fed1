import '../../base/disposable';
import type { Gpu } from '../../gpu/gpu';
import type { Lattice } from '../../model/lattice';
import { scaled } from '../../model/placement';
import { offsetInto } from '../channels/carry';
import { Grid, partsOf } from '../grid';
import { bare, type Layer } from '../layer';
import type { Cancellable } from '../source';
import { Topology } from '../topology';
import { merged, movedLayer, opened, subtractLayers, tilesOf } from './layers';
import { remakingTiles, type TileRule } from './rules';
import { changeWhole } from './whole';

/** The same voxels, with the indices that they have on a lattice that differs from theirs by whole voxels. */
export function renumbered(gpu: Gpu, grid: Grid, lattice: Lattice, options: Cancellable): Promise<Grid> {
  const offset = offsetInto(lattice, { grid });
  const pinned = { ...lattice, pinned: true };
  async function apply({ layers: [voxels] }: Grid): Promise<Grid> {
    using owned = new DisposableStack();
    return new Grid({ ...(await movedLayer({ ...options, gpu, owned }, voxels, offset)), lattice: pinned });
  }
  const movingTiles: TileRule = async (work, source) => {
    const { solidsAmong } = await import('./solids');
    const isAstride = ({ span }: Layer) => offset.some((voxels) => voxels % span !== 0);
    const none = work.owned.use(Topology.empty(gpu));
    const layers: Layer[] = [];
    let rest = source.layers;
    for (const { cells, channels } of await solidsAmong(work, rest.filter(isAstride))) {
      rest = await subtractLayers(work, rest, await tilesOf(work, cells));
      layers.push(...(await tilesOf(work, (await movedLayer(work, bare(8, cells), offset)).topology, channels)));
    }
    for (const layer of await opened(work, rest, (tiles) => (isAstride(tiles) ? tiles.topology : none))) {
      if (!isAstride(layer)) layers.push(await movedLayer(work, layer, offset));
    }
    return work.owned.use(new Grid({ ...partsOf(await merged(work, layers)), lattice: pinned }));
  };
  const tiles = offset.every((voxels) => voxels % 8 === 0) ? movingTiles : remakingTiles(scaled([1, 1, 1], offset));
  return changeWhole(gpu, grid, { apply, tiles, renumbers: true }, options);
}

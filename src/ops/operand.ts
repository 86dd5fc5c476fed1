import { dequal } from 'dequal/lite';
import '../base/disposable';
import type { Gpu } from '../gpu/gpu';
import { type Lattice, offsetBetween } from '../model/lattice';
import { offsetInto } from '../tree/channels/carry';
import { subset } from '../tree/channels/follow';
import { type Grid, partsOf } from '../tree/grid';
import type { Placed, subtractTopology } from '../tree/sets/boolean';
import type { Cancellable } from '../tree/source';
import type { subtractLayers } from '../tree/tiles/layers';
import { renumbered } from '../tree/tiles/renumber';
import { tilesAsVoxels } from '../tree/tiles/rules';
import { kept } from '../tree/tiles/work';
import type { Topology } from '../tree/topology';

export const OTHER = { other: { kind: 'grid', label: 'Other grid', default: '', required: true } } as const;

export function placedIn(lattice: Lattice, grid: Grid): Placed {
  return { topology: grid.topology, offset: offsetInto(lattice, { grid }) };
}

/** Whether the voxels of the two coincide. */
export function linesUp(other: Grid, grid: Pick<Grid, 'lattice' | 'placement'>): boolean {
  return dequal(other.placement, grid.placement) && offsetBetween(other.lattice, grid.lattice) !== null;
}

/** `other`, resampled if need be, so that its voxels coincide with those of `grid`. */
export async function linedUp(
  gpu: Gpu,
  other: Grid,
  grid: Pick<Grid, 'lattice' | 'placement'>,
  options: Cancellable,
): Promise<Grid> {
  using source = other.share();
  if (linesUp(source, grid)) return source.share();
  return await (await import('./resample/resample')).resampleOnto(gpu, source, grid, options);
}

/** An operation that keeps some of a grid's voxels, by whether another grid has them. */
export function masking(ofTopologies: typeof subtractTopology, ofLayers: typeof subtractLayers) {
  return async (gpu: Gpu, grid: Grid, other: Grid, options: Cancellable = {}): Promise<Grid> => {
    using owned = new DisposableStack();
    const work = { gpu, owned, signal: options.signal };
    const source = owned.use(grid.share());
    const mask = await kept(work, linedUp(gpu, owned.use(other.with({ channels: [] })), source, work));
    if (source.tiles.length + mask.tiles.length === 0) {
      const build = (topology: Topology) => ofTopologies(gpu, topology, placedIn(source.lattice, mask), work);
      return await subset(gpu, source, build, tilesAsVoxels, work);
    }
    const { layers } = await kept(work, renumbered(gpu, mask, source.lattice, work));
    return source.with(partsOf(await ofLayers(work, source.layers, layers)));
  };
}

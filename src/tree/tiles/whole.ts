import '../../base/disposable';
import type { Gpu } from '../../gpu/gpu';
import { allocateChannel } from '../channels/channel';
import { Grid, partsOf } from '../grid';
import type { Layer } from '../layer';
import type { Cancellable } from '../source';
import { Topology } from '../topology';
import { subtractLayers } from './layers';
import type { LeafOperation, TileRule } from './rules';
import { kept, type LayerWork } from './work';

export interface WholeChange {
  readonly apply: LeafOperation;
  readonly tiles: TileRule;
  /** Voxels get other indices, so the inactive values must go through the operation too. */
  readonly renumbers?: boolean;
}

/**
 * `active`, with all that `source` holds besides its active voxels. An inactive value stays until its voxel is active.
 * @param carry Takes inactive layers to the indices of `active`.
 */
export async function withRestOf(
  work: LayerWork,
  source: Grid,
  active: Grid,
  carry = async (layers: readonly Layer[]) => layers,
): Promise<Grid> {
  const rest = async (layers: readonly Layer[], taken: readonly Layer[]) =>
    layers.length > 0 ? subtractLayers(work, await carry(layers), taken) : [];
  const inactive = await rest(source.inactive, active.layers);
  const inside = source.inside && (await subtractLayers(work, await rest(source.inside, active.layers), inactive));
  const { placement, metadata } = source;
  return Grid.place(work.gpu, { ...active, inside, inactive, placement, metadata }, work);
}

/** `source` with these as its active voxels and tiles, in the same indices. The voxels come first. */
export function withLayers(work: LayerWork, source: Grid, layers: readonly Layer[]): Promise<Grid> {
  return withRestOf(work, source, work.owned.use(new Grid({ ...partsOf(layers), lattice: source.lattice })));
}

async function changeLeaves(gpu: Gpu, grid: Grid, { apply }: WholeChange, options: Cancellable): Promise<Grid> {
  const { placement, metadata, inside } = grid;
  using source = new Grid({ topology: grid.topology, lattice: grid.lattice, channels: grid.channels });
  using changed = await apply(source);
  const { topology, lattice, channels, tiles } = changed;
  return await Grid.place(gpu, { topology, lattice, channels, tiles, inside, placement, metadata }, options);
}

async function changeLayers(gpu: Gpu, grid: Grid, change: WholeChange, { signal }: Cancellable): Promise<Grid> {
  using owned = new DisposableStack();
  const work = { gpu, owned, signal };
  const source = owned.use(grid.share());
  function changed(layers: readonly Layer[]): Promise<Grid> {
    const voxels = layers.find(({ span }) => span === 1) ?? {
      topology: owned.use(Topology.empty(gpu)),
      channels: layers[0].channels.map((schema) => owned.use(allocateChannel(gpu, schema, 0))),
    };
    const part = owned.use(
      new Grid({ ...voxels, lattice: source.lattice, tiles: layers.filter(({ span }) => span > 1) }),
    );
    return part.tiles.length > 0 ? change.tiles(work, part, change.apply) : kept(work, change.apply(part));
  }
  const carry = change.renumbers ? async (layers: readonly Layer[]) => (await changed(layers)).layers : undefined;
  return await withRestOf(work, source, await changed(source.layers), carry);
}

/** Applies an operation on leaves to all of a grid: its tiles, its inactive values, its placement and its metadata. */
export function changeWhole(gpu: Gpu, grid: Grid, change: WholeChange, options: Cancellable): Promise<Grid> {
  // Most grids have one layer, and sorting out layers would be a tenth of a small operation's time.
  return (grid.isLeavesOnly ? changeLeaves : changeLayers)(gpu, grid, change, options);
}

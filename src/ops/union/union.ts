import '../../base/disposable';
import { InputError } from '../../base/errors';
import { moveBox, unionOfBoxes } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { changedLattice, type Lattice, shiftFor } from '../../model/lattice';
import { offsetInto } from '../../tree/channels/carry';
import { translation } from '../../tree/channels/index-map';
import { schemasOf } from '../../tree/channels/schemas';
import { Grid, partsOf } from '../../tree/grid';
import type { Layer } from '../../tree/layer';
import { uniteTopologies } from '../../tree/sets/boolean';
import type { Cancellable } from '../../tree/source';
import { completed, holding, opened } from '../../tree/tiles/layers';
import { renumbered } from '../../tree/tiles/renumber';
import { withRestOf } from '../../tree/tiles/whole';
import { kept, type LayerWork } from '../../tree/tiles/work';
import { defineStep } from '../definition';
import { orLevelSet } from '../level-set/dispatch';
import { linedUp, linesUp, OTHER, placedIn } from '../operand';

/** Of grids without tiles, whose lattices differ from this one by whole voxels. */
async function uniteLeaves(gpu: Gpu, grids: readonly Grid[], lattice: Lattice, options: Cancellable): Promise<Grid> {
  const members = grids.map((grid) => placedIn(lattice, grid));
  using topology = await uniteTopologies(gpu, members, options);
  if (grids.every((grid) => grid.channels.length === 0)) return new Grid({ topology, lattice });
  const contributions = grids.map((grid, index) => ({ grid, toTarget: translation(members[index].offset) }));
  const { combineChannels } = await import('../../tree/channels/combine');
  return await combineChannels(gpu, { topology, lattice }, contributions, options);
}

/** Once each tile is split wherever another grid has something smaller, the layers of each span unite by themselves. */
async function uniteLayers(work: LayerWork, grids: readonly Grid[], lattice: Lattice): Promise<Grid> {
  const { gpu, owned } = work;
  const members: Layer[][] = [];
  for (const grid of grids) members.push((await kept(work, renumbered(gpu, grid, lattice, work))).layers);
  const split: Layer[] = [];
  for (const layers of members) split.push(...(await opened(work, layers, holding(work, members.flat()))));
  const schemas = schemasOf(grids);
  const united: Layer[] = [];
  for (const span of new Set(split.map((layer) => layer.span).sort((a, b) => a - b))) {
    const parts = split
      .filter((layer) => layer.span === span)
      .map((layer) => owned.use(new Grid({ ...layer, lattice })));
    const { topology, channels } = await kept(work, uniteLeaves(gpu, parts, lattice, work));
    united.push(completed(work, { span, topology, channels }, span === 1 ? channels : schemas));
  }
  return owned.use(new Grid({ ...partsOf(united), lattice }));
}

async function uniteVoxels(gpu: Gpu, grids: readonly Grid[], options: Cancellable = {}): Promise<Grid> {
  if (grids.length === 0) throw new InputError('A union needs at least one grid.');
  if (grids.length === 1) return grids[0].share();
  using owned = new DisposableStack();
  const work = { gpu, owned, signal: options.signal };
  const [first, ...others] = grids.map((grid) => owned.use(grid.share()));
  let members = [first];
  for (const other of others)
    members.push(linesUp(other, first) ? other : await kept(work, linedUp(gpu, other, first, work)));
  if (members.some(({ channels }) => channels.length > 0))
    members = (await import('../../tree/channels/gaps')).readyToJoin(gpu, members, owned);
  const bounds = unionOfBoxes(members.map((grid) => moveBox(grid.bounds, offsetInto(first.lattice, { grid }))));
  const lattice = changedLattice(first.lattice, { shift: shiftFor(first.lattice, bounds) });
  const base = first.isLeavesOnly ? first : await kept(work, Grid.shifted(gpu, first, lattice.shift, work));
  const hasTiles = members.some(({ tiles }) => tiles.length > 0);
  const united = await (hasTiles
    ? uniteLayers(work, members, lattice)
    : kept(work, uniteLeaves(gpu, members, lattice, work)));
  return await withRestOf(work, base, united);
}

/** The result has the lattice and the placement of the first grid. */
export const union = orLevelSet((all) => all.union, uniteVoxels);

export const unionStep = defineStep({
  label: 'Union',
  help: 'Add the voxels of another grid',
  group: 'combine',
  parameters: OTHER,
  effect: () => 'addsVoxels',
  bearing: () => 'joins',
  apply: ({ gpu, signal, operand }, grid, { other }) => union(gpu, [grid, operand(other)], { signal }),
  methods: { union },
});

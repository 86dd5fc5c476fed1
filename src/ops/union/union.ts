import '../../base/disposable';
import { InputError } from '../../base/errors';
import { moveBox, unionOfBoxes } from '../../base/vec3';
import { Gpu } from '../../gpu/gpu';
import { shiftFor, withPlacement } from '../../model/lattice';
import { combineChannels } from '../../tree/channels/combine';
import { translation } from '../../tree/channels/index-map';
import { Grid } from '../../tree/grid';
import { uniteTopologies } from '../../tree/sets/boolean';
import type { Cancellable } from '../../tree/source';
import { defineStep } from '../definition';
import { OTHER, placedIn } from '../operand';

/** The result has the lattice of the first grid. The others may differ from it by whole voxels. */
export async function union(gpu: Gpu, grids: readonly Grid[], options: Cancellable = {}): Promise<Grid> {
  if (grids.length === 0) throw new InputError('A union needs at least one grid.');
  if (grids.length === 1) return grids[0].share();
  const first = grids[0].lattice;
  const bounds = unionOfBoxes(grids.map((grid) => moveBox(grid.topology.bounds, placedIn(first, grid).offset)));
  const lattice = withPlacement(first, { shift: shiftFor(first, bounds) });
  using stack = new DisposableStack();
  const held = grids.map((grid) => stack.use(grid.share()));
  const members = held.map((grid) => placedIn(lattice, grid));
  using topology = await uniteTopologies(gpu, members, options);
  const contributions = held.map((grid, index) => ({ grid, toTarget: translation(members[index].offset) }));
  if (held.every((grid) => grid.channels.length === 0)) return await Grid.place(gpu, { topology, lattice }, options);
  using united = await combineChannels(gpu, { topology, lattice }, contributions, options);
  return await Grid.place(gpu, united, options);
}

export const unionStep = defineStep({
  label: 'Union',
  help: 'Add the voxels of another grid',
  group: 'combine',
  parameters: OTHER,
  effect: () => 'addsVoxels',
  apply: ({ gpu, signal, operand }, grid, { other }) => union(gpu, [grid, operand(other)], { signal }),
  methods: { union },
});

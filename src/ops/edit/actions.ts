import fill from '../../../shaders/ops/edit/fill.wgsl';
import { vec3, type Vec3, ZERO } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { inverted, turnedBy } from '../../model/placement';
import { overlayChannels } from '../../tree/channels/carry';
import { eachVoxel } from '../../tree/channels/each-voxel';
import { Grid } from '../../tree/grid';
import { subtractTopology, uniteTopologies } from '../../tree/sets/boolean';
import type { Cancellable } from '../../tree/source';
import type { Topology } from '../../tree/topology';
import { packColor, recolored } from './color';
import { reshaped } from './reshaped';
import { selectVoxels } from './select';
import type { SelectionEdit } from './types';

/** A move in the world, in whole voxels. Halves round away from zero, so that a move and its opposite cancel. */
export function voxelsMoved({ lattice, placement }: Pick<Grid, 'lattice' | 'placement'>, way: Vec3): Vec3 {
  const distance = placement ? turnedBy(inverted(placement), way) : way;
  return vec3((axis) => Math.sign(distance[axis]) * Math.round(Math.abs(distance[axis]) / lattice.voxelSize[axis]));
}

/** Moved voxels replace those that they land on. */
async function move(gpu: Gpu, grid: Grid, selected: Topology, way: Vec3, options: Cancellable): Promise<Grid> {
  const { lattice } = grid;
  const offset = voxelsMoved(grid, way);
  using rest = await subtractTopology(gpu, grid.topology, { topology: selected, offset: ZERO }, options);
  const members = [
    { topology: rest, offset: ZERO },
    { topology: selected, offset },
  ];
  using topology = await uniteTopologies(gpu, members, options);
  using target = new Grid({ topology, lattice });
  using lifted = reshaped(gpu, grid, selected);
  return overlayChannels(gpu, target, [{ grid }, { grid: lifted, move: offset }]);
}

/** The caller keeps the grid alive until this is done. */
export async function applyToSelection(gpu: Gpu, grid: Grid, edit: SelectionEdit, options: Cancellable): Promise<Grid> {
  using selected = await selectVoxels(gpu, grid, edit.selection, options);
  const { topology } = selected;
  switch (edit.kind) {
    case 'keep':
      return reshaped(gpu, grid, topology);
    case 'delete': {
      using rest = await subtractTopology(gpu, grid.topology, { topology, offset: ZERO }, options);
      return reshaped(gpu, grid, rest);
    }
    case 'fill': {
      const resources = { ...grid.topology.bind('painted'), params: { color: packColor(edit.color) } };
      return recolored(gpu, grid, (colors) => eachVoxel(gpu, topology, fill, { ...resources, colors }));
    }
    case 'move':
      return await move(gpu, grid, topology, edit.offset, options);
  }
}

import fill from '../../../shaders/ops/edit/fill.wgsl';
import '../../base/disposable';
import { vec3, type Vec3 } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { movedLattice } from '../../model/lattice';
import { inverted, turnedBy } from '../../model/placement';
import { eachVoxel } from '../../tree/channels/each-voxel';
import { Grid, partsOf } from '../../tree/grid';
import type { Layer } from '../../tree/layer';
import type { Cancellable } from '../../tree/source';
import { holding, intersectLayers, merged, opened, subtractLayers } from '../../tree/tiles/layers';
import { renumbered } from '../../tree/tiles/renumber';
import { withLayers } from '../../tree/tiles/whole';
import { kept, type LayerWork } from '../../tree/tiles/work';
import { packColor, recolored } from './color';
import { selectVoxels } from './select';
import type { Rgb, SelectionEdit } from './types';

/** A move in the world, in whole voxels. Halves round away from zero, so that a move and its opposite cancel. */
export function voxelsMoved({ lattice, placement }: Pick<Grid, 'lattice' | 'placement'>, way: Vec3): Vec3 {
  const distance = placement ? turnedBy(inverted(placement), way) : way;
  return vec3((axis) => Math.sign(distance[axis]) * Math.round(Math.abs(distance[axis]) / lattice.voxelSize[axis]));
}

/** Moved voxels replace those that they land on. */
async function move(work: LayerWork, grid: Grid, selected: readonly Layer[], way: Vec3): Promise<Layer[]> {
  const parts = partsOf(await intersectLayers(work, grid.layers, selected));
  using lifted = new Grid({ ...parts, lattice: movedLattice(grid.lattice, voxelsMoved(grid, way)) });
  const { layers } = await kept(work, renumbered(work.gpu, lifted, grid.lattice, work));
  return merged(work, [...(await subtractLayers(work, grid.layers, [...selected, ...layers])), ...layers]);
}

async function filled(work: LayerWork, grid: Grid, selected: readonly Layer[], color: Rgb): Promise<Layer[]> {
  const { gpu, owned } = work;
  return (await opened(work, grid.layers, holding(work, selected))).map((layer) => {
    const resources = { ...layer.topology.bind('painted'), params: { color: packColor(color) } };
    using entries = new Grid({ ...layer, lattice: grid.lattice });
    const painted = recolored(gpu, entries, (colors) => {
      for (const { span, topology } of selected)
        if (span === layer.span) eachVoxel(gpu, topology, fill, { ...resources, colors });
    });
    return { ...layer, channels: owned.use(painted).channels };
  });
}

function actOn(work: LayerWork, grid: Grid, selected: readonly Layer[], edit: SelectionEdit): Promise<Layer[]> {
  switch (edit.kind) {
    case 'keep':
      return intersectLayers(work, grid.layers, selected);
    case 'delete':
      return subtractLayers(work, grid.layers, selected);
    case 'fill':
      return filled(work, grid, selected, edit.color);
    case 'move':
      return move(work, grid, selected, edit.offset);
  }
}

/** Splits only the tiles that the selection cuts, and the rim of those that it moves. */
export async function applyToSelection(
  gpu: Gpu,
  grid: Grid,
  edit: SelectionEdit,
  { signal }: Cancellable,
): Promise<Grid> {
  using owned = new DisposableStack();
  const work = { gpu, owned, signal };
  const source = owned.use(grid.share());
  const selected = await kept(work, selectVoxels(gpu, source, edit.selection, work));
  return await withLayers(work, source, await actOn(work, source, selected.layers, edit));
}

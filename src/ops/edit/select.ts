import { dispose } from '../../base/disposable';
import { AXES, type Box } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import type { Lattice } from '../../model/lattice';
import { Grid, partsOf } from '../../tree/grid';
import type { Layer } from '../../tree/layer';
import type { Cancellable } from '../../tree/source';
import { clipLayers, merged, subtractLayers } from '../../tree/tiles/layers';
import type { LayerWork } from '../../tree/tiles/work';
import { Topology } from '../../tree/topology';
import { selectConnected } from './connected';
import { centresIn, FrameMap, frameOf } from './frame';
import { regionInLattice } from './placed';
import { selectPolygon } from './polygon';
import type { RegionQuery } from './query';
import type { Frame, Region, Selection, SelectionStep } from './types';

/** The grid's voxels that overlap, or lie wholly in, those of the frame whose centres lie in the box. */
export function voxelsInBox(region: Box, lattice: Lattice, frame: Frame, wholly = false): Box {
  const box = centresIn(frame, region);
  return AXES.some((axis) => box.min[axis] > box.max[axis]) ? box : new FrameMap(lattice, frame).toGrid(box, wholly);
}

function selectRegion(work: LayerWork, region: Region, query: RegionQuery): Promise<Layer[]> {
  switch (region.shape) {
    case 'box':
      return clipLayers(work, query.layers, voxelsInBox(region, query.lattice, query.frame, query.wholly));
    case 'polygon':
      return selectPolygon(work, region, query);
    case 'connected':
      return selectConnected(work, region, query);
  }
}

/** @param isInverted Whether later steps turn this one's result inside out. */
async function applyStep(
  work: LayerWork,
  grid: Grid,
  selected: Grid,
  step: SelectionStep,
  isInverted: boolean,
): Promise<Layer[]> {
  const { lattice, placement, bounds } = grid;
  let { layers } = grid;
  if (!bounds) return layers;
  if (step.mode === 'invert') return subtractLayers(work, layers, selected.layers);
  const { mode, frame = frameOf(lattice) } = step;
  // A voxel that is partly selected counts as selected, so a region that takes away takes only whole voxels.
  const wholly = (mode === 'subtract') !== isInverted;
  for (const region of regionInLattice(step.region, placement))
    layers = await selectRegion(work, region, { layers, lattice, bounds, frame, wholly });
  const rest = await subtractLayers(work, selected.layers, layers);
  return mode === 'subtract' ? rest : merged(work, [...rest, ...layers]);
}

/**
 * The grid's voxels that overlap the ones that were selected, in the grid's indices and without channels. Each of its
 * tiles is one of the grid's, or part of one.
 */
export async function selectVoxels(
  gpu: Gpu,
  grid: Grid,
  selection: Selection,
  { signal }: Cancellable = {},
): Promise<Grid> {
  using source = grid.with({ channels: [] });
  const { lattice, placement } = source;
  let inversions = selection.filter(({ mode }) => mode === 'invert').length;
  using none = Topology.empty(gpu);
  let selected = new Grid({ topology: none, lattice, placement });
  try {
    for (const step of selection) {
      if (step.mode === 'invert') inversions--;
      using owned = new DisposableStack();
      const layers = await applyStep({ gpu, owned, signal }, source, selected, step, inversions % 2 === 1);
      selected = owned.use(selected).with(partsOf(layers));
    }
    return selected.share();
  } finally {
    dispose(selected);
  }
}

import { dispose } from '../../base/disposable';
import { AXES, type Box, ZERO } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import type { Lattice } from '../../model/lattice';
import { Grid } from '../../tree/grid';
import { subtractTopology, uniteTopologies } from '../../tree/sets/boolean';
import { clipTopology } from '../../tree/sets/filter';
import type { Cancellable } from '../../tree/source';
import { withoutTiles } from '../../tree/tiles/expand';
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

async function selectRegions(gpu: Gpu, regions: readonly Region[], query: RegionQuery): Promise<Topology> {
  using stack = new DisposableStack();
  let { topology } = query;
  for (const region of regions) topology = stack.use(await selectRegion(gpu, region, { ...query, topology }));
  return topology.share();
}

function selectRegion(gpu: Gpu, region: Region, query: RegionQuery): Promise<Topology> {
  switch (region.shape) {
    case 'box':
      return clipTopology(gpu, query.topology, voxelsInBox(region, query.lattice, query.frame, query.wholly), query);
    case 'polygon':
      return selectPolygon(gpu, region, query);
    case 'connected':
      return selectConnected(gpu, region, query);
  }
}

/** @param isInverted Whether later steps turn this one's result inside out. */
async function applyStep(
  gpu: Gpu,
  { topology, lattice, placement }: Grid,
  selected: Topology,
  step: SelectionStep,
  isInverted: boolean,
  { signal }: Cancellable,
): Promise<Topology> {
  const options = { signal };
  const { bounds } = topology;
  if (!bounds) return topology.share();
  if (step.mode === 'invert') return subtractTopology(gpu, topology, { topology: selected, offset: ZERO }, options);
  const { mode, frame = frameOf(lattice) } = step;
  // A voxel that is partly selected counts as selected, so a region that takes away takes only whole voxels.
  const wholly = (mode === 'subtract') !== isInverted;
  using region = await selectRegions(gpu, regionInLattice(step.region, placement), {
    topology,
    lattice,
    bounds,
    frame,
    wholly,
    signal,
  });
  const placed = { topology: region, offset: ZERO };
  if (mode === 'subtract') return await subtractTopology(gpu, selected, placed, options);
  if (selected.voxelCount === 0) return region.share();
  return await uniteTopologies(gpu, [{ topology: selected, offset: ZERO }, placed], options);
}

/** The grid's voxels that overlap the ones that were selected, in the grid's indices and without channels. */
export async function selectVoxels(
  gpu: Gpu,
  grid: Grid,
  selection: Selection,
  options: Cancellable = {},
): Promise<Grid> {
  using shape = grid.with({ channels: [] });
  using source = await withoutTiles(gpu, shape, options);
  let inversions = selection.filter(({ mode }) => mode === 'invert').length;
  let selected = Topology.empty(gpu);
  try {
    for (const step of selection) {
      if (step.mode === 'invert') inversions--;
      const next = await applyStep(gpu, source, selected, step, inversions % 2 === 1, options);
      dispose(selected);
      selected = next;
    }
    return new Grid({ topology: selected, lattice: source.lattice, placement: source.placement });
  } finally {
    dispose(selected);
  }
}

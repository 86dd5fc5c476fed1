import { dispose } from '../../base/disposable';
import { AXES, ZERO } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { Grid } from '../../tree/grid';
import { subtractTopology, uniteTopologies } from '../../tree/sets/boolean';
import { clipTopology } from '../../tree/sets/filter';
import type { Cancellable } from '../../tree/source';
import { Topology } from '../../tree/topology';
import { selectConnected } from './connected';
import { centresIn, FrameMap, frameOf } from './frame';
import { selectPolygon } from './polygon';
import type { RegionQuery } from './query';
import type { BoxRegion, Region, Selection, SelectionStep } from './types';

async function selectBox(gpu: Gpu, region: BoxRegion, query: RegionQuery): Promise<Topology> {
  const { topology, lattice, frame, wholly } = query;
  const box = centresIn(frame, region);
  if (AXES.some((axis) => box.min[axis] > box.max[axis])) return Topology.empty(gpu);
  return clipTopology(gpu, topology, new FrameMap(lattice, frame).toGrid(box, wholly), query);
}

function selectRegion(gpu: Gpu, region: Region, query: RegionQuery): Promise<Topology> {
  switch (region.shape) {
    case 'box':
      return selectBox(gpu, region, query);
    case 'polygon':
      return selectPolygon(gpu, region, query);
    case 'connected':
      return selectConnected(gpu, region, query);
  }
}

/** @param isInverted Whether later steps turn this one's result inside out. */
async function applyStep(
  gpu: Gpu,
  { topology, lattice }: Grid,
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
  using region = await selectRegion(gpu, step.region, { topology, lattice, bounds, frame, wholly, signal });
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
  using source = grid.share();
  let inversions = selection.filter(({ mode }) => mode === 'invert').length;
  let selected = Topology.empty(gpu);
  try {
    for (const step of selection) {
      if (step.mode === 'invert') inversions--;
      const next = await applyStep(gpu, source, selected, step, inversions % 2 === 1, options);
      dispose(selected);
      selected = next;
    }
    return new Grid({ topology: selected, lattice: source.lattice });
  } finally {
    dispose(selected);
  }
}

import { ZERO } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { carryMapped } from '../../tree/channels/carry';
import { translation } from '../../tree/channels/index-map';
import type { Grid } from '../../tree/grid';
import type { Topology } from '../../tree/topology';

/** The grid with other voxels, in the same indices. Those that it had keep their values. */
export function reshaped(gpu: Gpu, grid: Grid, topology: Topology): Grid {
  return carryMapped(gpu, { topology, lattice: grid.lattice }, grid, translation(ZERO));
}

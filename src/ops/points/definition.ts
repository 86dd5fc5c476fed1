import { dequal } from 'dequal/lite';
import { formatCount } from '../../base/format';
import { ZERO } from '../../base/vec3';
import { createLattice, type Lattice } from '../../model/lattice';
import { Grid } from '../../tree/grid';
import type { BuildModeDefinition, PointContext, Voxelised } from '../mode';
import { nearestVoxels } from './nearest';
import { hiddenNotices, pointNotices } from './notices';
import { voxelizeStream } from './stream';
import { voxelize } from './voxelize';

export const INDEX_SPACE = createLattice(1, ZERO);

export async function voxelsOf(context: PointContext, lattice: Lattice, nearest = false): Promise<Voxelised> {
  const { gpu, points, reading, batched } = context;
  if (points.binned) {
    const known = !nearest && batched && dequal(batched.lattice, lattice) ? batched.grid.share() : undefined;
    const grid = known ?? (await (nearest ? nearestVoxels : voxelize)(gpu, points.binned, lattice, reading));
    return { grid, notices: hiddenNotices(points.cloud?.hiddenCount) };
  }
  const { sources, sharding } = points;
  const { grid, ...counts } = await voxelizeStream(gpu, sources, lattice, { ...reading, ...sharding, nearest });
  const notice = `${formatCount(counts.points)} points do not fit the GPU's memory, so every build reads them again.`;
  return { grid, notices: [notice, ...pointNotices(counts.points, counts.skipped), ...hiddenNotices(counts.hidden)] };
}

export const pointsMode: BuildModeDefinition = {
  label: 'Points',
  help: 'The voxels that hold a point or a vertex',
  fromPoints: (context, lattice) => voxelsOf(context, lattice),
};

export const nearestMode: BuildModeDefinition = {
  label: 'Nearest eight',
  help: 'The eight voxels whose centres surround each point',
  fromPoints: (context, lattice) => voxelsOf(context, lattice, true),
  reach: () => 1,
};

export const coordinatesMode: BuildModeDefinition = {
  label: 'Voxel coordinates',
  help: 'Each point is the integer index of a voxel',
  takesIndices: true,
  async fromPoints(context, lattice) {
    const result = await voxelsOf(context, INDEX_SPACE);
    using indices = result.grid;
    return { ...result, grid: new Grid({ ...indices, lattice: { ...lattice, pinned: true } }) };
  },
};

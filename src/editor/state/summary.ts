import type { Box } from '../../base/vec3';
import type { Evaluation, GridResult } from '../../engine/evaluate/evaluation';
import { channelSchema, type ChannelSchema } from '../../model/channel';
import type { Lattice } from '../../model/lattice';
import type { Grid } from '../../tree/grid';

export interface TreeSummary {
  readonly voxels: number;
  readonly leaves: number;
  readonly lowers: number;
  readonly uppers: number;
  readonly lattice: Lattice;
  readonly indexBounds: Box | null;
  readonly worldBounds: Box | null;
  readonly channels: readonly string[];
  readonly schemas: readonly ChannelSchema[];
}

export interface GridSummary extends Omit<GridResult, 'base' | 'grid' | 'cloud' | 'points'> {
  readonly base: TreeSummary;
  readonly result: TreeSummary;
  /** The points that it was built from, where they are on the GPU. */
  readonly points?: number;
}

/** An evaluation without its GPU resources. */
export interface Summary extends Pick<Evaluation, 'sources' | 'up' | 'partial' | 'notices'> {
  readonly grids: readonly GridSummary[];
}

function summariseTree({ topology, lattice, channels, worldBounds }: Grid): TreeSummary {
  return {
    voxels: topology.voxelCount,
    leaves: topology.leafCount,
    lowers: topology.lowerCount,
    uppers: topology.upperCount,
    lattice,
    indexBounds: topology.bounds,
    worldBounds,
    channels: channels.map(({ name }) => name),
    schemas: channels.map(channelSchema),
  };
}

export function summarise({ grids, sources, up, partial, notices }: Evaluation): Summary {
  return {
    sources,
    up,
    partial,
    notices,
    grids: grids.map(({ base, grid, cloud, points, ...measures }) => ({
      ...measures,
      base: summariseTree(base),
      result: summariseTree(grid),
      points: cloud?.pointCount,
    })),
  };
}

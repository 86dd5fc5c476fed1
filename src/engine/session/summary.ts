import { dequal } from 'dequal/lite';
import type { Box } from '../../base/vec3';
import { channelSchema, type ChannelSchema, isCompanion } from '../../model/channel';
import type { Lattice } from '../../model/lattice';
import type { Affine } from '../../model/placement';
import { offersOf, type ValueOffer } from '../../model/point-values';
import type { Grid } from '../../tree/grid';
import type { NodeCounts } from '../../tree/tiles/count';
import type { Evaluation, GridResult } from '../evaluate/evaluation';
import type { GridRecipe, Recipe } from '../recipe';
import { operandsOf } from '../steps/step';

/** Its nodes are those of the voxels in leaves. They are a file's only if `isLeavesOnly`. */
export interface TreeSummary extends NodeCounts {
  readonly voxels: number;
  readonly isLeavesOnly: boolean;
  readonly lattice: Lattice;
  readonly placement?: Affine;
  readonly indexBounds: Box | null;
  readonly worldBounds: Box | null;
  readonly channels: readonly string[];
  readonly schemas: readonly ChannelSchema[];
}

type Measure = 'mostPointsInVoxel' | 'buildMilliseconds' | 'channelMilliseconds' | 'scratchBytes';

export interface GridSummary extends Pick<
  GridResult,
  'id' | 'name' | 'field' | 'fields' | 'isPreview' | 'steps' | Measure
> {
  /** It is in the picture. */
  readonly isShown: boolean;
  readonly base: TreeSummary;
  readonly result: TreeSummary;
  /** The points that it was built from, where they are on the GPU. */
  readonly points?: number;
  /** What those points offer, to make channels of or to filter by. */
  readonly attributes: readonly ValueOffer[];
}

/** An evaluation without its GPU resources. */
export interface Summary extends Pick<Evaluation, 'recipe' | 'sources' | 'up' | 'partial' | 'notices'> {
  /** Tells it from every other result, of earlier sessions too. */
  readonly serial: number;
  /** The visible grids, and those hidden ones that have been built as they now are. */
  readonly grids: readonly GridSummary[];
}

let lastSerial = 0;

function summariseTree(grid: Grid): TreeSummary {
  const { topology, lattice, placement, channels, worldBounds } = grid;
  return {
    voxels: grid.voxelCount,
    isLeavesOnly: grid.isLeavesOnly,
    leafVoxels: topology.voxelCount,
    tiles: grid.tiles.reduce((total, layer) => total + layer.topology.voxelCount, 0),
    leaves: topology.leafCount,
    lowers: topology.lowerCount,
    uppers: topology.upperCount,
    lattice,
    placement,
    indexBounds: grid.bounds,
    worldBounds,
    channels: channels.map(({ name }) => name),
    schemas: channels.filter((channel) => !isCompanion(channel)).map(channelSchema),
  };
}

function summariseGrid(result: GridResult, isShown: boolean): GridSummary {
  const { id, name, steps, mostPointsInVoxel, buildMilliseconds, channelMilliseconds, scratchBytes } = result;
  return {
    ...{ id, name, steps, mostPointsInVoxel, buildMilliseconds, channelMilliseconds, scratchBytes, isShown },
    isPreview: result.isPreview,
    field: result.field,
    fields: result.fields,
    base: summariseTree(result.base),
    result: summariseTree(result.grid),
    points: result.cloud?.pointCount,
    attributes: offersOf(result.points?.sources.map(({ info }) => info) ?? []),
  };
}

/** Whether two recipes give a grid the same voxels. */
export function buildsAlike(a: Recipe, b: Recipe, gridId: string, seen = new Set<string>()): boolean {
  if (seen.has(gridId)) return true;
  seen.add(gridId);
  const [first, second] = [a, b].map(({ grids }) => grids.find(({ id }) => id === gridId));
  const essence = ({ name, visible, ...rest }: GridRecipe) => rest;
  if (!first || !second || !dequal(essence(first), essence(second))) return false;
  return first.steps.flatMap(operandsOf).every((id) => buildsAlike(a, b, id, seen));
}

/**
 * @param recipe What was evaluated, with each grid as visible as the user has it.
 * @param earlier Lends the figures of hidden grids that have not changed since.
 */
export function summarise(evaluation: Evaluation, recipe: Recipe, earlier: Summary | null): Summary {
  const { sources, up, partial, notices } = evaluation;
  const built = new Map(evaluation.grids.map((result) => [result.id, result]));
  const known = new Map(earlier?.partial ? [] : earlier?.grids.map((grid) => [grid.id, grid]));
  const grids = recipe.grids.flatMap(({ id, visible }) => {
    const [result, last] = [built.get(id), known.get(id)];
    if (result) return summariseGrid(result, visible);
    return earlier && last && buildsAlike(earlier.recipe, recipe, id) ? { ...last, isShown: false } : [];
  });
  return { serial: ++lastSerial, recipe, sources, up, partial, notices, grids };
}

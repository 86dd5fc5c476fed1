import { FLOAT, MAX_LEVEL, OCCUPANCY, SIGNED, UNSIGNED } from '../../../shaders/ops/to-mesh/level.wgsl';
import { InputError } from '../../base/errors';
import { product, vec3 } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { isLevelSet } from '../../model/channel';
import { viewOfChannel } from '../../tree/channels/channel';
import type { Channel, Grid } from '../../tree/grid';

export interface SurfaceOptions {
  /**
   * The surface lies where the grid's own values pass this, and the background is outside. Without it, a level set's
   * is at 0, and that of any other grid is around its active voxels.
   */
  readonly iso?: number | null;
}

/** The uniform of shaders/ops/to-mesh/level.wgsl for voxels that are inside by being there. */
export const PRESENCE = { kind: OCCUPANCY, iso: 0, sense: 1, inside: -1, outside: 1 };
export type Levels = typeof PRESENCE;

const KINDS = { f32: FLOAT, i32: SIGNED, u32: UNSIGNED };

/** A full box of plain values, as an array is, never shows its background. What surrounds its content is in its corner. */
async function outsideValue(gpu: Gpu, { bounds, topology }: Grid, own: Channel): Promise<number> {
  const isFull = bounds && product(vec3((axis) => bounds.max[axis] - bounds.min[axis] + 1)) === topology.voxelCount;
  if (!isFull || own.semantic !== 'plain') return own.background[0];
  return viewOfChannel(own, await gpu.read({ buffer: own.values, size: 4 }))[0];
}

export async function levelsOf(gpu: Gpu, grid: Grid, options: SurfaceOptions): Promise<Levels> {
  const { own } = grid;
  const iso = options.iso ?? (isLevelSet(own) ? 0 : undefined);
  if (iso === undefined) return PRESENCE;
  if (!(Math.abs(iso) < MAX_LEVEL)) throw new InputError(`The iso value must be a finite number, not ${iso}.`);
  if (!own || own.components > 1 || own.type === 'rgba8')
    throw new InputError('An iso value needs a grid with one number for each voxel, such as a level set or a fog.');
  const background = await outsideValue(gpu, grid, own);
  if (isLevelSet(own) && !(Math.abs(iso) < background)) {
    const reach = Number(background.toPrecision(6));
    throw new InputError(`The iso value must lie within the band, between -${reach} and ${reach}. Offset it first.`);
  }
  const sense = Math.fround(background) > Math.fround(iso) ? 1 : -1;
  const outside = Math.min(Math.abs(background - iso) || 0, MAX_LEVEL);
  const inside = Math.max((-own.background[0] - iso) * sense, -MAX_LEVEL);
  return { kind: KINDS[own.type], iso, sense, inside, outside };
}

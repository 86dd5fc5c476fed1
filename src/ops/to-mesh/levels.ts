import { FLOAT, MAX_LEVEL, OCCUPANCY, SIGNED, UNSIGNED } from '../../../shaders/ops/to-mesh/level.wgsl';
import { InputError } from '../../base/errors';
import { isLevelSet } from '../../model/channel';
import type { Grid } from '../../tree/grid';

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

export function levelsOf({ own }: Grid, options: SurfaceOptions): Levels {
  const iso = options.iso ?? (isLevelSet(own) ? 0 : undefined);
  if (iso === undefined) return PRESENCE;
  if (!(Math.abs(iso) < MAX_LEVEL)) throw new InputError(`The iso value must be a finite number, not ${iso}.`);
  if (!own || own.components > 1 || own.type === 'rgba8')
    throw new InputError('An iso value needs a grid with one number for each voxel, such as a level set or a fog.');
  const [background] = own.background;
  if (isLevelSet(own) && !(Math.abs(iso) < background)) {
    const reach = Number(background.toPrecision(6));
    throw new InputError(`The iso value must lie within the band, between -${reach} and ${reach}. Offset it first.`);
  }
  const sense = Math.fround(background) > Math.fround(iso) ? 1 : -1;
  const outside = Math.min(Math.abs(background - iso) || 0, MAX_LEVEL);
  const inside = isLevelSet(own) ? -Math.min(background + iso, MAX_LEVEL) : -outside;
  return { kind: KINDS[own.type], iso, sense, inside, outside };
}

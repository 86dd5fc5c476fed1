import { vec3, type Vec3, ZERO } from '../../base/vec3';
import { type Affine, indicesToWorld } from '../../model/placement';
import type { Grid } from '../../tree/grid';
import { untouchedTransform } from './placed-lattice';
import { type Placement, placementOf } from './recorded-frame';
import { turned, turnedUp } from './up-axis';

export const SOURCE_FRAME: Placement = { originShift: ZERO };

/** Two frames are the same if they take a corner to the same place. */
function signatureOf({ originShift, up }: Placement): string {
  return [originShift, turned([1, 2, 3], up)].join();
}

/** From the grid's indices to a file's coordinates. It has the bits of the grid's own file wherever those still apply. */
export function transformIn(grid: Pick<Grid, 'lattice' | 'placement' | 'metadata'>, frame = SOURCE_FRAME): Affine {
  const isOwnFrame = grid.metadata && signatureOf(placementOf(grid.metadata)) === signatureOf(frame);
  const original = isOwnFrame && untouchedTransform(grid);
  if (original) return original;
  const { matrix, translation } = turnedUp(indicesToWorld(grid), frame.up);
  const local: Vec3 = vec3((axis) => translation[axis] - frame.originShift[axis]);
  return { matrix, translation: local };
}

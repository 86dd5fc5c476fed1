import { ZERO } from '../../base/vec3';
import { type Affine, indicesToWorld } from '../../model/placement';
import type { Grid } from '../../tree/grid';
import { untouchedTransform } from './placed-lattice';
import { inFrame, type Placement, placementOf } from './recorded-frame';
import { turned } from './up-axis';

export const SOURCE_FRAME: Placement = { originShift: ZERO };

/** Two frames are the same if they take a corner to the same place. */
function signatureOf({ originShift, up }: Placement): string {
  return [originShift, turned([1, 2, 3], up)].join();
}

/** From the grid's indices to a file's coordinates. It has the bits of the grid's own file wherever those still apply. */
export function transformIn(grid: Pick<Grid, 'lattice' | 'placement' | 'metadata'>, frame = SOURCE_FRAME): Affine {
  const isOwnFrame = grid.metadata && signatureOf(placementOf(grid.metadata)) === signatureOf(frame);
  return (isOwnFrame && untouchedTransform(grid)) || inFrame(indicesToWorld(grid), frame);
}

import filters from '../../../shaders/ops/level-set/filters.wgsl';
import { CapacityError } from '../../base/errors';
import { formatCount } from '../../base/format';
import type { Gpu } from '../../gpu/gpu';
import type { Grid } from '../../tree/grid';
import type { Cancellable } from '../../tree/source';
import { bandOf, fixed } from './band';
import { atLeastWide, type Change, inTurn, rebuild, withWidth } from './rebuild';
import { blur, extend, redistance } from './solve';

/** In voxels. Channels follow fastest within a leaf's width. */
const STRIDE = 7;
const MAX_OFFSET = 4096;
/** The mean of 27 voxels beside the surface needs distances this far from it. */
export const SMOOTHING_WIDTH = 2.75;

/** Moves the surface of a closed band outward by so many voxels, or inward if they are negative. */
export async function offsetBy(gpu: Gpu, grid: Grid, voxels: number, { signal }: Cancellable): Promise<Grid> {
  const total = Math.abs(voxels);
  if (!(total <= MAX_OFFSET)) {
    const message = `An offset of ${formatCount(total)} voxels is too far: the most is ${formatCount(MAX_OFFSET)}.`;
    throw new CapacityError(`${message} Use a smaller distance or larger voxels.`, (total / MAX_OFFSET) ** 3);
  }
  const { width } = bandOf(grid);
  const count = Math.ceil(total / STRIDE);
  const distance = total / count;
  const strides = Array.from(
    { length: count },
    (_, stride): Change =>
      (current) =>
        rebuild(gpu, current, {
          reach: distance + 1,
          swaps: voxels < 0,
          signal,
          async change(bricks) {
            await extend(bricks, width, width + distance, { solvesInside: false });
            bricks.run(filters, 'grow', { growing: { distance: fixed(distance), width: fixed(width) } });
            // The next stride reads only the side that it moves to, which is true already.
            if (stride === count - 1) await redistance(bricks, width);
          },
        }),
  );
  return inTurn(grid, strides);
}

/** Evens out a closed band: each pass takes the mean distance of the 27 voxels around each. */
export function smoothBy(gpu: Gpu, grid: Grid, passes: number, { signal }: Cancellable): Promise<Grid> {
  const { width } = bandOf(grid);
  const pass: Change = (current) =>
    rebuild(gpu, current, {
      reach: 1,
      signal,
      async change(bricks) {
        await blur(bricks, bandOf(current).width);
        await redistance(bricks, bandOf(current).width);
      },
    });
  return inTurn(grid, [
    (current) => atLeastWide(gpu, current, SMOOTHING_WIDTH, { signal }),
    ...Array<Change>(passes).fill(pass),
    (current) => withWidth(gpu, current, width, { signal }),
  ]);
}

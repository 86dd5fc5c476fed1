import { dispose } from '../../base/disposable';
import { type Box, extentOf } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import type { Grid } from '../../tree/grid';
import type { Cancellable } from '../../tree/source';
import { bandFor, bandOf } from './band';
import { Bricks } from './bricks';
import { followed } from './channels';
import { emit } from './emit';
import { extend } from './solve';

export interface Rebuilding extends Cancellable {
  /** How far from the old band the new one may lie: so many voxels, or by a box of offsets. */
  readonly reach: number | Box;
  /** `change` sees the level set with its inside and outside exchanged. */
  readonly swaps?: boolean;
  /** Of the new band, in voxels. The default is the old one's. */
  readonly width?: number;
  change(bricks: Bricks): Promise<void>;
}

/** Makes a closed band anew from bricks that hold all of the old one. */
export async function rebuild(gpu: Gpu, grid: Grid, how: Rebuilding): Promise<Grid> {
  const { reach, swaps, width, signal } = how;
  using result = await (async () => {
    using bricks = await Bricks.near(gpu, [grid.topology], reach, how);
    bricks.load(grid, { swaps });
    await how.change(bricks);
    return await emit(bricks, grid, width ? bandFor(grid, width) : bandOf(grid), { swaps, signal });
  })();
  const furthest = typeof reach === 'number' ? reach : Math.min(extentOf(reach), 8);
  return await followed(gpu, result, grid, furthest, how);
}

export type Change = (grid: Grid) => Promise<Grid>;

/** Applies the changes in turn, and frees each result once the next is made. */
export async function inTurn(grid: Grid, changes: Iterable<Change>): Promise<Grid> {
  let current = grid.share();
  for (const change of changes) {
    const previous = current;
    current = await change(previous).finally(() => dispose(previous));
  }
  return current;
}

/** The same surface in a band of another width. */
export async function withWidth(gpu: Gpu, grid: Grid, width: number, { signal }: Cancellable): Promise<Grid> {
  const old = bandOf(grid).width;
  if (Math.abs(width - old) < 2 ** -10) return grid.share();
  const reach = width > old ? width - old + 1 : 0;
  async function change(bricks: Bricks): Promise<void> {
    if (width > old) await extend(bricks, old, width);
  }
  return rebuild(gpu, grid, { reach, width, signal, change });
}

/** The level set with a band at least this wide. */
export function atLeastWide(gpu: Gpu, grid: Grid, width: number, options: Cancellable): Promise<Grid> {
  return withWidth(gpu, grid, Math.max(width, bandOf(grid).width), options);
}

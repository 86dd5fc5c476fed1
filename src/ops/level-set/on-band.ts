import type { Gpu } from '../../gpu/gpu';
import { Grid } from '../../tree/grid';
import type { Cancellable } from '../../tree/source';
import { toLevelSet } from './convert';
import { type Change, inTurn } from './rebuild';

/** Applies changes to any grid as a closed band, and shifts the indices to the result as every operation does. */
export function onBand(gpu: Gpu, grid: Grid, { signal }: Cancellable, ...changes: Change[]): Promise<Grid> {
  return inTurn(grid, [
    (given) => toLevelSet(gpu, given, { signal }),
    ...changes,
    (result) => Grid.place(gpu, result, { signal }),
  ]);
}

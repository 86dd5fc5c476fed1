import type { GridImage } from '../src/formats/nvdb/image/image';
import { indexImage } from '../src/formats/nvdb/image/index-image';
import { valueImage, type Volume } from '../src/formats/nvdb/image/value-image';
import type { Gpu } from '../src/gpu/gpu';
import { storedField } from '../src/tree/channels/field';
import type { Grid } from '../src/tree/grid';
import type { Job, Outcome } from './measure';

export const name = 'grid';

/** Yields each job under its name. A job is valid until the next is asked for. */
export type Jobs = AsyncGenerator<[string, Job]>;

export async function serialised(made: GridImage | Promise<GridImage>): Promise<Outcome> {
  using image = await made;
  using bytes = await image.toBuffers();
  return { voxels: image.description.voxels, leaves: image.description.leaves, bytes: image.size };
}

export function asIndexGrid(gpu: Gpu, build: () => Promise<Grid>): Job['run'] {
  return async () => {
    using grid = await build();
    return await serialised(indexImage(gpu, grid, { name }));
  };
}

/** The grid's `value` channel in a float grid, with statistics in every node. */
export function asFloatGrid(gpu: Gpu, grid: Grid, volume: Partial<Volume> = {}): Promise<Outcome> {
  const channel = grid.own;
  if (!channel) throw new Error('The grid has no values');
  return serialised(valueImage(gpu, grid, { name, field: storedField(channel), ...volume }));
}

export function exactly(voxels: number): Job['voxels'] {
  return [voxels, voxels];
}

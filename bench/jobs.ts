import type { Gpu } from '../src/gpu/gpu';
import type { Grid } from '../src/grid/grid';
import type { GridImage } from '../src/grid/serialise/image';
import { indexImage } from '../src/grid/serialise/index-image';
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

export function exactly(voxels: number): Job['voxels'] {
  return [voxels, voxels];
}

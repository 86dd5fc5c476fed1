import type { FileGrid, OpenedInput } from '../definition';
import { decodeGrid } from './decode';
import { openNvdb } from './open';

export async function nvdbGrids({ bytes, name }: OpenedInput): Promise<FileGrid[]> {
  const { grids } = await openNvdb(bytes, name);
  return grids.map((grid) => ({ name: grid.header.name, read: (reading) => decodeGrid(grid, reading) }));
}

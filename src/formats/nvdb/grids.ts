import type { LeafGrid, StoredForm } from '../../model/leaf-grid';
import type { ReadOptions } from '../../model/points';
import type { FileGrid, OpenedInput } from '../definition';
import { decodeGrid } from './decode';
import { isPointGrid } from './leaf-values';
import { openNvdb, type StoredGrid } from './open';

async function formOf(grid: StoredGrid, decoded: LeafGrid): Promise<StoredForm> {
  if (!isPointGrid(grid.header))
    return { grids: [grid], holds: grid.header.type.startsWith('Fp') ? 'codes' : undefined };
  const { storedPoints } = await import('./point-grid/read');
  return { grids: [grid], holds: 'points', points: await storedPoints(grid, decoded) };
}

async function readGrid(grid: StoredGrid, options?: ReadOptions): Promise<LeafGrid> {
  const decoded = await decodeGrid(grid, options);
  return { ...decoded, form: await formOf(grid, decoded) };
}

export async function nvdbGrids({ bytes, name }: OpenedInput): Promise<FileGrid[]> {
  const { grids } = await openNvdb(bytes, name);
  return grids.map((grid) => ({ name: grid.header.name, read: (reading) => readGrid(grid, reading) }));
}

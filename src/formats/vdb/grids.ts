import type { ReadOptions } from '../../model/points';
import type { FileGrid, OpenedInput } from '../definition';
import { readVdb } from './read/index';

export async function vdbGrids({ bytes, name }: OpenedInput, options?: ReadOptions): Promise<FileGrid[]> {
  return (await readVdb(bytes, name, options)).map((grid) => ({ name: grid.name, read: async () => grid }));
}

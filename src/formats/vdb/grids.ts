import type { ReadOptions } from '../../model/points';
import type { FileGrid, OpenedInput } from '../definition';
import { openVdb } from './read/index';

export function vdbGrids({ bytes, name }: OpenedInput, options?: ReadOptions): Promise<FileGrid[]> {
  return openVdb(bytes, name, options);
}

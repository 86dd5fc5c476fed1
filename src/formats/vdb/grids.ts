import type { ReadOptions } from '../../model/points';
import type { FileGrid, OpenedInput } from '../definition';
import { withPiecesJoined } from './pieces';
import { openVdb } from './read/index';

export async function vdbGrids({ bytes, name }: OpenedInput, options?: ReadOptions): Promise<FileGrid[]> {
  return withPiecesJoined(await openVdb(bytes, name, options), options);
}

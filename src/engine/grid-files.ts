import { InputError } from '../base/errors';
import type { LeafGrid } from '../model/leaf-grid';
import { decodeGrid } from '../formats/nvdb/decode';
import { type NvdbFile, openNvdb } from '../formats/nvdb/open';
import { type Input, type OpenedInput, openInput } from './open';
import type { ReadOptions } from '../model/points';

/** A grid of a `.nvdb` or `.vdb` file. */
export interface FileGrid {
  readonly name: string;
  read(options?: ReadOptions): Promise<LeafGrid>;
}

export function holdsGrids({ kind }: OpenedInput): boolean {
  return kind === 'nvdb' || kind === 'vdb';
}

const listed = new WeakMap<OpenedInput, FileGrid[]>();

export async function gridsIn(opened: OpenedInput, options?: ReadOptions): Promise<FileGrid[]> {
  const grids = listed.get(opened) ?? (await listGrids(opened, options));
  listed.set(opened, grids);
  return grids;
}

async function listGrids(opened: OpenedInput, options?: ReadOptions): Promise<FileGrid[]> {
  const { kind, bytes, name } = opened;
  if (!holdsGrids(opened)) throw new InputError(`${name}: is not a .nvdb or .vdb file`);
  if (kind === 'vdb') {
    const { readVdb } = await import('../formats/vdb/read/index');
    return (await readVdb(bytes, name, options)).map((grid) => ({ name: grid.name, read: async () => grid }));
  }
  const { grids } = await openNvdb(bytes, name);
  return grids.map((grid) => ({ name: grid.header.name, read: (reading) => decodeGrid(grid, reading) }));
}

/** Reads the headers of a `.nvdb` file, for `inspect`, `validate`, `merge` and `split`. None of them needs a GPU. */
export async function openNvdbFile(input: Input): Promise<NvdbFile> {
  const { kind, bytes, name } = await openInput(input);
  if (kind !== 'nvdb') throw new InputError(`${name}: is not a .nvdb file`);
  return openNvdb(bytes, name);
}

import { InputError } from '../base/errors';
import type { Input } from '../formats/bytes/sources';
import type { FileGrid, OpenedInput } from '../formats/definition';
import { nvdbFormat } from '../formats/nvdb/definition';
import type { NvdbFile } from '../formats/nvdb/open';
import type { ReadOptions } from '../model/points';
import { openInput } from './open';

export function holdsGrids({ format, points }: OpenedInput): boolean {
  return format.readGrids !== undefined && !points;
}

const listed = new WeakMap<OpenedInput, FileGrid[]>();

export async function gridsIn(opened: OpenedInput, options?: ReadOptions): Promise<FileGrid[]> {
  const grids = listed.get(opened) ?? (await listGrids(opened, options));
  listed.set(opened, grids);
  return grids;
}

async function listGrids(opened: OpenedInput, options?: ReadOptions): Promise<FileGrid[]> {
  if (!opened.format.readGrids || opened.points)
    throw new InputError(`${opened.name}: is not a .nvdb or .vdb file, nor a dense array`);
  return opened.format.readGrids(opened, options);
}

/** Reads only the headers. */
export async function openNvdbFile(input: Input): Promise<NvdbFile> {
  const { format, bytes, name } = await openInput(input);
  if (format !== nvdbFormat) throw new InputError(`${name}: is not a .nvdb file`);
  return (await import('../formats/nvdb/open')).openNvdb(bytes, name);
}

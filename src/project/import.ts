import type { ByteSource } from '../base/bytes';
import { InputError } from '../base/errors';
import { quote, withFileName } from '../base/naming';
import { bytesOf, nameOf } from '../readers/bytes/sources';
import { type Input, type OpenedInput, openInput } from '../readers/open';
import type { ReadOptions } from '../readers/points';
import { gridsIn, holdsGrids } from './grid-files';
import { createGrid, type GridRecipe, type Recipe, type Source, type SourceFiles, type SourceKind } from './recipe';

export interface ImportOptions extends ReadOptions {
  /** One grid for each file, and for each grid in a file, in place of one for them all. */
  readonly separate?: boolean;
  /** The grids to take from `.nvdb` and `.vdb` files, by name or number. The default is all of them. */
  readonly grids?: readonly string[];
  /** What the new grids start with. */
  readonly settings?: Partial<Omit<GridRecipe, 'inputs'>>;
}

export interface Imported {
  readonly recipe: Recipe;
  /** Those of the new sources. */
  readonly files: SourceFiles;
  /** What each new source holds, by its id. */
  readonly kinds: ReadonlyMap<string, SourceKind>;
}

/** Opening a gzipped file or a `.vdb` reads all of it, so the first evaluation takes over what importing opened. */
const justImported = new WeakMap<Source, { readonly input: Input; readonly opened: OpenedInput }>();

export async function openSource(source: Source, input: Input, options: ReadOptions): Promise<OpenedInput> {
  const known = justImported.get(source);
  justImported.delete(source);
  return known?.input === input ? known.opened : openInput(input, options);
}

function stemOf(fileName: string): string {
  return fileName.replace(/(?<=.)(\.copc)?\.[^.]+(\.gz)?$/i, '');
}

/** Adds files to a recipe, after reading enough of each to refuse one that is not what it seems. */
export async function importFiles(
  recipe: Recipe,
  inputs: readonly Input[],
  { separate, grids: chosen, settings, ...reading }: ImportOptions = {},
): Promise<Imported> {
  const kinds = new Map<string, SourceKind>();
  const files = new Map<string, Input>();
  const sources: Source[] = [];
  const parts: Pick<GridRecipe, 'name' | 'inputs'>[] = [];
  // Beside a .gltf, a .bin is its buffer and not a KITTI scan.
  const hasGltf = inputs.some((input) => /\.gltf$/i.test(nameOf(input)));
  const buffers = inputs.filter((input) => hasGltf && /\.bin$/i.test(nameOf(input)));
  for (const input of inputs) {
    reading.signal?.throwIfAborted();
    const [id, name] = [crypto.randomUUID(), nameOf(input)];
    files.set(id, input);
    const source = { kind: 'file', id, name, fileName: name, size: (await bytesOfNamed(input)).size } as const;
    sources.push(source);
    if (buffers.includes(input)) continue;
    const opened = await openInput(input, reading);
    justImported.set(source, { input, opened });
    kinds.set(id, holdsGrids(opened) ? 'grids' : opened.hasFaces ? 'mesh' : 'points');
    if (!holdsGrids(opened)) {
      parts.push({ name: stemOf(name), inputs: [{ source: id }] });
      continue;
    }
    const stored = (await gridsIn(opened, reading)).map((grid, index) => ({
      name: grid.name,
      inputs: [{ source: id, grid: index }],
    }));
    const taken = stored.filter(
      (grid, index) => chosen?.some((word) => word === grid.name || word === String(index)) ?? true,
    );
    if (taken.length === 0) {
      throw new InputError(
        `${name}: has no such grid. It has: ${stored.map((grid) => quote(grid.name)).join(', ') || 'none'}`,
      );
    }
    parts.push(...(separate || chosen ? taken : [{ name: taken[0].name, inputs: [{ source: id }] }]));
  }
  if (parts.length === 0) throw new InputError('There is nothing to open.');
  const wanted = separate ? parts : [{ name: parts[0].name, inputs: parts.flatMap((part) => part.inputs) }];
  const grids = wanted.map((part) => createGrid({ ...part, ...settings }));
  return {
    recipe: { ...recipe, sources: [...recipe.sources, ...sources], grids: [...recipe.grids, ...grids] },
    files,
    kinds,
  };
}

/** The bytes as they are stored, even if gzipped. */
export function bytesOfNamed(input: Input): Promise<ByteSource> {
  return bytesOf(input).catch((error: unknown) => Promise.reject(withFileName(nameOf(input), error)));
}

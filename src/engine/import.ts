import { dequal } from 'dequal/lite';
import type { ByteSource } from '../base/bytes';
import { InputError } from '../base/errors';
import { quote, withFileName } from '../base/naming';
import { bytesOf, type Input, nameOf } from '../formats/bytes/sources';
import type { OpenedInput } from '../formats/definition';
import { namesColors, stemOf as kindOf } from '../formats/volume/names';
import { type PointSource, prefetchFrom, type ReadOptions } from '../model/points';
import { Companions } from './companions';
import { gridsIn, holdsGrids } from './grid-files';
import { openInput, type OpenOptions } from './open';
import {
  createGrid,
  type FileSource,
  type GridRecipe,
  type Recipe,
  type Source,
  type SourceFiles,
  type SourceKind,
} from './recipe';

export interface ImportOptions extends OpenOptions {
  /**
   * One grid for each file, and for each grid in a file, in place of one for them all. With `volumes`, a file's grids
   * stay together as the fields of one volume, unless it is a batch of several of one kind.
   */
  readonly separate?: boolean | 'volumes';
  /** The grids to take from `.nvdb` and `.vdb` files, by name or number. The default is all of them. */
  readonly grids?: readonly string[];
  /** Has workers start on the first points, for an evaluation that follows at once. */
  readonly prefetches?: boolean;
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
const justImported = new WeakMap<
  object,
  { readonly source: Source; readonly input: Input; readonly opened: OpenedInput }
>();

/** A source may come back as a clone, from another thread. A path cannot be held weakly. */
const keyOf = (source: Source, input: Input) => (typeof input === 'string' ? source : input);

export async function openSource(source: Source, input: Input, options: ReadOptions): Promise<OpenedInput> {
  const known = justImported.get(keyOf(source, input));
  justImported.delete(keyOf(source, input));
  if (known?.input === input && dequal(known.source, source)) return known.opened;
  const columns = source.kind === 'file' ? source.columns : undefined;
  // Importing settles any doubt. A project that names no columns was made with the likeliest reading.
  return openInput(input, { ...options, columns, askColumns: (_, table) => table.columns });
}

export function stemOf(fileName: string): string {
  return fileName.replace(/(?<=.)(\.copc)?\.[^.]+(\.gz)?$/i, '');
}

export async function describeFile(input: Input): Promise<FileSource> {
  const name = nameOf(input);
  return { kind: 'file', id: crypto.randomUUID(), name, fileName: name, size: (await bytesOfNamed(input)).size };
}

type Part = Pick<GridRecipe, 'name' | 'inputs'>;

function joined(parts: readonly Part[]): Part {
  return { name: parts[0].name, inputs: parts.flatMap(({ inputs }) => inputs) };
}

function withColorsJoined(parts: readonly Part[]): Part[] {
  const groups: Part[][] = [];
  for (const part of parts) {
    const last = groups.at(-1);
    if (last?.length === 1 && !namesColors(last[0]) && namesColors(part)) last.push(part);
    else groups.push([part]);
  }
  return groups.map(joined);
}

/** Adds files to a recipe, after reading enough of each to refuse one that is not what it seems. */
export async function importFiles(
  recipe: Recipe,
  inputs: readonly Input[],
  { separate, grids: chosen, settings, prefetches, ...reading }: ImportOptions = {},
): Promise<Imported> {
  const kinds = new Map<string, SourceKind>();
  const files = new Map<string, Input>();
  const parts: Part[] = [];
  const unmatched = new Set(chosen);
  const clouds: PointSource[] = [];
  const sources: FileSource[] = [];
  for (const input of inputs) sources.push(await describeFile(input));
  const companions = new Companions(sources);
  for (const [index, source] of sources.entries()) {
    reading.signal?.throwIfAborted();
    const [{ id, name }, input] = [source, inputs[index]];
    files.set(id, input);
    if (companions.ids.has(id)) continue;
    const opened = await openInput(input, reading);
    const own = await companions.of(opened, { ...reading, siblings: inputs });
    if (own.length > 0) sources[index] = { ...source, companions: own };
    if (opened.columns) sources[index] = { ...sources[index], columns: opened.columns };
    justImported.set(keyOf(sources[index], input), { source: sources[index], input, opened });
    kinds.set(id, holdsGrids(opened) ? 'grids' : opened.hasFaces ? 'mesh' : 'points');
    if (prefetches && opened.points && !opened.hasFaces) {
      clouds.push(opened.points);
      prefetchFrom(clouds, 0);
    }
    if (!holdsGrids(opened)) {
      parts.push({ name: stemOf(name), inputs: [{ source: id }] });
      continue;
    }
    const stored = (await gridsIn(opened, reading)).map((grid, index) => ({
      name: grid.name,
      inputs: [{ source: id, grid: index }],
    }));
    const taken = stored.filter(
      (grid, index) => chosen?.some((word) => [grid.name, `${index}`].includes(word)) ?? true,
    );
    stored.forEach((grid, index) => [grid.name, `${index}`].forEach((word) => unmatched.delete(word)));
    if (taken.length === 0) {
      throw new InputError(
        `${name}: has no such grid. It has: ${stored.map((grid) => quote(grid.name)).join(', ') || 'none'}`,
      );
    }
    const volumes = withColorsJoined(taken);
    const isBatch = new Set(volumes.map((part) => kindOf(part.name))).size < volumes.length;
    if (separate === 'volumes' && isBatch) parts.push(...volumes);
    else if (separate === true || chosen) parts.push(...taken);
    else parts.push({ name: volumes.length > 1 ? stemOf(name) : taken[0].name, inputs: [{ source: id }] });
  }
  for (const word of unmatched) throw new InputError(`No .nvdb or .vdb input has the grid ${quote(word)}.`);
  if (parts.length === 0) throw new InputError('There is nothing to open.');
  await clouds.at(0)?.prefetch?.();
  const wanted = separate ? parts : [joined(parts)];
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

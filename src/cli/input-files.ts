import { readdir, realpath } from 'node:fs/promises';
import { basename, extname, join, relative } from 'node:path';
import { InputError } from '../base/errors';
import { counted } from '../base/format';
import { holdsGrids } from '../engine/grid-files';
import { bytesOfNamed } from '../engine/import';
import { openInput } from '../engine/open';
import { INPUT_EXTENSIONS } from '../engine/registry/formats';
import { byteText, readUpTo } from '../formats/bytes/read';
import { failure, identityOf, statIfAny } from './output';
import { UsageError } from './terminal';

export interface InputFile {
  readonly path: string;
  /** The path below the folder that was given, or else the file's name. */
  readonly name: string;
  /** It was found in a folder, and not named itself. */
  readonly isListed?: boolean;
}

export interface InputFiles {
  readonly files: readonly InputFile[];
  readonly notices: readonly string[];
}

/** Within this, each format that Voxleaf can sign has its writer's name. */
const SIGNED_BYTES = 512;

/** @param visited The folders so far, by their real paths, so that no link leads in a circle or to the same files twice. */
async function filesIn(folder: string, visited = new Set<string>()): Promise<string[]> {
  const real = await realpath(folder).catch(failure(folder, 'read'));
  if (visited.has(real)) return [];
  visited.add(real);
  const files = [];
  const entries = await readdir(folder, { withFileTypes: true }).catch(failure(folder, 'read'));
  // The order numbers the points, so it must not depend on the file system or the locale.
  for (const entry of entries.filter(({ name }) => !name.startsWith('.')).sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = join(folder, entry.name);
    const target = entry.isSymbolicLink() ? await statIfAny(path) : entry;
    files.push(target?.isDirectory() ? await filesIn(path, visited) : [path]);
  }
  return files.flat();
}

/** How far down the line of things that are made of one another a file lies. */
const STAGES = { source: 0, product: 1, listing: 2 } as const;

/**
 * A grid has no room for its writer's name, and beside points or meshes is what was built from them. Tables of voxels, dense
 * arrays and MagicaVoxel models are made of grids in turn.
 */
async function stageOf(path: string): Promise<number> {
  if (/\.n?vdb$/i.test(path)) return STAGES.product;
  if (/\.vox$/i.test(path)) return STAGES.listing;
  if (/\.npy$/i.test(path))
    return (await openInput(path).then(holdsGrids, () => false)) ? STAGES.listing : STAGES.source;
  const head = byteText(await readUpTo(await bytesOfNamed(path), 0, SIGNED_BYTES));
  return /^x,y,z,i,j,k\b/.test(head) ? STAGES.listing : head.includes('Voxleaf') ? STAGES.product : STAGES.source;
}

/** Those that earlier builds left among their sources. A folder of one stage only, such as one of tiles, has none. */
async function earlierOutputs(paths: readonly string[]): Promise<string[]> {
  const stages: number[] = [];
  for (const path of paths) stages.push(await stageOf(path));
  const first = stages.reduce((a, b) => Math.min(a, b));
  return paths.filter((_, at) => stages[at] > first);
}

/** By identity, because links give one file several paths. */
async function otherThan(output: string | undefined, paths: string[]): Promise<string[]> {
  const written = output && (await identityOf(output));
  if (!written) return paths;
  const identities = await Promise.all(paths.map(identityOf));
  return paths.filter((_, at) => identities[at] !== written);
}

/** Replaces each folder with the files in and below it that Voxleaf reads, other than the output and earlier ones. */
export async function inputFiles(paths: readonly string[], output?: string): Promise<InputFiles> {
  const [files, notices] = [[] as InputFile[][], [] as string[]];
  for (const path of paths) {
    const found = await statIfAny(path);
    if (!found && /^[\d.]+(e-?\d+)?$/.test(path))
      throw new UsageError(`${path} is not a file. Write an option's numbers with commas and no spaces, as in 1,1,2.`);
    if (!found?.isDirectory()) {
      files.push([{ path, name: basename(path) }]);
      continue;
    }
    const all = await otherThan(output, await filesIn(path));
    const known = all.filter((file) => INPUT_EXTENSIONS.includes(extname(file).slice(1).toLowerCase()));
    if (known.length === 0) throw new InputError(`${path}: has no files in a format that Voxleaf reads`);
    if (known.length < all.length)
      notices.push(`${path}: Left out ${all.length - known.length} of ${all.length} files, in other formats.`);
    const earlier = new Set(await earlierOutputs(known));
    if (earlier.size > 0) {
      const [first] = earlier;
      const which = `${counted(earlier.size, 'earlier output')}, such as ${relative(path, first)}`;
      notices.push(`${path}: Left out ${which}. Name a file to include it.`);
    }
    files.push(
      known
        .filter((file) => !earlier.has(file))
        .map((file) => ({ path: file, name: relative(path, file), isListed: true })),
    );
  }
  return { files: files.flat(), notices };
}

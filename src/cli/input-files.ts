import { readdir } from 'node:fs/promises';
import { extname, join, resolve } from 'node:path';
import { InputError } from '../base/errors';
import { INPUT_EXTENSIONS } from '../engine/registry/formats';
import { failure, statIfAny } from './output';
import { UsageError } from './terminal';

async function filesIn(folder: string): Promise<string[]> {
  const files = [];
  const entries = await readdir(folder, { withFileTypes: true }).catch(failure(folder, 'read'));
  // The order numbers the points, so it must not depend on the file system or the locale.
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = join(folder, entry.name);
    if (!entry.name.startsWith('.')) files.push(...(entry.isDirectory() ? await filesIn(path) : [path]));
  }
  return files;
}

/** Replaces each folder with the files in and below it that Voxleaf reads, other than the output. */
export async function inputFiles(
  paths: readonly string[],
  output: string,
): Promise<{ files: string[]; notices: string[] }> {
  const [files, notices] = [[] as string[][], [] as string[]];
  for (const path of paths) {
    const found = await statIfAny(path);
    if (!found && /^[\d.]+(e-?\d+)?$/.test(path))
      throw new UsageError(`${path} is not a file. Write an option's numbers with commas and no spaces, as in 1,1,2.`);
    if (!found?.isDirectory()) {
      files.push([path]);
      continue;
    }
    const all = (await filesIn(path)).filter((file) => resolve(file) !== resolve(output));
    const known = all.filter((file) => INPUT_EXTENSIONS.includes(extname(file).slice(1).toLowerCase()));
    if (known.length === 0) throw new InputError(`${path}: has no files in a format that Voxleaf reads`);
    if (known.length < all.length)
      notices.push(`${path}: Left out ${all.length - known.length} of ${all.length} files, in other formats.`);
    files.push(known);
  }
  return { files: files.flat(), notices };
}

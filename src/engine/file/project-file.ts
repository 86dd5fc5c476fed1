import type { ByteSource } from '../../base/bytes';
import { CapacityError, InputError } from '../../base/errors';
import { formatBytes } from '../../base/format';
import { withFileName } from '../../base/naming';
import { byteText, readUpTo } from '../../formats/bytes/read';
import { type Input, memoryBytes, nameOf } from '../../formats/bytes/sources';
import { bytesOfNamed } from '../import';
import type { FileSource, Recipe, SourceFiles } from '../recipe';
import { unzipped, zipped } from './archive';
import { gatherCompanions } from './gather';
import { recipeFromJson, recipeToJson } from './schema';

const RECIPE_ENTRY = 'project.json';
/** A project is read into memory whole. */
const MAX_EMBEDDED_BYTES = 2 ** 29;
const MAX_RECIPE_BYTES = 2 ** 28;
const MAX_PROJECT_BYTES = MAX_EMBEDDED_BYTES + MAX_RECIPE_BYTES;

export interface OpenedProject {
  readonly recipe: Recipe;
  readonly files: SourceFiles;
  /** The sources that the project only refers to. */
  readonly missing: readonly FileSource[];
}

function namingFaults(name: string, { size, read }: ByteSource): ByteSource {
  return {
    size,
    read: (offset, length) => read(offset, length).catch((error) => Promise.reject(withFileName(name, error))),
  };
}

function fileSources({ sources }: Recipe) {
  return sources.flatMap((source, index) => (source.kind === 'file' ? [{ source, entry: `sources/${index}` }] : []));
}

/** A ZIP of the recipe and of as many sources as fit `embedLimit` bytes. It only names the others. */
export async function writeProject(
  project: Recipe,
  given: SourceFiles,
  { embedLimit = MAX_EMBEDDED_BYTES, signal }: { readonly embedLimit?: number; readonly signal?: AbortSignal } = {},
): Promise<{ stream: ReadableStream<Uint8Array>; referenced: FileSource[] }> {
  const { recipe, files } = await gatherCompanions(project, given, { signal });
  const text = new TextEncoder().encode(recipeToJson(recipe));
  if (text.length > MAX_RECIPE_BYTES)
    throw new CapacityError(`A project's steps may take ${formatBytes(MAX_RECIPE_BYTES)}.`);
  const entries = new Map([[RECIPE_ENTRY, memoryBytes(text)]]);
  const referenced = [];
  let room = Math.min(embedLimit, MAX_EMBEDDED_BYTES);
  for (const { source, entry } of fileSources(recipe)) {
    const input = files.get(source.id);
    if (input === undefined || source.size > room) {
      referenced.push(source);
    } else {
      entries.set(entry, namingFaults(source.fileName, await bytesOfNamed(input)));
      room -= source.size;
    }
  }
  return { stream: zipped(entries, signal), referenced };
}

/** Reads a `.voxleaf` file, or the bare JSON of its recipe. */
export async function readProject(input: Input): Promise<OpenedProject> {
  try {
    const source = await bytesOfNamed(input);
    if (source.size > MAX_PROJECT_BYTES) throw new InputError('is too large to be a Voxleaf project');
    const isZip = byteText(await readUpTo(source, 0, 2)) === 'PK';
    const entries = isZip ? await unzipped(source, MAX_PROJECT_BYTES) : undefined;
    const text = entries ? entries.get(RECIPE_ENTRY) : await source.read(0, source.size);
    const recipe = recipeFromJson(new TextDecoder().decode(text?.subarray(0, MAX_RECIPE_BYTES)));
    const [files, missing] = [new Map<string, Input>(), [] as FileSource[]];
    for (const { source, entry } of fileSources(recipe)) {
      const content = entries?.get(entry);
      if (content) files.set(source.id, { name: source.fileName, bytes: content });
      else missing.push(source);
    }
    return { recipe, files, missing };
  } catch (error) {
    throw withFileName(nameOf(input), error);
  }
}

/** Throws unless `input` can be the file that the project refers to. */
export async function checkReplacement(source: FileSource, input: Input): Promise<void> {
  const { size } = await bytesOfNamed(input);
  if (size !== source.size) {
    throw new InputError(
      `${nameOf(input)}: has ${size} bytes, and the project's ${source.fileName} had ${source.size}`,
    );
  }
}

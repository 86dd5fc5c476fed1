import { strFromU8, strToU8, unzipSync, Zip, ZipPassThrough } from 'fflate';
import type { ByteSource } from '../../base/bytes';
import { CapacityError, InputError } from '../../base/errors';
import { formatBytes } from '../../base/format';
import { withFileName } from '../../base/naming';
import { streamOf } from '../../nvdb/streams';
import { windows } from '../../nvdb/windows';
import { memoryBytes, nameOf } from '../../readers/bytes/sources';
import type { Input } from '../../readers/open';
import { bytesOfNamed } from '../import';
import type { FileSource, Recipe, SourceFiles } from '../recipe';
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

function fileSources({ sources }: Recipe) {
  return sources.flatMap((source, index) => (source.kind === 'file' ? [{ source, entry: `sources/${index}` }] : []));
}

async function* zipChunks(entries: ReadonlyMap<string, ByteSource>, signal?: AbortSignal): AsyncGenerator<Uint8Array> {
  const ready: Uint8Array[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    ready.push(chunk);
  });
  for (const [name, bytes] of entries) {
    // A fixed date makes equal projects equal files.
    const entry = Object.assign(new ZipPassThrough(name), { mtime: new Date(2000, 0) });
    zip.add(entry);
    for await (const window of windows(bytes, 0, bytes.size, signal)) {
      entry.push(window);
      yield* ready.splice(0);
    }
    entry.push(new Uint8Array(), true);
  }
  zip.end();
  yield* ready;
}

/** A ZIP of the recipe and of as many sources as fit `embedLimit` bytes. It only names the others. */
export async function writeProject(
  recipe: Recipe,
  files: SourceFiles,
  { embedLimit = MAX_EMBEDDED_BYTES, signal }: { readonly embedLimit?: number; readonly signal?: AbortSignal } = {},
): Promise<{ stream: ReadableStream<Uint8Array>; referenced: FileSource[] }> {
  const text = strToU8(recipeToJson(recipe));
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
      entries.set(entry, await bytesOfNamed(input));
      room -= source.size;
    }
  }
  return { stream: streamOf(zipChunks(entries, signal)), referenced };
}

function unzipped(bytes: Uint8Array): Partial<Record<string, Uint8Array>> {
  let total = 0;
  try {
    return unzipSync(bytes, {
      filter({ originalSize, size }) {
        total += Math.max(originalSize, size);
        if (total > MAX_PROJECT_BYTES) throw new CapacityError(`unpacks to over ${formatBytes(MAX_PROJECT_BYTES)}`);
        return true;
      },
    });
  } catch (error) {
    throw error instanceof InputError ? error : new InputError('is cut short or damaged');
  }
}

/** Reads a `.voxleaf` file, or the bare JSON of its recipe. */
export async function readProject(input: Input): Promise<OpenedProject> {
  try {
    const source = await bytesOfNamed(input);
    if (source.size > MAX_PROJECT_BYTES) throw new InputError('is too large to be a Voxleaf project');
    const bytes = await source.read(0, source.size);
    const entries = strFromU8(bytes.subarray(0, 2)) === 'PK' ? unzipped(bytes) : { [RECIPE_ENTRY]: bytes };
    const recipe = recipeFromJson(new TextDecoder().decode(entries[RECIPE_ENTRY]));
    const [files, missing] = [new Map<string, Input>(), [] as FileSource[]];
    for (const { source, entry } of fileSources(recipe)) {
      const content = entries[entry];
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

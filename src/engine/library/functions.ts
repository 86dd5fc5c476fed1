/** The functions that need no `Engine`, with their arguments checked as its methods' are. */
import * as z from 'zod/mini';
import type { StreamOptions } from '../../base/streams';
import type { Input } from '../../formats/bytes/sources';
import type { ContainerOptions } from '../../formats/nvdb/container';
import * as inspecting from '../../formats/nvdb/inspect';
import * as merging from '../../formats/nvdb/merge';
import type { NvdbFile } from '../../formats/nvdb/open';
import { validateFile } from '../../formats/nvdb/validate';
import { Evaluator } from '../evaluate/evaluator';
import * as exporting from '../export/export';
import * as projects from '../file/project-file';
import { openNvdbFile } from '../grid-files';
import * as importing from '../import';
import { ANY, checkArguments, FILE, FLAG, LIST, listOf, options, TABLES } from './arguments';

type CopyOptions = Omit<ContainerOptions, 'readJoined' | 'countsDown'>;

const NVDB = z.custom((file) => Array.isArray(Object(file).grids), 'a file, as openNvdb gives it');
const RECIPE = z.custom((recipe) => Array.isArray(Object(recipe).sources), 'a recipe');
const SOURCE_FILES = z.instanceof(Map, { error: 'the files that importFiles or readProject gives' });
const NO_OPTIONS = options<StreamOptions>({});
const COPY_OPTIONS = options<CopyOptions>({ magic: ANY, checksum: ANY, codec: ANY });
const GRID_SETTINGS = options<NonNullable<importing.ImportOptions['settings']>>({
  id: ANY,
  name: ANY,
  visible: FLAG,
  resolution: ANY,
  origin: ANY,
  joinSystems: FLAG,
  steps: z.optional(LIST),
  mode: ANY,
  band: ANY,
  radius: ANY,
  gap: ANY,
  channels: ANY,
  shownField: ANY,
  chosenFields: ANY,
});

/** Reads the headers of a `.nvdb` file, for `inspect`, `validate`, `merge` and `split`. None of them needs a GPU. */
export async function openNvdb(input: Input) {
  checkArguments('openNvdb', [FILE], [input]);
  return await openNvdbFile(input);
}

export function inspect(file: NvdbFile) {
  checkArguments('inspect', [NVDB], [file]);
  return inspecting.inspect(file);
}

/** Checks each grid, and its record in the file's directory. */
export async function validate(file: NvdbFile, given?: StreamOptions) {
  checkArguments('validate', [NVDB, NO_OPTIONS], [file, given]);
  return await validateFile(file, given);
}

/** One file with the grids of all the given ones, in order. */
export function merge(files: readonly NvdbFile[], given?: CopyOptions) {
  checkArguments('merge', [listOf(NVDB, 'a list of files, as openNvdb gives them'), COPY_OPTIONS], [files, given]);
  return merging.merge(files, given);
}

/** One file for each grid. */
export function split(file: NvdbFile, given?: CopyOptions) {
  checkArguments('split', [NVDB, COPY_OPTIONS], [file, given]);
  return merging.split(file, given);
}

/** Adds files to a recipe, after reading enough of each to refuse one that is not what it seems. */
export async function importFiles(...given: Parameters<typeof importing.importFiles>) {
  const shape = { ...TABLES, separate: ANY, grids: z.optional(LIST), prefetches: FLAG, settings: GRID_SETTINGS };
  const inputs = listOf(FILE, 'a list of paths, Files or { name, bytes }');
  checkArguments('importFiles', [RECIPE, inputs, options<importing.ImportOptions>(shape)], given);
  return await importing.importFiles(...given);
}

export async function readProject(input: Input) {
  checkArguments('readProject', [FILE], [input]);
  return await projects.readProject(input);
}

/** A `.voxleaf` file, with as many of the sources as fit `embedLimit` bytes. */
export async function writeProject(...given: Parameters<typeof projects.writeProject>) {
  const last = options<NonNullable<(typeof given)[2]>>({ embedLimit: ANY });
  checkArguments('writeProject', [RECIPE, SOURCE_FILES, last], given);
  return await projects.writeProject(...given);
}

/** The format and its settings are the recipe's `export`. */
export async function prepareExport(...given: Parameters<typeof exporting.prepareExport>) {
  const evaluator = z.instanceof(Evaluator, { error: 'an Evaluator' });
  checkArguments('prepareExport', [evaluator, RECIPE, SOURCE_FILES, NO_OPTIONS], given);
  return await exporting.prepareExport(...given);
}

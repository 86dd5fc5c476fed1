import { extname } from 'node:path';
import { counted, formatBytes } from '../base/format';
import { openDevice } from '../engine/device';
import type { GridResult } from '../engine/evaluate/evaluation';
import { Evaluator } from '../engine/evaluate/evaluator';
import { prepareExport } from '../engine/export/export';
import { EXPORT_CHOICES, type ExportSettings, writesSurvivors } from '../engine/export/settings';
import type { Recipe, SourceFiles } from '../engine/recipe';
import { OUTPUT_FORMATS, OUTPUTS } from '../engine/registry/formats';
import { DEFAULT_OUTPUT, writesMesh, writesPointGrid } from '../formats/settings';
import { formatSize } from '../ops/points/fitting-size';
import { writeFiles } from './output';
import { type Terminal, UsageError } from './terminal';

export interface ExportOptions extends Partial<Omit<ExportSettings, 'format'>> {
  readonly output: string;
  readonly memoryBudget?: number;
  readonly quiet?: boolean;
}

const PROJECT_EXTENSION = 'voxleaf';
const NO_GPU = 'No GPU was found, so this ran on a software driver, which is much slower';

function extensionOf(path: string): string {
  return extname(path).slice(1).toLowerCase();
}

/** The settings with what the command line changes. An option that would do nothing is refused. */
export function exportSettings(base: ExportSettings, options: ExportOptions): ExportSettings {
  const extension = extensionOf(options.output);
  const format =
    extension === PROJECT_EXTENSION ? base.format : EXPORT_CHOICES.format.find((known) => known === extension);
  if (!format) {
    throw new UsageError(
      `${options.output}: must end in .${[...EXPORT_CHOICES.format, PROJECT_EXTENSION].join(', .')}`,
    );
  }
  const given = Object.entries(options).filter(([name]) => name in DEFAULT_OUTPUT);
  for (const [name] of given) {
    const formats = OUTPUT_FORMATS.filter((known) => OUTPUTS[known].options.some((option) => option === name));
    if (!formats.includes(format))
      throw new UsageError(`--${name} applies to .${formats.join(' and .')} files, not to .${format}.`);
  }
  const settings = { ...base, ...(options.type && { preset: 'none' as const }), ...Object.fromEntries(given), format };
  if (format === 'vdb' && options.type === 'index') throw new UsageError('--type index needs a .nvdb file.');
  if (options.encoding && !writesPointGrid(settings)) throw new UsageError('--encoding needs --type points.');
  if (options.up && format === 'ply' && !writesMesh(settings))
    throw new UsageError('--up needs --mesh in a .ply file.');
  return settings;
}

function describe({ name, grid, mostPointsInVoxel }: GridResult): string {
  const density = mostPointsInVoxel === undefined ? '' : `, at most ${counted(mostPointsInVoxel, 'point')} a voxel`;
  const counts = `${counted(grid.voxelCount, 'voxel')} in ${counted(grid.topology.leafCount, 'leaf', 'leaves')}`;
  return `${name || 'Unnamed'}: ${counts}, voxel size ${formatSize(grid.lattice.voxelSize)}${density}`;
}

interface Written {
  readonly size: number;
  readonly lines: readonly string[];
  readonly notices: readonly string[];
}

async function saveProject(
  terminal: Terminal,
  recipe: Recipe,
  files: SourceFiles,
  options: ExportOptions,
): Promise<Written> {
  const { writeProject } = await import('../engine/file/project-file');
  const { stream, referenced } = await writeProject(recipe, files, { signal: terminal.host.signal });
  const [size] = await writeFiles([{ path: options.output, stream: () => stream }]);
  return {
    size,
    lines: [],
    notices: referenced.map(({ fileName }) => `${fileName}: Too large to embed. Keep it beside the project.`),
  };
}

async function exportFile(
  terminal: Terminal,
  recipe: Recipe,
  files: SourceFiles,
  options: ExportOptions,
): Promise<Written> {
  const { output, memoryBudget } = options;
  const { signal, device: given } = terminal.host;
  await using device =
    given && memoryBudget === undefined
      ? { ...given, async [Symbol.asyncDispose]() {} }
      : await openDevice({ memoryBudget, device: given?.gpu.device });
  // Only the search for surviving points asks for a result twice.
  const cacheBytes = writesSurvivors(recipe.export) ? undefined : 0;
  await using evaluator = new Evaluator(device, { cacheBytes, onProgress: terminal.progress });
  using file = await prepareExport(evaluator, recipe, files, { signal });
  for (const loss of file.losses) terminal.warn(loss);
  const onProgress = (fraction: number) => terminal.progress({ task: `Writing ${output}`, fraction });
  const [size] = await writeFiles([{ path: output, stream: () => file.stream({ signal, onProgress }) }]);
  const { fields: grids, notices } = file.evaluation;
  const shift = file.originShift.some(Boolean)
    ? [`Add ${file.originShift.join(', ')} to get the source's coordinates`]
    : [];
  // In a container that lacks its GPU's Vulkan driver, nothing else would explain the wait.
  const software = !given && device.gpu.device.adapterInfo.isFallbackAdapter ? [NO_GPU] : [];
  return {
    size,
    lines: [...software, ...grids.map(describe), ...shift],
    notices: [...notices, ...file.notices],
  };
}

/** Notices wait for success, so that a failure is one line. */
export async function writeRecipe(
  terminal: Terminal,
  recipe: Recipe,
  files: SourceFiles,
  options: ExportOptions,
  earlierNotices: readonly string[] = [],
): Promise<void> {
  const write = extensionOf(options.output) === PROJECT_EXTENSION ? saveProject : exportFile;
  const { size, lines, notices } = await write(terminal, recipe, files, options);
  for (const notice of [...earlierNotices, ...notices]) terminal.warn(notice);
  if (!options.quiet) terminal.print(lines, `Wrote ${options.output}, ${formatBytes(size)}`);
}

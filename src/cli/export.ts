import { extname } from 'node:path';
import { counted } from '../base/format';
import { firstKernels } from '../engine/compile-early';
import { type Device, openDevice } from '../engine/device';
import type { Evaluation, GridResult } from '../engine/evaluate/evaluation';
import { Evaluator } from '../engine/evaluate/evaluator';
import { prepareExport } from '../engine/export/export';
import { DEFAULT_EXPORT, EXPORT_CHOICES, type ExportSettings, writesSurvivors } from '../engine/export/settings';
import type { Recipe, SourceFiles, SourceKind } from '../engine/recipe';
import { OUTPUT_FORMATS, OUTPUTS } from '../engine/registry/formats';
import { DEFAULT_OUTPUT, writesMesh, writesPointGrid } from '../formats/settings';
import type { UpAxis } from '../formats/volume/up-axis';
import { isSoftware } from '../gpu/device';
import { formatSize } from '../ops/points/fitting-size';
import { STANDARD } from './output';
import { checkStandardOutput, reportWritten, writeOutput } from './standard-streams';
import { type Terminal, UsageError } from './terminal';

export interface ExportOptions extends Partial<Omit<ExportSettings, 'format'>> {
  readonly output: string;
  /** In place of the output's extension. */
  readonly format?: string;
  readonly sourceUp?: UpAxis;
  readonly memoryBudget?: number;
  readonly quiet?: boolean;
}

const PROJECT_EXTENSION = 'voxleaf';
const NO_GPU = 'No GPU was found, so this ran on a software driver, which is much slower';

function formatOf({ output, format }: ExportOptions): string {
  return format ?? (output === STANDARD ? DEFAULT_EXPORT.format : extname(output).slice(1).toLowerCase());
}

/** The settings with what the command line changes. An option that would do nothing is refused. */
export function exportSettings(base: ExportSettings, options: ExportOptions): ExportSettings {
  const extension = formatOf(options);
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

/** Says which way is up before that decides how a file is turned, unless a source or the user has said so. */
function assumedUp({ recipe, sources, up }: Evaluation): string[] {
  const isStated = recipe.up !== null || sources.some((source) => source.up);
  const other = up === 'z' ? 'y' : 'z';
  if (isStated || recipe.export.up === 'keep') return [];
  return [`No input says which axis points up, so ${up} was assumed. If it is ${other}, give --source-up ${other}.`];
}

/** Whether the options ask for more than a project, which is only saved. */
export const needsGpu = (options: ExportOptions) => formatOf(options) !== PROJECT_EXTENSION;

/** Writes recipes to files, all on one GPU. */
export class RecipeWriter implements AsyncDisposable {
  #device: Promise<Device & AsyncDisposable> | undefined;
  #compiling: Promise<void> | undefined;
  #hasReported = false;

  constructor(
    private readonly terminal: Terminal,
    private readonly options: ExportOptions,
  ) {
    checkStandardOutput(terminal, options.output);
  }

  /** A driver holds up this thread while it starts, so workers should have their first jobs by then. */
  #open(): Promise<Device> | undefined {
    const [{ device: given }, { memoryBudget }] = [this.terminal.host, this.options];
    if (!needsGpu(this.options)) return undefined;
    return (this.#device ??=
      given && memoryBudget === undefined
        ? Promise.resolve({ ...given, async [Symbol.asyncDispose]() {} })
        : openDevice({ memoryBudget, device: given?.gpu.device }));
  }

  /** Starts to compile what such sources need, on threads of the driver, while they are read. */
  async compileFor(recipe: Recipe, kinds: readonly SourceKind[]): Promise<void> {
    const gpu = (await this.#open())?.gpu;
    // On a software driver that would take the processor from the work itself.
    if (gpu && !isSoftware(gpu.device))
      this.#compiling ??= firstKernels(recipe, kinds).then((kernels) => gpu.compileAhead(kernels));
  }

  /** Gives the function that reports the result. Notices wait for it, so that a failure is one line. */
  async write(given: Recipe, files: SourceFiles, output: string): Promise<() => void> {
    const { terminal, options } = this;
    const recipe = { ...given, up: options.sourceUp ?? given.up };
    const device = await this.#open();
    const { size, lines, notices } = await (device
      ? this.#export(device, recipe, files, output)
      : this.#save(recipe, files, output));
    // In a container that lacks its GPU's Vulkan driver, nothing else would explain the wait.
    const isSlow = !terminal.host.device && device?.gpu.device.adapterInfo.isFallbackAdapter;
    return () => {
      for (const notice of notices) terminal.warn(notice);
      if (!options.quiet)
        reportWritten(terminal, output, size, isSlow && !this.#hasReported ? [NO_GPU, ...lines] : lines);
      this.#hasReported = true;
    };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#compiling;
    await (await this.#device?.catch(() => undefined))?.[Symbol.asyncDispose]();
  }

  async #save(recipe: Recipe, files: SourceFiles, path: string): Promise<Written> {
    const { writeProject } = await import('../engine/file/project-file');
    const { stream, referenced } = await writeProject(recipe, files, { signal: this.terminal.host.signal });
    return {
      size: await writeOutput(this.terminal, { path, stream: () => stream }),
      lines: [],
      notices: referenced.map(({ fileName }) => `${fileName}: Too large to embed. Keep it beside the project.`),
    };
  }

  async #export(device: Device, recipe: Recipe, files: SourceFiles, path: string): Promise<Written> {
    const { terminal } = this;
    const { signal } = terminal.host;
    // Only the search for surviving points asks for a result twice.
    const cacheBytes = writesSurvivors(recipe.export) ? undefined : 0;
    await using evaluator = new Evaluator(device, {
      cacheBytes,
      onProgress: terminal.progress,
      compiling: this.#compiling,
    });
    using file = await prepareExport(evaluator, recipe, files, { signal });
    for (const warning of [...assumedUp(file.evaluation), ...file.losses]) terminal.warn(warning);
    const onProgress = (fraction: number) => terminal.progress({ task: `Writing ${path}`, fraction });
    const size = await writeOutput(terminal, { path, stream: () => file.stream({ signal, onProgress }) });
    const { fields, notices } = file.evaluation;
    const shift = file.originShift.some(Boolean)
      ? [`Add ${file.originShift.join(', ')} to get the source's coordinates`]
      : [];
    const points = file.pointCount === undefined ? [] : [`The file has ${counted(file.pointCount, 'point')}`];
    return { size, lines: [...fields.map(describe), ...points, ...shift], notices: [...notices, ...file.notices] };
  }
}

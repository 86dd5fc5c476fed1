import { InputError } from '../base/errors';
import { quote } from '../base/naming';
import type { Vec3 } from '../base/vec3';
import { changeGrid } from '../engine/changes';
import { DEFAULT_EXPORT } from '../engine/export/settings';
import { type Imported, importFiles } from '../engine/import';
import {
  createGrid,
  densityResolution,
  EMPTY_RECIPE,
  GRID_DEFAULTS,
  type GridRecipe,
  type Resolution,
  type SourceKind,
} from '../engine/recipe';
import { BUILD_MODES, type BuildMode, isMeshMode } from '../engine/registry/modes';
import { definitionOf, operandsOf, type Step } from '../engine/steps/step';
import { parseStep } from '../engine/steps/text';
import type { ModeSettings } from '../ops/mode';
import { jobsFor, NAME_MARK, runEach } from './each';
import { type ExportOptions, exportSettings, needsGpu, RecipeWriter } from './export';
import { inputFiles } from './input-files';
import { checkOutput } from './output';
import { withStandardInput } from './standard-streams';
import { type Terminal, UsageError } from './terminal';

interface BuildOptions extends ExportOptions {
  readonly voxelSize?: Vec3;
  readonly resolution?: number;
  readonly pointsPerVoxel?: number;
  readonly tolerance?: number;
  readonly iterations?: number;
  readonly origin?: Vec3;
  readonly as?: Exclude<BuildMode, 'auto' | 'surface'> | 'mesh';
  readonly band?: number;
  readonly radius?: number;
  readonly gap?: number;
  readonly channel?: readonly string[];
  readonly op?: readonly string[];
  readonly columns?: readonly string[];
  readonly joinSystems?: boolean;
  readonly batch?: boolean;
  readonly each?: boolean;
  readonly inputFormat?: string;
  readonly grid?: readonly string[];
  readonly name?: readonly string[];
}

interface TargetedStep {
  readonly step: Step;
  /** The first and last numbers of each run of grids that it applies to. */
  readonly ranges?: readonly (readonly [number, number])[];
}

function parseTargetedStep(text: string): TargetedStep {
  const [, targets, rest] = /^([^@:]+)@(.*)$/s.exec(text) ?? [text, undefined, text];
  const words = targets?.split(',') ?? [];
  const isRange = (word: string) => /^\d+(-\d+)?$/.test(word);
  const ranges = words.filter(isRange).map((range) => {
    const [first, last = first] = range.split('-').map(Number);
    return [Math.min(first, last), Math.max(first, last)] as const;
  });
  const fields = words.filter((word) => !isRange(word));
  try {
    return { step: { ...parseStep(rest), ...(fields.length > 0 && { fields }) }, ...(ranges.length > 0 && { ranges }) };
  } catch (error) {
    throw error instanceof InputError ? new UsageError(`--op ${quote(text)}: ${error.message}`) : error;
  }
}

function resolutionOf({ voxelSize, resolution, pointsPerVoxel, tolerance, iterations }: BuildOptions): Resolution {
  if (pointsPerVoxel !== undefined) return densityResolution(pointsPerVoxel, tolerance, iterations);
  if ((tolerance ?? iterations) !== undefined)
    throw new UsageError('--tolerance and --iterations need --points-per-voxel.');
  if (resolution !== undefined) return { kind: 'span', voxels: resolution };
  return voxelSize ? { kind: 'size', voxelSize } : { kind: 'auto' };
}

/** Other options imply how to build, where `--as` leaves that open. */
function chosenMode({ as, type, radius, gap, pointsPerVoxel }: BuildOptions, hasPlainPoints: boolean): BuildMode {
  const usesPoints = as === 'points' || (as === undefined && hasPlainPoints);
  if (as && as !== 'points' && as !== 'mesh') return as;
  if (gap !== undefined && as !== 'mesh') return 'wrap';
  if (type === 'sdf') return usesPoints ? 'spheres' : 'sdf';
  if (type === 'udf') return 'udf';
  if (as === 'mesh') return 'surface';
  if (radius !== undefined) return 'spheres';
  return as ?? (type === 'points' || (pointsPerVoxel && !hasPlainPoints) ? 'points' : 'auto');
}

/** A file that a step names is used as the inputs are, where it can be. */
function operandMode(options: BuildOptions, kind: SourceKind): BuildMode {
  const mode = chosenMode(options, kind === 'points');
  return kind === 'points' && isMeshMode(mode) ? 'auto' : mode;
}

function checkModeOptions(options: BuildOptions, modes: readonly BuildMode[], kinds: readonly SourceKind[]): void {
  const { band, radius, gap } = options;
  const isUsed = (name: keyof ModeSettings) => modes.some((mode) => BUILD_MODES[mode].uses?.includes(name));
  const idle =
    kinds.length > 0 &&
    kinds.every((kind) => kind === 'grids') &&
    ['as', 'band', 'radius', 'gap'].find((name) => name in options);
  if (idle) throw new UsageError(`--${idle} applies to points and meshes, and the input is already a grid.`);
  if (radius !== undefined && !isUsed('radius')) throw new UsageError('--radius needs --as spheres.');
  if (gap !== undefined && !isUsed('gap')) throw new UsageError('--gap needs --as wrap.');
  if (band !== undefined && !isUsed('band'))
    throw new UsageError('--band needs a distance field: --as spheres, wrap, udf or sdf.');
}

function checkBatch(count: number, steps: readonly TargetedStep[], names: readonly string[]): void {
  const grids = count === 1 ? 'there is one grid' : `there are ${count} grids`;
  if (names.length > 1 && names.length !== count)
    throw new UsageError(`--name is given ${names.length} times, and ${grids}.`);
  const last = Math.max(...steps.flatMap(({ ranges = [] }) => ranges.flat()));
  if (last >= count) throw new UsageError(`--op names grid ${last}, but ${grids}, counted from 0.`);
}

/** The recipe that the options make of these files. */
async function recipeOf(paths: readonly string[], output: string, options: BuildOptions, signal?: AbortSignal) {
  const { batch, name: names = [], origin = null, band = GRID_DEFAULTS.band, radius = null, gap = null } = options;
  const { columns, joinSystems = false } = options;
  const start = { ...EMPTY_RECIPE, export: exportSettings(DEFAULT_EXPORT, options) };
  const settings = {
    resolution: resolutionOf(options),
    joinSystems,
    origin,
    band,
    radius,
    ...(options.channel && { channels: options.channel }),
    gap,
  };
  const steps = (options.op ?? []).map(parseTargetedStep);
  const operandPaths = new Set(steps.flatMap(({ step }) => operandsOf(step)));
  await checkOutput(output, [...paths, ...operandPaths]);

  if (paths.length === 0 && !steps.some(({ step }) => definitionOf(step.op).group === 'primitive'))
    throw new UsageError('build needs an input, or a solid such as --op sphere:1. See voxleaf build --help.');
  const importing = { separate: batch, grids: options.grid, prefetches: needsGpu(options), columns, settings, signal };
  const imported: Imported =
    paths.length > 0
      ? await importFiles(start, paths, importing)
      : { recipe: { ...start, grids: [createGrid({ ...settings, inputs: [] })] }, files: new Map(), kinds: new Map() };
  const { grids } = imported.recipe;
  checkBatch(grids.length, steps, names);
  const files = new Map(imported.files);
  let { recipe } = imported;

  // A file that a step names becomes a hidden grid. With a voxel size it lines up, and otherwise the step resamples it.
  const hidden = {
    ...settings,
    ...(!options.voxelSize && { resolution: GRID_DEFAULTS.resolution }),
    visible: false,
    channels: undefined,
  };
  const operandIds = new Map<unknown, string>();
  const operandKinds: SourceKind[] = [];
  for (const path of operandPaths) {
    const id = crypto.randomUUID();
    const operand = await importFiles(recipe, [path], { settings: { ...hidden, id }, columns, signal });
    const [kind] = operand.kinds.values();
    operand.files.forEach((input, source) => files.set(source, input));
    operandIds.set(path, id);
    operandKinds.push(kind);
    recipe = changeGrid(operand.recipe, id, {
      mode: operandMode(options, kind),
      ...(kind === 'points' && { channels: options.channel }),
    });
  }
  if (columns && !recipe.sources.some((source) => 'columns' in source))
    throw new UsageError('--columns applies to text files and NumPy tables, and no input is one.');
  const bound = ({ op, params, ...step }: Step): Step => {
    const { parameters } = definitionOf(op);
    const entries = Object.entries(params).map(([key, value]) => [
      key,
      parameters[key].kind === 'grid' ? operandIds.get(value) : value,
    ]);
    return { ...step, op, params: Object.fromEntries(entries) };
  };

  const finished = (grid: GridRecipe, index: number): Partial<GridRecipe> => {
    const hasPlainPoints = grid.inputs.some(({ source }) => imported.kinds.get(source) === 'points');
    const own = steps.filter(({ ranges }) => ranges?.some(([first, last]) => index >= first && index <= last) ?? true);
    // One name whatever the files are called, so that tiles join to the bytes of one build.
    const keepsName = batch || grid.inputs.slice(0, 1).some(({ source }) => imported.kinds.get(source) === 'grids');
    const name = names.at(index) ?? names.at(0) ?? (keepsName ? grid.name : GRID_DEFAULTS.name);
    return { name, mode: chosenMode(options, hasPlainPoints), steps: own.map(({ step }) => bound(step)) };
  };
  const built = grids.map((grid, index) => ({ ...grid, ...finished(grid, index) }));
  const kinds = [...imported.kinds.values()];
  const all = [...built, ...recipe.grids.slice(built.length)];
  checkModeOptions(
    options,
    all.map(({ mode }) => mode),
    [...kinds, ...operandKinds],
  );
  return { recipe: { ...recipe, grids: all }, files, kinds };
}

export async function build(terminal: Terminal, paths: readonly string[], options: BuildOptions): Promise<void> {
  const { each, output } = options;
  if (each && !output.includes(NAME_MARK))
    throw new UsageError(`--each needs ${NAME_MARK} in the output, as in 'out/${NAME_MARK}.nvdb'.`);
  if (!each && output.includes(NAME_MARK)) throw new UsageError(`${NAME_MARK} in the output needs --each.`);
  // A mistake in the options is reported once, and before any input is waited for.
  exportSettings(DEFAULT_EXPORT, options);
  await using writer = new RecipeWriter(terminal, options);
  using piped = await withStandardInput(terminal, paths, options);
  const inputs = await inputFiles(piped.paths, output);
  const write = async (sources: readonly string[], path: string) => {
    const { recipe, files, kinds } = await recipeOf(sources, path, options, terminal.host.signal);
    await writer.compileFor(recipe, kinds);
    return writer.write(recipe, files, path);
  };
  const report = each
    ? undefined
    : await write(
        inputs.files.map(({ path }) => path),
        output,
      );
  for (const notice of inputs.notices) terminal.warn(notice);
  if (report) report();
  else await runEach(terminal, await jobsFor(inputs.files, output), (job) => write([job.input], job.output));
}

/** Builds with the last path as the output. */
export function convert(
  terminal: Terminal,
  paths: readonly string[],
  options: Omit<BuildOptions, 'output'>,
): Promise<void> {
  const [inputs, [output]] = [paths.slice(0, -1), paths.slice(-1)];
  if (inputs.length === 0) throw new UsageError('convert needs an input and an output. See voxleaf convert --help.');
  // A pattern that the shell expanded, with the output forgotten, would otherwise overwrite its last file.
  if (inputs.length > 1 && !options.each)
    throw new UsageError('convert takes one input, or several with --each. To join them, use voxleaf build.');
  return build(terminal, inputs, { ...options, output });
}

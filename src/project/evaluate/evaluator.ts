import '../../base/disposable';
import { CapacityError, InputError } from '../../base/errors';
import { withFileName } from '../../base/naming';
import type { PointChannel } from '../../grid/channels/from-points';
import { capacityOf, type Device } from '../device';
import type { GridRecipe, Recipe, SourceFiles } from '../recipe';
import { definitionOf, operandsOf } from '../steps/step';
import { availableChannels, type BaseBuild, baseStages } from './base-stages';
import { ResultCache } from './cache';
import { type ChainResult, runChain } from './chain';
import type { Evaluation, GridResult } from './evaluation';
import { type GridInputs, loadInputs } from './inputs';
import { type SourceEvents, SourceStore } from './sources';
import { stepStages } from './step-stages';

const CACHE_SHARE = 0.25;

export interface EvaluatorOptions extends SourceEvents {
  /** The GPU memory that results may take while they wait to be asked for again. */
  readonly cacheBytes?: number;
  /** Whether to keep a copy of large clouds in spatial order, which pays when they are built many times. */
  readonly bins?: boolean;
}

export interface EvaluateOptions {
  /** The channels to compute from points, besides those that steps need. `cached` takes them only if they are there. */
  readonly channels?: 'all' | 'cached' | readonly PointChannel[];
  readonly signal?: AbortSignal;
}

/** One evaluation under way. */
interface Run extends EvaluateOptions {
  readonly recipe: Recipe;
  readonly files: SourceFiles;
  readonly owned: DisposableStack;
  /** Null while a grid waits for those that its steps use. */
  readonly built: Map<string, { readonly chain: ChainResult; readonly result: GridResult } | null>;
}

/** Gives up waiting when `signal` aborts, and then disposes the result. */
function unlessAborted<Value extends Disposable>(work: Promise<Value>, signal?: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal?.reason);
    signal?.addEventListener('abort', abort);
    work
      .then((value) => {
        if (signal?.aborted) value[Symbol.dispose]();
        signal?.throwIfAborted();
        resolve(value);
      })
      .catch(reject)
      .finally(() => signal?.removeEventListener('abort', abort));
  });
}

/** Turns recipes into grids, and keeps sources and results so that a similar recipe costs only what differs. */
export class Evaluator implements AsyncDisposable {
  readonly store: SourceStore;
  private readonly cache: ResultCache;

  constructor(
    readonly device: Device,
    private readonly options: EvaluatorOptions = {},
  ) {
    this.store = new SourceStore(device, options);
    this.cache = new ResultCache(options.cacheBytes ?? capacityOf(device) * CACHE_SHARE);
  }

  async evaluate(recipe: Recipe, files: SourceFiles, options: EvaluateOptions = {}): Promise<Evaluation> {
    const hadResults = !this.cache.isEmpty;
    try {
      return await this.attempt(recipe, files, options);
    } catch (error) {
      if (!(error instanceof CapacityError) || !hadResults) throw error;
      this.cache.clear();
      return this.attempt(recipe, files, options);
    }
  }

  /** Frees the sources that none of these recipes has, and stops loading them. */
  retain(recipes: readonly Recipe[]): void {
    const ids = recipes.flatMap(({ sources, grids }) => [...sources, ...grids].map(({ id }) => id));
    this.store.holdings.retain(new Set(ids));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.store[Symbol.asyncDispose]();
    this.cache.clear();
  }

  /** An evaluation of these results, which takes over `owned`. */
  assemble(recipe: Recipe, grids: readonly GridResult[], owned: DisposableStack, partial = false): Evaluation {
    const sources = recipe.sources.flatMap((source) => this.store.summary(source) ?? []);
    const notices = [...sources, ...grids].flatMap(({ name, notices }) => notices.map((text) => `${name}: ${text}`));
    const up = recipe.up ?? sources.find((source) => source.up)?.up ?? 'z';
    const kept = owned.move();
    return { recipe, grids, sources, up, partial, notices, [Symbol.dispose]: () => kept.dispose() };
  }

  private async attempt(recipe: Recipe, files: SourceFiles, options: EvaluateOptions): Promise<Evaluation> {
    using owned = new DisposableStack();
    const run: Run = { ...options, recipe, files, owned, built: new Map() };
    const results = [];
    for (const grid of recipe.grids) if (grid.visible) results.push((await this.build(run, grid)).result);
    return this.assemble(recipe, results, owned);
  }

  private async build(run: Run, recipe: GridRecipe) {
    const { device, store, cache } = this;
    const { owned, signal, built } = run;
    const known = built.get(recipe.id);
    if (known) return known;
    if (known === null) throw new InputError(`The grid "${recipe.name}" is combined with itself.`);
    built.set(recipe.id, null);

    const steps = recipe.steps.filter(({ enabled }) => enabled);
    const operands = new Map<string, ChainResult>();
    for (const id of steps.flatMap(operandsOf)) {
      const other = run.recipe.grids.find((grid) => grid.id === id);
      if (other) operands.set(id, (await this.build(run, other)).chain);
    }
    const operand = (id: string) => {
      const chain = operands.get(id);
      if (!chain) throw new InputError(`A step of the grid "${recipe.name}" needs another grid to be chosen.`);
      return chain;
    };
    const stages = stepStages(steps, { gpu: device.gpu, signal }, operand);

    const inputs = owned.use(
      await unlessAborted(loadInputs({ ...run, device, store, bins: this.options.bins }, recipe), signal),
    );
    const onProgress = (fraction: number) => this.options.onProgress?.({ task: `Building ${recipe.name}`, fraction });
    const build = { gpu: device.gpu, recipe, inputs, reading: { signal, onProgress } };
    const context = { device, cache, signal };
    try {
      const start = { node: cache.root, grid: undefined };
      const base = owned.use(await runChain(context, start, baseStages(build, this.channelsFor(run, build))));
      const chain = owned.use(await runChain(context, base, stages));
      const reports = chain.reports.map(({ milliseconds, voxels }, at) => ({
        stepId: steps[at].id,
        milliseconds,
        voxels,
      }));
      const finished = { chain, result: { ...resultOf(recipe, inputs, base, chain), steps: reports } };
      built.set(recipe.id, finished);
      return finished;
    } catch (error) {
      throw run.recipe.grids.length > 1 && error?.constructor === InputError ? withFileName(recipe.name, error) : error;
    }
  }

  private channelsFor({ recipe, channels = [] }: Run, build: BaseBuild): PointChannel[] {
    const { cache } = this;
    const available = availableChannels(build.inputs);
    if (channels === 'all') return available;
    if (channels === 'cached') {
      const node = baseStages(build, available).reduce((parent, { key }) => cache.child(parent, key), cache.root);
      if (cache.has(node)) return available;
    }
    const steps = recipe.grids.flatMap((grid) => grid.steps.filter(({ enabled }) => enabled));
    const needed = new Set(steps.flatMap(({ op, params }) => definitionOf(op).needs?.(params) ?? []));
    return available.filter((name) => needed.has(name) || (channels !== 'cached' && channels.includes(name)));
  }
}

function resultOf(recipe: GridRecipe, { points }: GridInputs, base: ChainResult, { grid }: ChainResult) {
  const { reports } = base;
  const wasEmptied = grid.voxelCount === 0 && base.grid.voxelCount > 0;
  return {
    id: recipe.id,
    name: recipe.name,
    base: base.grid,
    grid,
    // Voxel coordinates are not places in the world.
    ...(recipe.mode !== 'coordinates' && { points, cloud: points?.cloud }),
    mostPointsInVoxel: reports[0].mostPointsInVoxel,
    buildMilliseconds: reports[0].milliseconds,
    channelMilliseconds: reports.slice(1).reduce((total, { milliseconds }) => total + milliseconds, 0),
    scratchBytes: reports[0].scratchBytes,
    notices: [...reports.flatMap(({ notices }) => notices), ...(wasEmptied ? ['The steps left no voxels.'] : [])],
  };
}

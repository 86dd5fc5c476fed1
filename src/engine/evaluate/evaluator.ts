import '../../base/disposable';
import type { Device } from '../device';
import type { Recipe, SourceFiles } from '../recipe';
import { ResultCache } from './cache';
import type { Evaluation, GridResult } from './evaluation';
import { type EvaluateOptions, Run } from './run';
import { type SourceEvents, SourceStore } from './sources';
import { StepPlans } from './step-plan';

const CACHE_SHARE = 0.25;

export interface EvaluatorOptions extends SourceEvents {
  /** The GPU memory that results may take while they wait to be asked for again. */
  readonly cacheBytes?: number;
  /** Whether to keep a copy of large clouds in spatial order, which pays when they are built many times. */
  readonly bins?: boolean;
  /** Kernels that are being compiled. Sources load meanwhile, but a build that did not wait would compile them again. */
  readonly compiling?: Promise<void>;
}

/** Turns recipes into grids, and keeps sources and results so that a similar recipe costs only what differs. */
export class Evaluator implements AsyncDisposable {
  readonly store: SourceStore;
  readonly cache: ResultCache;
  private readonly plans = new StepPlans();

  constructor(
    readonly device: Device,
    private readonly options: EvaluatorOptions = {},
  ) {
    this.store = new SourceStore(device, options);
    this.cache = new ResultCache(options.cacheBytes ?? device.memory.capacityBytes * CACHE_SHARE);
  }

  async evaluate(recipe: Recipe, files: SourceFiles, options: EvaluateOptions = {}): Promise<Evaluation> {
    const { device, store, cache, plans } = this;
    const { bins, onProgress, compiling } = this.options;
    await plans.prepare(recipe);
    using owned = new DisposableStack();
    const run = new Run({ ...options, device, store, cache, plans, bins, onProgress, compiling, files }, recipe, owned);
    const results = [];
    const visible = recipe.grids.filter((grid) => grid.visible);
    if (options.batches) await run.prepareBatch(visible);
    for (const grid of visible) results.push(...(await run.build(grid)).map(({ result }) => result));
    return this.assemble(recipe, results, owned);
  }

  /** Frees the sources that none of these recipes has, with their results, and stops loading them. */
  retain(recipes: readonly Recipe[]): void {
    const ids = new Set(recipes.flatMap(({ sources, grids }) => [...sources, ...grids].map(({ id }) => id)));
    for (const keeper of [this.store.holdings, this.cache, this.plans]) keeper.retain(ids);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.store[Symbol.asyncDispose]();
    this.cache.clear();
  }

  /** An evaluation of these results, which takes over `owned`. */
  assemble(recipe: Recipe, fields: readonly GridResult[], owned: DisposableStack, partial = false): Evaluation {
    const sources = recipe.sources.flatMap((source) => this.store.summary(source) ?? []);
    const notices = [...sources, ...fields].flatMap(({ name, notices }) => notices.map((text) => `${name}: ${text}`));
    const up = recipe.up ?? sources.find((source) => source.up)?.up ?? 'z';
    const kept = owned.move();
    const grids = recipe.grids.flatMap(({ id, shownField }) => {
      const own = fields.filter((result) => result.id === id);
      return own.find(({ field }) => field === shownField) ?? own.at(0) ?? [];
    });
    return { recipe, grids, fields, sources, up, partial, notices, [Symbol.dispose]: () => kept.dispose() };
  }
}

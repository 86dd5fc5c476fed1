import { dispose } from '../../base/disposable';
import type { Device } from '../device';
import type { Recipe, SourceFiles } from '../recipe';
import type { Evaluation, Progress } from './evaluation';
import { Evaluator, type EvaluatorOptions } from './evaluator';
import { evaluateWhatWorks } from './fallback';
import { evaluatePartly } from './partial';
import type { EvaluateOptions } from './run';

/** Work that a newer request has overtaken may still finish within this time, so that a drag shows results. */
const GRACE_MILLISECONDS = 100;
const PARTIAL_MILLISECONDS = 300;
/** Partial results take at most about a fifth of the time of a load. */
const PARTIAL_REST = 4;

export interface LiveState {
  /** The last good result, or a partial one while sources load. It is disposed after the change that replaces it. */
  readonly evaluation?: Evaluation;
  /** The newest request is not answered yet. */
  readonly busy: boolean;
  readonly progress?: Progress;
  /** Why the newest request failed. */
  readonly error?: Error;
}

export interface LiveOptions extends Pick<EvaluateOptions, 'carried' | 'previews' | 'compares'> {
  /** If false, channels are computed only for steps that need them, which keeps a drag quick. */
  readonly channels?: boolean;
  /** The recipe is one of a drag's many, and its results are not worth keeping. */
  readonly passing?: boolean;
}

interface Request extends LiveOptions {
  readonly recipe: Recipe;
  readonly files: SourceFiles;
}

/** Follows a recipe as it changes. The newest request wins, and a grid that fails keeps its last good result. */
export class LiveProject implements AsyncDisposable {
  readonly evaluator: Evaluator;
  state: LiveState = { busy: false };
  private good?: Evaluation;
  private waiting?: Request;
  private running?: { readonly request: Request; readonly controller: AbortController; readonly began: number };
  private working: Promise<void> = Promise.resolve();
  private previewing?: Promise<void>;
  private partialTimer?: ReturnType<typeof setTimeout>;
  private nextPartialAt = 0;
  private deadline?: ReturnType<typeof setTimeout>;

  constructor(
    device: Device,
    private readonly onChange: (state: LiveState) => void,
    options: Pick<EvaluatorOptions, 'cacheBytes'> = {},
  ) {
    this.evaluator = new Evaluator(device, {
      ...options,
      bins: true,
      onProgress: (progress) => this.running && this.publish({ ...this.state, progress }),
      onGrow: () => this.schedulePartial(),
    });
  }

  request(recipe: Recipe, files: SourceFiles, options: LiveOptions = {}): void {
    this.waiting = { ...options, recipe, files };
    const { running } = this;
    if (running) {
      const grace = running.began + GRACE_MILLISECONDS - performance.now();
      this.deadline ??= setTimeout(() => running.controller.abort(), Math.max(grace, 0));
    } else {
      this.working = this.work();
    }
    if (!this.state.busy) this.publish({ evaluation: this.state.evaluation, busy: true });
  }

  /** Stops loading and building, and goes back to the last good result. */
  cancel(): void {
    this.waiting = undefined;
    this.running?.controller.abort();
    this.evaluator.store.holdings.cancelLoads();
  }

  /** Resolves when the newest request has been answered or cancelled, and no partial result is still being made. */
  async settled(): Promise<LiveState> {
    while (this.running || this.previewing) await Promise.all([this.working, this.previewing]);
    return this.state;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.cancel();
    await this.settled();
    this.publish({ busy: false }, undefined);
    await this.evaluator[Symbol.asyncDispose]();
  }

  private async work(): Promise<void> {
    for (let request; (request = this.waiting);) {
      const { recipe, files, channels = true, carried, previews, compares, passing = false } = request;
      const controller = new AbortController();
      clearTimeout(this.deadline);
      this.deadline = this.waiting = undefined;
      this.running = { request, controller, began: performance.now() };
      this.nextPartialAt = Math.max(this.nextPartialAt, this.running.began + PARTIAL_MILLISECONDS);
      this.evaluator.retain(this.good ? [recipe, this.good.recipe] : [recipe]);
      const { gpu } = this.evaluator.device;
      gpu.isPassing = passing;
      const { signal } = controller;
      const options = {
        channels: channels ? ('all' as const) : ('cached' as const),
        carried,
        compares,
        previews,
        signal,
      };
      const evaluate = (variant: Recipe) => this.evaluator.evaluate(variant, files, options);
      const { evaluation, error } = await evaluateWhatWorks(evaluate, recipe, this.good?.recipe, signal);
      gpu.isPassing = false;
      // A listener may make the next request, which this loop then takes.
      const busy = this.waiting !== undefined;
      if (evaluation) {
        this.evaluator.cache.settle(passing);
        this.evaluator.retain([recipe, evaluation.recipe, ...this.waitingRecipes()]);
        this.publish({ evaluation, busy, error: busy ? undefined : error }, evaluation);
      } else if (!busy) {
        this.publish({ evaluation: this.good, busy, error });
      }
    }
    clearTimeout(this.partialTimer);
    this.running = this.partialTimer = undefined;
    this.nextPartialAt = 0;
  }

  private waitingRecipes(): Recipe[] {
    return this.waiting ? [this.waiting.recipe] : [];
  }

  private schedulePartial(): void {
    if (!this.running || this.previewing) return;
    this.partialTimer ??= setTimeout(
      () => {
        this.partialTimer = undefined;
        this.previewing = this.showPartial().finally(() => (this.previewing = undefined));
      },
      Math.max(this.nextPartialAt - performance.now(), 0),
    );
  }

  private async showPartial(): Promise<void> {
    const { running } = this;
    if (!running) return;
    const began = performance.now();
    // Whatever is wrong, the full evaluation meets it too and reports it.
    const evaluation = await evaluatePartly(this.evaluator, running.request.recipe, this.good).catch(() => undefined);
    const ended = performance.now();
    this.nextPartialAt = ended + Math.max(PARTIAL_MILLISECONDS, PARTIAL_REST * (ended - began));
    if (evaluation && this.running === running) this.publish({ ...this.state, evaluation });
    else dispose(evaluation);
  }

  private publish(state: LiveState, ...replacement: [good?: Evaluation]): void {
    const before = new Set([this.good, this.state.evaluation]);
    if (replacement.length > 0) [this.good] = replacement;
    this.state = state;
    const stale = [...before].filter((evaluation) => evaluation !== this.good && evaluation !== state.evaluation);
    try {
      this.onChange(state);
    } finally {
      stale.forEach(dispose);
    }
  }
}

import { GROUP } from '../../shaders/gpu/dispatch.wgsl';
import type { Gpu } from './gpu';
import type { Constants } from './kernel';
import type { Resources, Shader } from './shader';

/**
 * Queued work runs to its end, whoever cancels it. This keeps a long job within about two submissions of the GPU, which
 * leaves the GPU one to run while the next is recorded. A short job never waits.
 */
export class Pace {
  private steps: number;
  private latest?: Promise<unknown>;

  constructor(
    private readonly gpu: Gpu,
    private readonly signal?: AbortSignal,
  ) {
    this.steps = gpu.commands.allSteps;
  }

  /** Comes between the passes of a job, and is where cancellation takes effect. */
  async keep(): Promise<void> {
    const { allSteps, stepsPerSubmission } = this.gpu.commands;
    if (allSteps - this.steps < stepsPerSubmission) return;
    const earlier = this.latest;
    [this.steps, this.latest] = [allSteps, Promise.allSettled([this.gpu.drained()])];
    await earlier;
    this.signal?.throwIfAborted();
  }

  /** Like `gpu.forEach`, for a pass that may be long by itself. */
  async forEach(
    shader: Shader,
    entry: string,
    threads: { readonly count: number; readonly steps: number },
    resources: Resources,
    constants?: Constants,
  ): Promise<void> {
    const [groups, steps] = [Math.ceil(threads.count / GROUP), threads.steps * GROUP];
    const perTurn = this.gpu.commands.groupsPerSubmission(steps);
    for (let first = 0; first < groups; first += perTurn) {
      this.gpu.run(shader, entry, { first, count: Math.min(first + perTurn, groups), steps }, resources, constants);
      await this.keep();
    }
  }
}

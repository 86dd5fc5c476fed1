import '../../base/disposable';
import { CapacityError, InputError } from '../../base/errors';
import { withFileName } from '../../base/naming';
import type { Vec3 } from '../../base/vec3';
import type { PointChannel } from '../../grid/channels/from-points';
import { withSizeAdvice } from '../../grid/points/fitting-size';
import type { GridRecipe, Recipe } from '../recipe';
import { definitionOf, operandsOf, type Step } from '../steps/step';
import { availableChannels, type BaseBuild, baseStages } from './base-stages';
import { type ChainContext, type ChainResult, runChain, type Stage } from './chain';
import type { GridResult } from './evaluation';
import { type GridInputs, type InputContext, loadInputs } from './inputs';
import type { SourceEvents } from './sources';
import { stepStages } from './step-stages';

export interface EvaluateOptions {
  /** The channels to compute from points, besides those that steps need. `cached` takes them only if they are there. */
  readonly channels?: 'all' | 'cached' | readonly PointChannel[];
  readonly signal?: AbortSignal;
}

type RunContext = EvaluateOptions & ChainContext & Omit<InputContext, 'sources'> & Pick<SourceEvents, 'onProgress'>;

interface Chains extends Disposable {
  readonly base: ChainResult;
  readonly chain: ChainResult;
}

interface Built {
  readonly chain: ChainResult;
  readonly result: GridResult;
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

function enabledSteps({ steps }: GridRecipe): Step[] {
  return steps.filter(({ enabled }) => enabled);
}

/** One evaluation under way. It builds each grid once, after those that its steps use. */
export class Run {
  private readonly context: RunContext & InputContext;
  private readonly neededChannels: ReadonlySet<string>;
  /** Null while a grid waits for others. */
  private readonly built = new Map<string, Built | null>();

  /** @param owned Takes all that is built. */
  constructor(
    context: RunContext,
    private readonly recipe: Recipe,
    private readonly owned: DisposableStack,
  ) {
    this.context = { ...context, sources: new Map(recipe.sources.map((source) => [source.id, source])) };
    const steps = recipe.grids.flatMap(enabledSteps);
    this.neededChannels = new Set(steps.flatMap(({ op, params }) => definitionOf(op).needs?.(params) ?? []));
  }

  async build(recipe: GridRecipe): Promise<Built> {
    const { context, owned, built } = this;
    const known = built.get(recipe.id);
    if (known) return known;
    if (known === null) throw new InputError(`The grid "${recipe.name}" is combined with itself.`);
    built.set(recipe.id, null);

    const stages = await this.stepStages(recipe);
    const inputs = owned.use(await unlessAborted(loadInputs(context, recipe), context.signal));
    const chains = await this.withinCapacity(recipe, inputs, stages).catch((error: unknown) => {
      const needsName = this.recipe.grids.length > 1 && error?.constructor === InputError;
      throw needsName ? withFileName(recipe.name, error) : error;
    });
    const finished = { chain: owned.use(chains).chain, result: resultOf(recipe, inputs, chains) };
    built.set(recipe.id, finished);
    return finished;
  }

  private async stepStages(recipe: GridRecipe): Promise<Stage[]> {
    const steps = enabledSteps(recipe);
    const operands = new Map<string, ChainResult>();
    for (const id of steps.flatMap(operandsOf)) {
      const other = this.recipe.grids.find((grid) => grid.id === id);
      if (other) operands.set(id, (await this.build(other)).chain);
    }
    const { device, signal } = this.context;
    return stepStages(steps, { gpu: device.gpu, signal }, (id) => {
      const chain = operands.get(id);
      if (!chain) throw new InputError(`A step of the grid "${recipe.name}" needs another grid to be chosen.`);
      return chain;
    });
  }

  /** Makes room if the grid is too large. If it still is, the error names a size at which all of it, steps too, fits. */
  private async withinCapacity(recipe: GridRecipe, inputs: GridInputs, stages: readonly Stage[]): Promise<Chains> {
    const { cache, signal } = this.context;
    const attempt = async (variant: GridRecipe) => {
      const hadResults = !cache.isEmpty;
      return this.runChains(variant, inputs, stages).catch((error: unknown) => {
        if (!(error instanceof CapacityError) || !hadResults) throw error;
        cache.clear();
        return this.runChains(variant, inputs, stages);
      });
    };
    const { resolution } = recipe;
    if (resolution.kind !== 'size') return attempt(recipe);
    const atSize = (voxelSize: Vec3) => attempt({ ...recipe, resolution: { kind: 'size', voxelSize } });
    return withSizeAdvice(resolution.voxelSize, atSize, { signal });
  }

  private async runChains(recipe: GridRecipe, inputs: GridInputs, stages: readonly Stage[]): Promise<Chains> {
    const { context } = this;
    const onProgress = (fraction: number) => context.onProgress?.({ task: `Building ${recipe.name}`, fraction });
    const build = { gpu: context.device.gpu, recipe, inputs, reading: { signal: context.signal, onProgress } };
    using stack = new DisposableStack();
    const start = { node: context.cache.root, grid: undefined };
    const base = stack.use(await runChain(context, start, baseStages(build, this.channelsFor(build))));
    const chain = stack.use(await runChain(context, base, stages));
    const kept = stack.move();
    return { base, chain, [Symbol.dispose]: () => kept.dispose() };
  }

  private channelsFor(build: BaseBuild): PointChannel[] {
    const { cache, channels = [] } = this.context;
    const available = availableChannels(build.inputs);
    if (channels === 'all') return available;
    if (channels === 'cached') {
      const node = baseStages(build, available).reduce((parent, { key }) => cache.child(parent, key), cache.root);
      if (cache.has(node)) return available;
    }
    return available.filter(
      (name) => this.neededChannels.has(name) || (channels !== 'cached' && channels.includes(name)),
    );
  }
}

function resultOf(recipe: GridRecipe, { points }: GridInputs, { base, chain }: Chains): GridResult {
  const { grid } = chain;
  const steps = enabledSteps(recipe);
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
    steps: chain.reports.map(({ milliseconds, voxels }, index) => ({ stepId: steps[index].id, milliseconds, voxels })),
    notices: [...reports.flatMap(({ notices }) => notices), ...(wasEmptied ? ['The steps left no voxels.'] : [])],
  };
}

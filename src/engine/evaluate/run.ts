import '../../base/disposable';
import { CapacityError, InputError } from '../../base/errors';
import { withFileName } from '../../base/naming';
import type { Vec3 } from '../../base/vec3';
import { actsOnPoints } from '../../ops/definition';
import type { PointChannel } from '../../ops/point-channels/from-points';
import { withSizeAdvice } from '../../ops/points/fitting-size';
import { type Channel, Grid } from '../../tree/grid';
import type { GridRecipe, Recipe } from '../recipe';
import { modeOf } from '../registry/modes';
import { definitionOf, type Step } from '../steps/step';
import { availableChannels, type BaseBuild, baseStages } from './base-stages';
import type { CacheNode } from './cache';
import { type ChainContext, type ChainResult, runChain, type Stage } from './chain';
import type { GridResult, StepReport } from './evaluation';
import { type GridInputs, type InputContext, loadInputs } from './inputs';
import type { SourceEvents } from './sources';
import type { StepPlan, StepPlans } from './step-plan';
import { stepStages } from './step-stages';

export interface EvaluateOptions {
  /** The channels to compute from points, besides those that steps need. `cached` takes them only if they are there. */
  readonly channels?: 'all' | 'cached' | readonly PointChannel[];
  /** If given, only these point channels, and those that steps need, follow the steps of a large grid. */
  readonly shown?: readonly string[];
  readonly signal?: AbortSignal;
}

/** Carrying a channel through a step costs many times the step itself, which shows beyond this many voxels. */
const LARGE_GRID = 2 ** 22;

type RunContext = EvaluateOptions &
  ChainContext &
  Omit<InputContext, 'sources'> &
  Pick<SourceEvents, 'onProgress'> & { readonly plans: StepPlans };

interface Chains extends Disposable {
  readonly base: ChainResult;
  readonly chain: ChainResult;
  readonly steps: readonly StepReport[];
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
    this.neededChannels = new Set(recipe.grids.flatMap((grid) => context.plans.of(grid).channels));
  }

  async build(recipe: GridRecipe): Promise<Built> {
    const { context, owned, built } = this;
    const known = built.get(recipe.id);
    if (known) return known;
    if (known === null) throw new InputError(`The grid "${recipe.name}" is combined with itself.`);
    built.set(recipe.id, null);

    const plan = context.plans.of(recipe);
    const operands = plan.operands.length > 0 ? this.recipe.grids.filter(({ id }) => plan.operands.includes(id)) : [];
    for (const other of operands) await this.build(other);
    const inputs = owned.use(await unlessAborted(loadInputs(context, recipe, plan.filters), context.signal));
    const chains = await this.withinCapacity(recipe, inputs, plan).catch((error: unknown) => {
      const needsName = this.recipe.grids.length > 1 && error?.constructor === InputError;
      throw needsName ? withFileName(recipe.name, error) : error;
    });
    const finished = { chain: owned.use(chains).chain, result: resultOf(recipe, inputs, chains, plan.filters) };
    built.set(recipe.id, finished);
    return finished;
  }

  private operand(id: string): ChainResult {
    const chain = this.built.get(id)?.chain;
    if (!chain) throw new InputError('A step needs another grid to be chosen.');
    return chain;
  }

  /** Makes room if the grid is too large. If it still is, the error names a size at which all of it, steps too, fits. */
  private async withinCapacity(recipe: GridRecipe, inputs: GridInputs, plan: StepPlan): Promise<Chains> {
    const { cache, signal } = this.context;
    const attempt = async (variant: GridRecipe) => {
      const hadResults = !cache.isEmpty;
      return this.runChains(variant, inputs, plan).catch((error: unknown) => {
        if (!(error instanceof CapacityError) || !hadResults) throw error;
        cache.clear();
        return this.runChains(variant, inputs, plan);
      });
    };
    const { resolution } = recipe;
    if (resolution.kind !== 'size') return attempt(recipe);
    const atSize = (voxelSize: Vec3) => attempt({ ...recipe, resolution: { kind: 'size', voxelSize } });
    return withSizeAdvice(resolution.voxelSize, atSize, { signal });
  }

  private async runChains(recipe: GridRecipe, inputs: GridInputs, plan: StepPlan): Promise<Chains> {
    const { context } = this;
    const onProgress = (fraction: number) => context.onProgress?.({ task: `Building ${recipe.name}`, fraction });
    const build = { gpu: context.device.gpu, recipe, inputs, reading: { signal: context.signal, onProgress } };
    using stack = new DisposableStack();
    const start = { node: this.rootOf(recipe), grid: undefined };
    const base = stack.use(await runChain(context, start, baseStages(build, this.channelsFor(build))));
    const carried = stack.use(await runChain(context, base, this.shedding(base.grid, inputs, plan)));
    const { chain, steps } = await this.runSteps(carried, plan);
    const kept = stack.move();
    return { base, chain: kept.use(chain), steps, [Symbol.dispose]: () => kept.dispose() };
  }

  private shedding({ voxelCount, channels }: Grid, inputs: GridInputs, plan: StepPlan): Stage[] {
    const { shown } = this.context;
    if (!shown || voxelCount <= LARGE_GRID || !plan.steps.some(({ enabled }) => enabled)) return [];
    const unused = new Set<string>(availableChannels(inputs));
    for (const name of [...shown, ...this.neededChannels]) unused.delete(name);
    const isKept = ({ name }: Channel) => !unused.has(name);
    if (channels.every(isKept)) return [];
    const run = async (grid: Grid) => ({ grid: new Grid({ ...grid, channels: grid.channels.filter(isKept) }) });
    return [{ key: `without ${[...unused].join()}`, run }];
  }

  /** Goes on from where the plan got to before, if that result still applies and is cached. */
  private async runSteps(base: ChainResult, plan: StepPlan): Promise<Pick<Chains, 'chain' | 'steps'>> {
    const { cache, device, signal } = this.context;
    const basis = [base, ...plan.operands.map((id) => this.operand(id))].map(({ node }) => node.id).join();
    const applies = plan.reached?.basis === basis && cache.has(plan.reached.node);
    const { count, node, reports } = (applies && plan.reached) || { count: 0, node: base.node, reports: [] };
    using grid = cache.take(node) ?? base.grid.share();
    const rest = plan.steps.slice(count).filter(({ enabled, op }) => enabled && !actsOnPoints(definitionOf(op)));
    const stages = stepStages(rest, { gpu: device.gpu, signal }, (id) => this.operand(id));
    const chain = await runChain(this.context, { node, grid }, stages);
    const added = chain.reports.map(({ milliseconds, voxels }, at) => ({ stepId: rest[at].id, milliseconds, voxels }));
    plan.reached = { count: plan.steps.length, basis, node: chain.node, reports: [...reports, ...added] };
    return { chain, steps: plan.reached.reports };
  }

  private rootOf({ inputs }: GridRecipe): CacheNode {
    return this.context.cache.rootOf(inputs.map(({ source }) => source));
  }

  private channelsFor(build: BaseBuild): PointChannel[] {
    const { cache, channels = [] } = this.context;
    const available = availableChannels(build.inputs);
    if (channels === 'all') return available;
    if (channels === 'cached') {
      const root = this.rootOf(build.recipe);
      const node = baseStages(build, available).reduce((parent, { key }) => cache.child(parent, key), root);
      if (cache.has(node)) return available;
    }
    return available.filter(
      (name) => this.neededChannels.has(name) || (channels !== 'cached' && channels.includes(name)),
    );
  }
}

function resultOf(
  recipe: GridRecipe,
  { points }: GridInputs,
  { base, chain, steps }: Chains,
  filters: readonly Step[],
): GridResult {
  const { grid } = chain;
  const { reports } = base;
  const isFiltered = points?.sharding.filter !== undefined;
  const wasEmptied = grid.voxelCount === 0 && (base.grid.voxelCount > 0 || isFiltered);
  const unfiltered = isFiltered ? points.sources.filter(({ info }) => !info.hasClassification) : [];
  return {
    id: recipe.id,
    name: recipe.name,
    base: base.grid,
    grid,
    // Voxel coordinates are not places in the world.
    ...(!modeOf(recipe).takesIndices && { points, cloud: points?.cloud }),
    mostPointsInVoxel: reports[0].mostPointsInVoxel,
    buildMilliseconds: reports[0].milliseconds,
    channelMilliseconds: reports.slice(1).reduce((total, { milliseconds }) => total + milliseconds, 0),
    scratchBytes: reports[0].scratchBytes,
    steps: [...filters.map(({ id }) => ({ stepId: id, milliseconds: 0, voxels: base.grid.voxelCount })), ...steps],
    notices: [
      ...reports.flatMap(({ notices }) => notices),
      ...unfiltered.map(({ info }) => `${info.name} has no classes, so all its points were kept.`),
      ...(wasEmptied ? ['The steps left no voxels.'] : []),
    ],
  };
}

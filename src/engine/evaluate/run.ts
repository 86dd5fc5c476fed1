import { unlessAborted } from '../../base/abort';
import '../../base/disposable';
import { CapacityError, InputError } from '../../base/errors';
import { lazy } from '../../base/lazy';
import type { Vec3 } from '../../base/vec3';
import { companionsOf, COUNT } from '../../model/channel';
import { createLattice } from '../../model/lattice';
import { valuesOf } from '../../model/point-values';
import { actsOnPoints } from '../../ops/definition';
import { parseChannel, type PointChannel } from '../../ops/point-channels/names';
import type { CloudOnLattice } from '../../ops/points/batch';
import { pointsMode } from '../../ops/points/definition';
import { withSizeAdvice } from '../../ops/points/fitting-size';
import type { Grid } from '../../tree/grid';
import { labelOf } from '../labels';
import type { GridRecipe, Recipe } from '../recipe';
import { modeOf } from '../registry/modes';
import { changesShape } from '../steps/shape';
import { definitionOf, editOf, operandsOf, type Step } from '../steps/step';
import { availableChannels, type BaseBuild, baseStages } from './base-stages';
import { blamed } from './blame';
import type { CacheNode } from './cache';
import { type ChainContext, type ChainResult, runChain, type Stage } from './chain';
import {
  actsOn,
  type BuiltField,
  checkFieldNames,
  emptyField,
  type FieldInputs,
  fieldsOf,
  partnerOf,
  spares,
  takesValues,
} from './fields';
import { type GridInputs, type InputContext, loadInputs, prefetcherOf } from './inputs';
import { type Chains, type Job, resultOf } from './result';
import type { SourceEvents } from './sources';
import { withSpanResolved } from './span';
import type { StepPlan, StepPlans } from './step-plan';
import { type Shortcut, stepStages } from './step-stages';
import { inOneSystem } from './systems';

export interface EvaluateOptions {
  /** The channels to compute from points, besides those that steps need. `cached` takes them only if they are there. */
  readonly channels?: 'all' | 'cached' | readonly PointChannel[];
  /** Of the point channels, those to carry through the steps, besides those that steps need. The default is all. */
  readonly carried?: readonly string[];
  /** Builds clouds that are too large for the GPU from a sample, at once, and marks the result as a preview. */
  readonly previews?: boolean;
  /** Gives a `reference` to each grid whose steps grow or shrink it. */
  readonly compares?: boolean;
  /** Loads all small clouds first and builds them in one pass, so that no grid is ready before the others. */
  readonly batches?: boolean;
  readonly signal?: AbortSignal;
}

type RunContext = EvaluateOptions &
  ChainContext &
  Omit<InputContext, 'sources'> &
  Pick<SourceEvents, 'onProgress'> & { readonly plans: StepPlans; readonly compiling?: Promise<void> };

const editPoints = lazy(async () => (await import('./point-edits')).editPoints);

/** What a grid's steps start from. */
type Origin = BaseBuild & { readonly channels: readonly PointChannel[]; readonly base: ChainResult };

/** Fewer grids are built one by one before a batch's own kernels would be compiled. */
const MIN_BATCH = 32;

/** One evaluation under way. It builds each grid once, after those that its steps use. */
export class Run {
  private readonly context: RunContext & InputContext;
  private readonly neededChannels: ReadonlySet<string>;
  /** Means are then weighted by counts, whether or not anything else asks for those. */
  private readonly mergesVoxels: boolean;
  /** Null while a grid waits for others. */
  private readonly built = new Map<string, readonly BuiltField[] | null>();
  private readonly batched = new Map<string, BaseBuild['batched']>();

  /** @param owned Takes all that is built. */
  constructor(
    context: RunContext,
    private readonly recipe: Recipe,
    private readonly owned: DisposableStack,
  ) {
    this.context = { ...context, sources: new Map(recipe.sources.map((source) => [source.id, source])) };
    this.neededChannels = new Set(recipe.grids.flatMap((grid) => this.planOf(grid).channels));
    this.mergesVoxels = recipe.grids.some((grid) => this.planOf(grid).mergesVoxels);
    // A sample's counts would not be the cloud's.
    if (this.neededChannels.size > 0) this.context = { ...this.context, previews: false };
  }

  /** An error tells by `blameOf` which grid and step it came from. */
  build(recipe: GridRecipe): Promise<readonly BuiltField[]> {
    return this.buildFields(recipe).catch((error: unknown) => Promise.reject(blamed(error, { grid: recipe.id })));
  }

  /** Voxelises in one pass those of the grids that are plain points at a known size, ready for `build`. */
  async prepareBatch(grids: readonly GridRecipe[]): Promise<void> {
    const { device, signal } = this.context;
    const plain = grids.filter((grid) => modeOf(grid).fromPoints === pointsMode.fromPoints);
    if (plain.length < MIN_BATCH) return;
    const { voxelizeTogether } = await import('../../ops/points/batch');
    const prefetchFor = await prefetcherOf(this.context, plain);
    using loaded = new DisposableStack();
    const batch: (CloudOnLattice & { readonly id: string })[] = [];
    for (const grid of plain) {
      prefetchFor(grid);
      const inputs = await this.inputsOf(grid).catch((error: unknown) =>
        Promise.reject(blamed(error, { grid: grid.id })),
      );
      const cloud = loaded.use(inputs).points?.binned;
      if (!cloud || inputs.grids.length > 0) continue;
      const recipe = withSpanResolved(grid, inputs);
      const [{ key }] = baseStages({ gpu: device.gpu, recipe, inputs: fieldsOf(grid, inputs)[0], reading: {} }, []);
      if (recipe.resolution.kind !== 'size' || this.rootOf(grid).children.has(key)) continue;
      batch.push({
        id: grid.id,
        cloud,
        lattice: createLattice(recipe.resolution.voxelSize, recipe.origin ?? undefined),
      });
    }
    const built = await device.gpu.confirmed(() => voxelizeTogether(device.gpu, batch, this.owned, { signal }));
    for (const [index, grid] of built) this.batched.set(batch[index].id, { lattice: batch[index].lattice, grid });
  }

  private inputsOf(grid: GridRecipe): Promise<GridInputs> {
    const { context } = this;
    const load = () => loadInputs(context, grid, context.plans.of(grid).filters);
    return unlessAborted(inOneSystem(context, this.recipe, grid, load), context.signal);
  }

  private planOf(grid: GridRecipe): StepPlan {
    try {
      return this.context.plans.of(grid);
    } catch (error) {
      throw blamed(this.named(error, grid), { grid: grid.id });
    }
  }

  /** Says which grid a message is about, where there are several. */
  private named(error: unknown, { id }: GridRecipe): unknown {
    const start = `${labelOf(this.recipe, id)}: `;
    if (this.recipe.grids.length > 1 && error instanceof InputError && !error.message.startsWith(start))
      error.message = start + error.message;
    return error;
  }

  private async buildFields(recipe: GridRecipe): Promise<readonly BuiltField[]> {
    const { context, owned, built } = this;
    const known = built.get(recipe.id);
    if (known) return known;
    if (known === null) throw new InputError(`The grid "${recipe.name}" is combined with itself.`);
    built.set(recipe.id, null);

    const plan = context.plans.of(recipe);
    const operands = plan.operands.length > 0 ? this.recipe.grids.filter(({ id }) => plan.operands.includes(id)) : [];
    for (const other of operands) await this.build(other);
    const inputs = owned.use(await this.inputsOf(recipe));
    await context.compiling;
    const sized = withSpanResolved(recipe, inputs);
    const own = fieldsOf(recipe, inputs);
    const fields = [...own, ...this.fieldsBrought(own, plan)];
    checkFieldNames(recipe, plan.fields, fields);
    const finished: BuiltField[] = [];
    for (const inputs of fields) {
      const job = { recipe: sized, plan, inputs, fields };
      const chains = await this.withinCapacity(job).catch((error: unknown) =>
        Promise.reject(this.named(error, recipe)),
      );
      finished.push({ key: inputs.key, chain: owned.use(chains).chain, result: resultOf(job, chains) });
    }
    built.set(recipe.id, finished);
    return finished;
  }

  private operand(id: string): readonly BuiltField[] {
    const fields = this.built.get(id);
    if (!fields) throw new InputError('A step needs another grid to be chosen.');
    return fields;
  }

  /** The fields that unions bring, and that pair with none of the grid's own. */
  private fieldsBrought(own: readonly FieldInputs[], plan: StepPlan): FieldInputs[] {
    const brought = new Map<string, BuiltField>();
    for (const step of plan.operands.length > 0 ? plan.steps.filter((step) => step.enabled && takesValues(step)) : []) {
      for (const others of operandsOf(step).map((id) => this.operand(id))) {
        const paired = own.map(({ key }) => partnerOf(step, key, own.length === 1, others));
        for (const other of others)
          if (!paired.includes(other) && actsOn(step, other.key)) brought.set(other.key, other);
      }
    }
    return [...brought.values()].map((field) => emptyField(this.context.device.gpu, field, this.owned));
  }

  /** Makes room if the grid is too large. If it still is, the error names a size at which all of it, steps too, fits. */
  private async withinCapacity(job: Job): Promise<Chains> {
    const { recipe } = job;
    const { cache, signal } = this.context;
    const attempt = async (variant: GridRecipe) => {
      const hadResults = !cache.isEmpty;
      return this.runChains({ ...job, recipe: variant }).catch((error: unknown) => {
        if (!(error instanceof CapacityError) || !hadResults) throw error;
        cache.clear();
        return this.runChains({ ...job, recipe: variant });
      });
    };
    const { resolution } = recipe;
    if (resolution.kind !== 'size') return attempt(recipe);
    const atSize = (voxelSize: Vec3) => attempt({ ...recipe, resolution: { kind: 'size', voxelSize } });
    return withSizeAdvice(resolution.voxelSize, atSize, { signal });
  }

  private async runChains(job: Job): Promise<Chains> {
    const { recipe, inputs } = job;
    const { context } = this;
    const onProgress = (fraction: number) => context.onProgress?.({ task: `Building ${recipe.name}`, fraction });
    const reading = { signal: context.signal, onProgress };
    const build = { gpu: context.device.gpu, recipe, inputs, reading, batched: this.batched.get(recipe.id) };
    using stack = new DisposableStack();
    const start = { node: this.rootOf(recipe), grid: undefined };
    const channels = this.channelsFor(build);
    const base = stack.use(await runChain(context, start, baseStages(build, channels)));
    const carried = stack.use(await runChain(context, base, this.carrying(base.grid, inputs)));
    const origin = { ...build, channels, base: carried };
    const { chain, steps } = await this.runSteps(origin, job);
    stack.use(chain);
    const reference = stack.use(await this.runReference(origin, job));
    const kept = stack.move();
    return { base, chain, reference, steps, [Symbol.dispose]: () => kept.dispose() };
  }

  private carrying({ channels }: Grid, inputs: FieldInputs): Stage[] {
    const available = availableChannels(inputs);
    const { carried = available } = this.context;
    const isLeft = (name: string) =>
      available.includes(name) &&
      !carried.includes(name) &&
      !this.neededChannels.has(name) &&
      !(name === COUNT.name && this.mergesVoxels);
    const left = channels
      .filter(({ name }) => isLeft(name))
      .flatMap((channel) => [channel, ...companionsOf(channels, channel)].map(({ name }) => name));
    const run = async (grid: Grid) => ({
      grid: grid.with({ channels: grid.channels.filter(({ name }) => !left.includes(name)) }),
    });
    return left.length > 0 ? [{ key: `without ${left.join()}`, run }] : [];
  }

  /** Goes on from where the plan got to before, if that result still applies and is cached. */
  private async runSteps(origin: Origin, job: Job): Promise<Pick<Chains, 'chain' | 'steps'>> {
    const [{ cache }, { base }, { plan }, { key }] = [this.context, origin, job, job.inputs];
    const basis = [base, ...plan.operands.flatMap((id) => this.operand(id).map(({ chain }) => chain))]
      .map(({ node }) => node.id)
      .join();
    const earlier = plan.reached.get(key);
    const applies = earlier?.basis === basis && cache.has(earlier.node);
    const { count, node, reports } = applies ? earlier : { count: 0, node: base.node, reports: [] };
    using grid = cache.take(node) ?? base.grid.share();
    const { acting: rest, stages } = this.stagesOf(plan.steps.slice(count), plan.steps, origin, job);
    const chain = await runChain(this.context, { node, grid }, stages);
    const added = chain.reports.map(({ milliseconds, voxels }, at) => ({ stepId: rest[at].id, milliseconds, voxels }));
    const steps = [...reports, ...added];
    plan.reached.set(key, { count: plan.steps.length, basis, node: chain.node, reports: steps });
    return { chain, steps };
  }

  /** The grid with its edits, crops and so on, but without the steps that grow or shrink it. */
  private async runReference(origin: Origin, job: Job): Promise<ChainResult | undefined> {
    const [{ base }, { steps }] = [origin, job.plan];
    if (!this.context.compares || !steps.some(changesShape)) return undefined;
    const others = steps.filter((step) => !changesShape(step));
    const { stages } = this.stagesOf(others, others, origin, job);
    // A step may need what an earlier one made, and there is then only the start to compare with.
    return runChain(this.context, base, stages).catch((error: unknown) =>
      error instanceof InputError ? runChain(this.context, base, []) : Promise.reject(error),
    );
  }

  /**
   * Those of the steps that act on the job's field, and a stage for each.
   * @param all The whole chain that they are part of.
   */
  private stagesOf(
    steps: readonly Step[],
    all: readonly Step[],
    origin: Origin,
    job: Job,
  ): { acting: Step[]; stages: Stage[] } {
    const [{ device, signal }, { fields }, { key }] = [this.context, job, job.inputs];
    const partner = (step: Step, id: string) => partnerOf(step, key, fields.length === 1, this.operand(id));
    const acts = (step: Step) =>
      step.enabled &&
      !actsOnPoints(definitionOf(step.op)) &&
      actsOn(step, key) &&
      !spares(step, key, fields, all) &&
      operandsOf(step).every((id) => partner(step, id));
    const acting = steps.filter(acts);
    const operand = (step: Step, id: string) => (partner(step, id) ?? this.operand(id)[0]).chain;
    const runSteps = (from: ChainResult, some: readonly Step[]) =>
      runChain(this.context, from, this.stagesOf(some, all, origin, job).stages);
    const stepsTo = (last: Step) => all.slice(0, all.indexOf(last) + 1).filter(acts);
    const shortcut: Shortcut = async (grid, joined) =>
      editOf(joined[0]) && editPoints({ ...origin, runSteps }, stepsTo, grid, joined);
    return { acting, stages: stepStages(acting, { gpu: device.gpu, signal }, operand, shortcut) };
  }

  private rootOf({ inputs }: GridRecipe): CacheNode {
    return this.context.cache.rootOf(inputs.map(({ source }) => source));
  }

  private channelsFor(build: BaseBuild): PointChannel[] {
    const { cache, channels = [] } = this.context;
    const [{ channels: asked = [], visible }, { points }] = [build.recipe, build.inputs];
    if (asked.length > 0 && !points)
      throw new InputError(`The channel ${asked[0]} is made of points, and this grid is built from none.`);
    if (points?.isSample) return [];
    // A grid that is only there for others to use gives them whichever channels it can.
    const isOffered = (text: string) =>
      points?.sources.some(({ info }) => valuesOf(info).has(parseChannel(text).attribute));
    const chosen = visible
      ? asked
      : asked.filter((text) => isOffered(text) || availableChannels(build.inputs).includes(text));
    const usual = availableChannels(build.inputs);
    const available = [...usual, ...chosen];
    if (channels === 'all') return available;
    if (channels === 'cached') {
      const root = this.rootOf(build.recipe);
      const node = baseStages(build, available).reduce((parent, { key }) => cache.child(parent, key), root);
      if (cache.has(node)) return available;
    }
    const needed = usual.filter(
      (name) => this.neededChannels.has(name) || (channels !== 'cached' && channels.includes(name)),
    );
    if (channels === 'cached') return needed;
    const wanted = [...needed, ...chosen];
    const merges = this.mergesVoxels || build.inputs.mesh || build.inputs.grids.length > 0;
    return wanted.length > 0 && merges && !wanted.includes(COUNT.name) ? [COUNT.name, ...wanted] : wanted;
  }
}

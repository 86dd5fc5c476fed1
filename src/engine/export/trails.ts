import '../../base/disposable';
import { vec3 } from '../../base/vec3';
import { isLevelSet } from '../../model/channel';
import { offsetBetween } from '../../model/lattice';
import { actsOnPoints, type PointBearing } from '../../ops/definition';
import type { PointCloud } from '../../ops/points/cloud';
import type { Place, PointAction, PointTrail } from '../../ops/trail/actions';
import { paintsPoints, reachesPoints } from '../../ops/trail/edit-places';
import { connectingActions } from '../../ops/trail/edits';
import { cloudLeft } from '../../ops/trail/left';
import type { Grid } from '../../tree/grid';
import type { Cancellable } from '../../tree/source';
import type { GridResult } from '../evaluate/evaluation';
import type { Evaluator } from '../evaluate/evaluator';
import type { GridRecipe, Recipe, SourceFiles } from '../recipe';
import { storedSources } from './provenance';
import { definitionOf, editOf, operandsOf, type Step } from '../steps/step';

export interface TrailContext extends Cancellable {
  readonly evaluator: Evaluator;
  readonly recipe: Recipe;
  readonly files: SourceFiles;
  /** Takes the grids that the actions need. */
  readonly owned: DisposableStack;
}

type Bearing = 'edit' | 'place' | PointBearing;

/** How a step bears on points. Those that only add voxels, or only change their size, do not. */
function bearingOf(step: Step): Bearing | undefined {
  const definition = definitionOf(step.op);
  if (editOf(step)) return 'edit';
  const effect = definition.effect?.(step.params);
  if (effect === 'places') return 'place';
  return definition.bearing?.(step.params) ?? (effect ? undefined : 'byNeighbours');
}

/** Works out what a grid's steps do to its points. The evaluator's cache keeps each state from being built twice. */
class Tracer {
  private readonly filters: readonly Step[];
  private readonly steps: readonly Step[];
  private readonly trails: { points: PointTrail['points']; actions: PointAction[]; isPainted: boolean }[] = [];

  constructor(
    private readonly context: TrailContext,
    private readonly grid: GridRecipe,
    private readonly field: string,
  ) {
    const enabled = grid.steps.filter((step) => step.enabled);
    this.filters = enabled.filter(({ op }) => actsOnPoints(definitionOf(op)));
    this.steps = enabled.filter(({ op }) => !actsOnPoints(definitionOf(op)));
  }

  async trace(result: GridResult): Promise<PointTrail[]> {
    const { steps, trails } = this;
    const sources = storedSources(result);
    for (const points of [result.points, sources.length > 0 && { sources, sharding: {} }])
      if (points) trails.push({ points, actions: [], isPainted: false });
    const bearings = steps.map(bearingOf);
    for (let first = 0, end = 1; first < steps.length; first = end++) {
      const bearing = bearings[first];
      if (bearing === 'joins') for (const id of operandsOf(steps[first])) await this.join(id);
      if (!bearing || bearing === 'joins') continue;
      while (bearings[end] === bearing) end++;
      if (trails.length > 0) await this[bearing](first, end);
    }
    return trails;
  }

  private add(...actions: PointAction[]): void {
    for (const trail of this.trails) trail.actions = trail.actions.concat(actions);
  }

  /** The result of a variant of one of the recipe's grids, by itself. The stack owns it. */
  private async evaluated(variant: GridRecipe, stack: DisposableStack): Promise<GridResult> {
    const { evaluator, recipe, files, signal } = this.context;
    const grids = recipe.grids.map((other) =>
      other.id === variant.id ? { ...variant, visible: true, channels: undefined } : { ...other, visible: false },
    );
    const { fields } = stack.use(await evaluator.evaluate({ ...recipe, grids }, files, { signal }));
    return fields.find(({ points }) => points) ?? fields.find(({ field }) => field === this.field) ?? fields[0];
  }

  /** The grid after its first `count` steps. Filters act before any voxel is made, wherever they stand. */
  private after(count: number, stack: DisposableStack, change?: Partial<GridRecipe>): Promise<GridResult> {
    return this.evaluated({ ...this.grid, ...change, steps: [...this.filters, ...this.steps.slice(0, count)] }, stack);
  }

  private voxelsOf(grid: Grid): Grid {
    return this.context.owned.use(grid.with({ channels: [] }));
  }

  private gridNamed(id: string): GridRecipe {
    return this.context.recipe.grids.find((other) => other.id === id) ?? this.grid;
  }

  private async join(id: string): Promise<void> {
    const other = this.gridNamed(id);
    const trails = await trailsOf(this.context, other, await this.evaluated(other, this.context.owned));
    this.trails.push(...trails.map((trail) => ({ ...trail, actions: [...trail.actions] })));
  }

  private async place(first: number, end: number): Promise<void> {
    using stack = new DisposableStack();
    const [from, to] = [(await this.after(first, stack)).grid.placement, (await this.after(end, stack)).grid.placement];
    this.add({ kind: 'place', from, to });
  }

  /** Such steps apply to the points' own voxels, so they also reach points that have none in the grid. */
  private async byPlace(first: number, end: number): Promise<void> {
    const { evaluator, signal, owned } = this.context;
    const { gpu } = evaluator.device;
    using stack = new DisposableStack();
    const { lattice, placement } = (await this.after(first, stack)).grid;
    const steps = this.steps.slice(first, end);
    const operands = new Map<string, Grid>();
    for (const id of steps.flatMap(operandsOf))
      operands.set(id, owned.use((await this.evaluated(this.gridNamed(id), stack)).grid.share()));
    async function of(occupied: Grid): Promise<Grid> {
      using made = new DisposableStack();
      let current = occupied;
      for (const { op, params } of steps) {
        const definition = definitionOf(op);
        const operand = (id: string) => operands.get(id) ?? occupied;
        if (!actsOnPoints(definition))
          current = made.use(await definition.apply({ gpu, signal, operand }, current, params));
      }
      return current.with({ channels: [] });
    }
    // A box of indices means these.
    this.add({ kind: 'sift', after: { lattice: { ...lattice, pinned: true }, placement, of } });
  }

  private async byNeighbours(first: number, end: number): Promise<void> {
    using stack = new DisposableStack();
    const [before, after] = [(await this.after(first, stack)).grid, (await this.after(end, stack)).grid];
    // The voxels of a level set are a band around its surface, which says nothing of the points.
    if (isLevelSet(before.own) || isLevelSet(after.own)) return;
    this.add({ kind: 'sift', before: this.voxelsOf(before), after: this.voxelsOf(after) });
  }

  private async edit(first: number, end: number): Promise<void> {
    const { gpu } = this.context.evaluator.device;
    const edits = this.steps.slice(first, end).flatMap((step) => editOf(step) ?? []);
    if (!edits.some(reachesPoints)) return;
    using stack = new DisposableStack();
    const start = await this.after(first, stack);
    const seenAt = (place: Place, index: number) => this.seenAt(place, first + index, start);
    for await (const action of connectingActions({ ...this.context, gpu, seenAt }, edits, start.grid)) this.add(action);
    if (edits.some(paintsPoints)) for (const trail of this.trails) trail.isPainted = true;
  }

  /** What is connected depends on the steps before, so those are built again at the size that the edit was made at. */
  private async seenAt(place: Place, count: number, { base, grid }: GridResult): Promise<Grid> {
    const ratio = vec3((axis) => base.lattice.voxelSize[axis] / grid.lattice.voxelSize[axis]);
    const resolution = {
      kind: 'size',
      voxelSize: vec3((axis) => place.lattice.voxelSize[axis] * ratio[axis]),
    } as const;
    using stack = new DisposableStack();
    const change = offsetBetween(place.lattice, grid.lattice) ? undefined : { resolution };
    return (await this.after(count, stack, change)).grid.with({ channels: [] });
  }
}

/** The points of a grid and of every grid that it is united with, each with what the steps do to them. */
export function trailsOf(context: TrailContext, grid: GridRecipe, result: GridResult): Promise<PointTrail[]> {
  return new Tracer(context, grid, result.field).trace(result);
}

/** Those of the grid's own points that its steps leave, if they are on the GPU. The context owns the cloud. */
export async function survivingCloud(
  context: TrailContext,
  grid: GridRecipe,
  result: GridResult,
): Promise<PointCloud | undefined> {
  if (!result.cloud) return undefined;
  const [{ actions }] = await trailsOf(context, grid, result);
  return context.owned.use(await cloudLeft(context.evaluator.device.gpu, result.cloud, actions, result.grid, context));
}

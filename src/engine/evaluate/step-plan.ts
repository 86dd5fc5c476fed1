import { actsOnPoints } from '../../ops/definition';
import type { GridRecipe, Recipe } from '../recipe';
import { definitionOf, operandsOf, type Step } from '../steps/step';
import { blamed } from './blame';
import type { CacheNode } from './cache';
import type { StepReport } from './evaluation';
import { takesValues } from './fields';

/** The result of a grid's first `count` steps. */
export interface Milestone {
  readonly count: number;
  /** Identifies the grid that the steps started from, and the others that they used. */
  readonly basis: string;
  readonly node: CacheNode;
  readonly reports: readonly StepReport[];
}

/** What the steps of a grid that are switched on ask for. */
export interface StepPlan {
  readonly steps: readonly Step[];
  readonly channels: readonly string[];
  /** The fields that steps name. */
  readonly fields: readonly string[];
  /** The ids of other grids. */
  readonly operands: readonly string[];
  readonly mergesVoxels: boolean;
  /** The steps that act on points. */
  readonly filters: readonly Step[];
  /** For each field, by its key. */
  readonly reached: Map<string, Milestone>;
}

const NO_STEPS: StepPlan = {
  steps: [],
  channels: [],
  fields: [],
  operands: [],
  mergesVoxels: false,
  filters: [],
  reached: new Map(),
};

const mergesVoxels = (step: Step) =>
  takesValues(step) || definitionOf(step.op).effect?.(step.params) === 'changesLattice';

/** Keeps each grid's last plan, so that one more stroke is planned and applied without a look inside the earlier ones. */
export class StepPlans {
  private readonly last = new Map<string, StepPlan>();
  private checkStep?: (step: Step) => void;
  /** Steps never change in place, and one slider's move would have a thousand strokes checked again. */
  private readonly checked = new WeakSet<Step>();

  /** Comes before any plan of the recipe. The page's first picture has no steps, and is spared the schema library. */
  async prepare({ grids }: Recipe): Promise<void> {
    if (grids.some(({ steps }) => steps.length > 0)) this.checkStep ??= (await import('../steps/check')).checkStep;
  }

  of({ id, steps }: GridRecipe): StepPlan {
    const known = this.last.get(id);
    if (known?.steps === steps) return known;
    const start = known?.steps.every((step, index) => step === steps[index]) ? known : NO_STEPS;
    const added = steps.slice(start.steps.length).filter(({ enabled }) => enabled);
    for (const step of added) this.check(step);
    const plan = {
      steps,
      channels: start.channels.concat(added.flatMap(({ op, params }) => definitionOf(op).needs?.(params) ?? [])),
      fields: start.fields.concat(added.flatMap(({ fields = [] }) => fields)),
      operands: start.operands.concat(added.flatMap(operandsOf)),
      mergesVoxels: start.mergesVoxels || added.some(mergesVoxels),
      filters: start.filters.concat(added.filter(({ op }) => actsOnPoints(definitionOf(op)))),
      reached: new Map(start.reached),
    };
    this.last.set(id, plan);
    return plan;
  }

  retain(gridIds: ReadonlySet<string>): void {
    for (const id of this.last.keys()) if (!gridIds.has(id)) this.last.delete(id);
  }

  private check(step: Step): void {
    if (!this.checkStep) throw new Error('A recipe was planned before it was prepared');
    try {
      if (!this.checked.has(step)) this.checkStep(step);
    } catch (error) {
      throw blamed(error, { step: step.id });
    }
    this.checked.add(step);
  }
}

import { actsOnPoints } from '../../ops/definition';
import type { GridRecipe } from '../recipe';
import { definitionOf, operandsOf, type Step } from '../steps/step';
import type { CacheNode } from './cache';
import type { StepReport } from './evaluation';
import { checkedKey } from './step-stages';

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
  /** The steps that act on points. */
  readonly filters: readonly Step[];
  /** For each field, by its key. */
  readonly reached: Map<string, Milestone>;
}

const NO_STEPS: StepPlan = { steps: [], channels: [], fields: [], operands: [], filters: [], reached: new Map() };

/** Keeps each grid's last plan, so that one more stroke is planned and applied without a look inside the earlier ones. */
export class StepPlans {
  private readonly last = new Map<string, StepPlan>();

  of({ id, steps }: GridRecipe): StepPlan {
    const known = this.last.get(id);
    if (known?.steps === steps) return known;
    const start = known?.steps.every((step, index) => step === steps[index]) ? known : NO_STEPS;
    const added = steps.slice(start.steps.length).filter(({ enabled }) => enabled);
    added.forEach(checkedKey);
    const plan = {
      steps,
      channels: start.channels.concat(added.flatMap(({ op, params }) => definitionOf(op).needs?.(params) ?? [])),
      fields: start.fields.concat(added.flatMap(({ fields = [] }) => fields)),
      operands: start.operands.concat(added.flatMap(operandsOf)),
      filters: start.filters.concat(added.filter(({ op }) => actsOnPoints(definitionOf(op)))),
      reached: new Map(start.reached),
    };
    this.last.set(id, plan);
    return plan;
  }

  retain(gridIds: ReadonlySet<string>): void {
    for (const id of this.last.keys()) if (!gridIds.has(id)) this.last.delete(id);
  }
}

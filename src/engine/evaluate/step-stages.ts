import { actsOnPoints, type StepContext } from '../../ops/definition';
import type { Grid } from '../../tree/grid';
import { definitionOf, operandsOf, type Step } from '../steps/step';
import { blamed } from './blame';
import type { ChainResult, Stage } from './chain';

/** A recipe of a thousand strokes is evaluated on every move of a slider, so each is spelt out once. */
const keys = new WeakMap<Step, string>();

function keyOf(step: Step): string {
  const known = keys.get(step);
  if (known !== undefined) return known;
  const key = JSON.stringify([step.op, step.params]);
  keys.set(step, key);
  return key;
}

/** A better way to the result of the first `count` of some joined steps than to apply them to `grid`, if there is one. */
export type Shortcut = (grid: Grid, steps: readonly Step[]) => Promise<{ grid: Grid; count: number } | undefined>;

/** @param operands The result of each grid that the steps use. */
export function stepStages(
  steps: readonly Step[],
  context: Omit<StepContext, 'operand'>,
  operands: (step: Step, id: string) => ChainResult,
  shortcut?: Shortcut,
): Stage[] {
  const stepOf = new Map<Stage, Step>();
  for (const step of steps) {
    const definition = definitionOf(step.op);
    if (actsOnPoints(definition)) throw new Error(`${step.op} acts before there is a grid`);
    const used = operandsOf(step).map((id) => operands(step, id).node.id);
    const stage: Stage = {
      key: keyOf(step) + used.join(),
      joins: (next) => definition.joins === true && stepOf.get(next)?.op === step.op,
      async run(grid, following) {
        const joined = [stage, ...following].map((each) => stepOf.get(each) ?? step);
        try {
          const ahead = await shortcut?.(grid, joined);
          using start = ahead?.grid ?? grid.share();
          const values = joined.slice(ahead?.count).map(({ params }) => params);
          if (values.length === 0) return { grid: start.share() };
          return {
            grid: await definition.apply({ ...context, operand: (id) => operands(step, id).grid }, start, ...values),
          };
        } catch (error) {
          throw blamed(error, { step: step.id });
        }
      },
    };
    stepOf.set(stage, step);
  }
  return [...stepOf.keys()];
}

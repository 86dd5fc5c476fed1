import type { Gpu } from '../../gpu/gpu';
import { actsOnPoints, type Methods } from '../../ops/definition';
import type { ParameterTable, ValuesOf } from '../../ops/parameters';
import type { PointCloud } from '../../ops/points/cloud';
import { Grid } from '../../tree/grid';
import type { Cancellable } from '../../tree/source';
import type { STEPS } from '../registry/steps';
import { checkStep } from '../steps/check';
import { createStep, definitionOf, STEP_NAMES, type StepName } from '../steps/step';

type Bound<Method> = Method extends (gpu: Gpu, ...rest: infer Rest) => infer Result ? (...rest: Rest) => Result : never;
export type BoundMethods<Table> = { readonly [Name in keyof Table]: Bound<Table[Name]> };

type Intersection<Union> = (Union extends unknown ? (each: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;
export type OwnMethods = Intersection<NonNullable<(typeof STEPS)[StepName]['methods']>>;

/** The library takes a grid itself where a recipe names it. */
type OptionsOf<P extends ParameterTable> = {
  readonly [Name in keyof P]?: P[Name]['kind'] extends 'grid' ? Grid : ValuesOf<P>[Name];
};

type StepMethod<Step> = Step extends { readonly parameters: infer P extends ParameterTable }
  ? Step extends { filterPoints: unknown }
    ? (cloud: PointCloud, options?: OptionsOf<P>) => Promise<PointCloud>
    : (grid: Grid, options?: OptionsOf<P> & Cancellable) => Promise<Grid>
  : never;

/** A method for each step, under its name and with its parameters, and those that operations add. */
export type OperationMethods = BoundMethods<OwnMethods> & {
  readonly [Name in Exclude<StepName, keyof OwnMethods>]: StepMethod<(typeof STEPS)[Name]>;
};

function methodOf(op: StepName) {
  const definition = definitionOf(op);
  return async (
    gpu: Gpu,
    subject: Grid & PointCloud,
    { signal, onProgress, ...given }: Cancellable & Record<string, unknown> = {},
  ) => {
    const values = Object.entries(given)
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => [name, value instanceof Grid ? name : value]);
    const { params } = createStep(op, Object.fromEntries(values));
    checkStep({ op, params });
    if (actsOnPoints(definition)) return definition.filterPoints(gpu, subject, params);
    return definition.apply({ gpu, signal, operand: (name) => given[name] as Grid }, subject, params);
  };
}

export const OPERATION_METHODS: Methods = Object.assign(
  Object.fromEntries(STEP_NAMES.map((op) => [op, methodOf(op)])),
  ...STEP_NAMES.map((op) => definitionOf(op).methods),
);

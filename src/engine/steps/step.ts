import { InputError } from '../../base/errors';
import { quote } from '../../base/naming';
import type { StepDefinition } from '../../ops/definition';
import type { ValuesOf } from '../../ops/parameters';
import { STEPS } from '../registry/steps';

export type StepName = keyof typeof STEPS;
export type StepValues<Name extends StepName> = ValuesOf<(typeof STEPS)[Name]['parameters']>;

export interface Step {
  readonly id: string;
  readonly op: StepName;
  readonly enabled: boolean;
  /** The fields that it acts on, of a grid that has several. Without this, all. */
  readonly fields?: readonly string[];
  readonly params: Readonly<Record<string, unknown>>;
}

export const STEP_NAMES = Object.keys(STEPS) as StepName[];

export function definitionOf(op: StepName): StepDefinition {
  if (!Object.hasOwn(STEPS, op)) throw new InputError(`There is no step ${quote(String(op))}.`);
  return STEPS[op];
}

/** Parameters that are not given take their defaults. */
export function createStep<Name extends StepName>(op: Name, values: Partial<StepValues<Name>> = {}): Step {
  const defaults = Object.entries(definitionOf(op).parameters).map(([name, parameter]) => [name, parameter.default]);
  return { id: crypto.randomUUID(), op, enabled: true, params: { ...Object.fromEntries(defaults), ...values } };
}

/** The ids of the other grids that the step uses. */
export function operandsOf({ op, params }: Step): string[] {
  return Object.entries(definitionOf(op).parameters).flatMap(([name, { kind }]) =>
    kind === 'grid' ? [String(params[name])] : [],
  );
}

export const editOf = ({ op, params }: Step) => (op === 'edit' ? (params as StepValues<'edit'>).edit : undefined);

import type { Gpu } from '../gpu/gpu';
import type { Grid } from '../tree/grid';
import type { PointCloud } from './points/cloud';
import type { Parameters, ValuesOf } from './parameters';

export interface StepContext {
  readonly gpu: Gpu;
  readonly signal?: AbortSignal;
  /** The finished grid that a parameter of kind `grid` names. */
  operand(id: string): Grid;
}

/** What a step may do besides removing voxels. */
export type Effect = 'addsVoxels' | 'changesLattice' | 'paints';

export interface StepDefinition<P extends Parameters = Parameters> {
  readonly label: string;
  readonly help: string;
  /** Steps of the group `edit` come from tools. */
  readonly group: 'shape' | 'resolution' | 'filter' | 'combine' | 'edit';
  /** In the order of the text form. */
  readonly parameters: P;
  /** A second name in text, tried when the step that has that name does not take the values. */
  readonly alias?: string;
  effect?(values: ValuesOf<P>): Effect | undefined;
  /** Throws an `InputError` for values that the parameters' kinds and limits let through. */
  check?(values: ValuesOf<P>): void;
  /** The channels that decide which voxels it keeps. */
  needs?(values: ValuesOf<P>): readonly string[];
  /** Acts on the points before any voxel is made, wherever the step stands. */
  filterPoints?(gpu: Gpu, cloud: PointCloud, values: ValuesOf<P>): Promise<PointCloud>;
  /** Consecutive steps of this kind are given to one call of `apply`. */
  readonly joins?: boolean;
  apply(context: StepContext, grid: Grid, ...values: ValuesOf<P>[]): Promise<Grid>;
}

/** Infers the types of a step's values from its parameters. */
export function defineStep<const P extends Parameters>(definition: StepDefinition<P>): StepDefinition<P> {
  return definition;
}

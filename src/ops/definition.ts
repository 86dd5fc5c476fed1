import type { Gpu } from '../gpu/gpu';
import type { Grid } from '../tree/grid';
import type { ParameterTable, ValuesOf } from './parameters';
import type { PointCloud } from './points/cloud';

export interface StepContext {
  readonly gpu: Gpu;
  readonly signal?: AbortSignal;
  /** The finished grid that a parameter of kind `grid` names. */
  operand(id: string): Grid;
}

/** What a step may do besides removing voxels. */
export type Effect = 'addsVoxels' | 'addsPaintedVoxels' | 'changesLattice' | 'places' | 'paints';

/**
 * How a step bears on the source's points: it brings another grid's, or keeps a voxel for where it lies, or for what
 * other voxels the grid has.
 */
export type PointBearing = 'joins' | 'byPlace' | 'byNeighbours';

/** Functions for the library, which binds their first parameter. */
export type Methods = Readonly<Record<string, (gpu: Gpu, ...rest: never[]) => Promise<unknown>>>;

interface Described<P extends ParameterTable, M extends Methods> {
  readonly label: string;
  readonly help: string;
  /** Steps of the group `edit` come from tools. */
  readonly group: 'shape' | 'resolution' | 'filter' | 'combine' | 'place' | 'surface' | 'primitive' | 'edit';
  /** In the order of the text form. */
  readonly parameters: P;
  /** A second name in text, tried when the step that has that name does not take the values. */
  readonly alias?: string;
  effect?(values: ValuesOf<P>): Effect | undefined;
  /** The default is `byNeighbours` for a step with no `effect`, and otherwise none. */
  bearing?(values: ValuesOf<P>): PointBearing | undefined;
  /** Throws an `InputError` for values that the parameters' kinds and limits let through. */
  check?(values: ValuesOf<P>): void;
  /** The channels that decide which voxels it keeps. */
  needs?(values: ValuesOf<P>): readonly string[];
  /**
   * The library has a method of the step's name that takes its subject and values. These add to that, or replace it with
   * one that takes more than a step can store.
   */
  readonly methods?: M;
}

export interface GridStep<P extends ParameterTable = ParameterTable, M extends Methods = Methods> extends Described<
  P,
  M
> {
  /** Consecutive steps of this kind are given to one call of `apply`. */
  readonly joins?: boolean;
  apply(context: StepContext, grid: Grid, ...values: ValuesOf<P>[]): Promise<Grid>;
}

/** Acts on the points before any voxel is made, wherever the step stands. */
export interface PointStep<P extends ParameterTable = ParameterTable, M extends Methods = Methods> extends Described<
  P,
  M
> {
  /** The attribute that decides which points it keeps. */
  reads?(values: ValuesOf<P>): string;
  filterPoints(gpu: Gpu, cloud: PointCloud, values: ValuesOf<P>): Promise<PointCloud>;
}

export type StepDefinition = GridStep | PointStep;

/** Infers the types of a step's values from its parameters. */
export function defineStep<const P extends ParameterTable, M extends Methods = Record<never, never>>(
  step: GridStep<P, M>,
): GridStep<P, M> {
  return step;
}

export function definePointStep<const P extends ParameterTable, M extends Methods = Record<never, never>>(
  step: PointStep<P, M>,
): PointStep<P, M> {
  return step;
}

export function actsOnPoints(definition: StepDefinition): definition is PointStep {
  return 'filterPoints' in definition;
}

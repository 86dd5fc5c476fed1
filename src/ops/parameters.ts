import type { Vec3 } from '../base/vec3';

interface Labelled<Kind, Value> {
  readonly kind: Kind;
  readonly label: string;
  readonly default: Value;
  /** The text form must give it. */
  readonly required?: boolean;
}

interface Limits {
  readonly min: number;
  readonly max: number;
}

export type Parameter =
  | (Labelled<'integer', number> & Limits)
  /** One whole number for all axes, or one for each. */
  | (Labelled<'perAxis', number | Vec3> & Limits)
  | (Labelled<'integers', readonly number[]> & Limits)
  /** A length in the world may have a slider, which reaches so many voxels to either side of zero. */
  | (Labelled<'number', number> & Limits & { readonly slidesVoxels?: number })
  | Labelled<'position', Vec3>
  | (Labelled<'choice', string | number> & { readonly options: readonly (string | number)[] })
  | Labelled<'flag', boolean>
  /** Which values of a point attribute are meant, such as `intensity=100..200`. */
  | Labelled<'condition', string>
  /** The id of another grid of the recipe. */
  | Labelled<'grid', string>
  /** Made by a tool, not typed into a form. Its text form is JSON. */
  | Labelled<'data', unknown>;

export type ParameterTable = Readonly<Record<string, Parameter>>;

type ValueOf<P extends Parameter> = P extends { readonly options: readonly (infer Option)[] }
  ? Option
  : P['kind'] extends 'data'
    ? P['default']
    : Extract<Parameter, { kind: P['kind'] }>['default'];

export type ValuesOf<P extends ParameterTable> = { readonly [Name in keyof P]: ValueOf<P[Name]> };

function isTriple(value: unknown, accepts: (item: unknown) => boolean): boolean {
  return Array.isArray(value) && value.length === 3 && value.every(accepts);
}

/** What the parameter takes, in words, if `value` is not that. */
export function unmetDemand(parameter: Parameter, value: unknown): string | undefined {
  const unless = (isMet: boolean, demand: string) => (isMet ? undefined : demand);
  const { min, max } = 'min' in parameter ? parameter : { min: 0, max: 0 };
  const inRange = (item: unknown) => typeof item === 'number' && item >= min && item <= max;
  const isWhole = (item: unknown) => Number.isInteger(item) && inRange(item);
  const range = `from ${min} to ${max}`;
  switch (parameter.kind) {
    case 'integer':
      return unless(isWhole(value), `a whole number ${range}`);
    case 'perAxis':
      return unless(isWhole(value) || isTriple(value, isWhole), `a whole number ${range}, or one for each axis`);
    case 'integers':
      return unless(Array.isArray(value) && value.every(isWhole), `whole numbers ${range}`);
    case 'number':
      return unless(inRange(value), `a number ${range}`);
    case 'position':
      return unless(isTriple(value, Number.isFinite), 'three numbers');
    case 'choice':
      return unless(
        parameter.options.some((option) => option === value),
        `one of ${parameter.options.join(', ')}`,
      );
    case 'flag':
      return unless(typeof value === 'boolean', 'on or off');
    case 'condition':
      return unless(typeof value === 'string', 'text');
    case 'grid':
      return unless(typeof value === 'string' && value !== '', 'another grid');
    case 'data':
      return unless(typeof value === 'object' && value !== null, 'an object');
  }
}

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

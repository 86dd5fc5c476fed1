import { InputError } from '../base/errors';
import { quote } from '../base/naming';
import type { PointAttribute } from './point-attribute';
import type { PointInfo } from './points';

/** One number of each of a source's points, by a name that the user gives. */
export interface PointValue extends PointAttribute {
  /** Where a cloud has it without another read of the source. */
  readonly held?: 'x' | 'y' | 'z' | 'intensity' | 'class' | 'color';
  /** Whether the source delivers it as a column under `name`. */
  readonly isListed: boolean;
}

const MEASURE = { semantic: 'plain', reduction: 'mean', isListed: false } as const;
const AXIS_VALUES = (['x', 'y', 'z'] as const).map((name): PointValue => ({
  ...MEASURE,
  name,
  type: 'f64',
  held: name,
}));
const INTENSITY: PointValue = { ...MEASURE, name: 'intensity', type: 'f32', role: 'intensity', held: 'intensity' };
const CLASS: PointValue = {
  name: 'class',
  type: 'u16',
  semantic: 'label',
  reduction: 'mode',
  role: 'classification',
  held: 'class',
  isListed: false,
};

/** Tells only whether a point has a colour, and goes by no name. */
export const COLOR_PRESENCE: PointValue = { ...MEASURE, name: 'color', type: 'u8', held: 'color' };

/** A slider asks on every move, for every chunk. */
const tables = new WeakMap<PointInfo, ReturnType<typeof tableOf>>();

/**
 * What a source's points offer, by name: each attribute, each vector of them, and the axes. Whatever a file calls its
 * classes and intensities, they also go by `class` and `intensity`.
 */
export function valuesOf(info: PointInfo): ReadonlyMap<string, readonly PointValue[]> {
  const values = tables.get(info) ?? tableOf(info);
  tables.set(info, values);
  return values;
}

function tableOf({ attributes = [], hasIntensity, hasClassification }: PointInfo): Map<string, PointValue[]> {
  const usual = [...(hasIntensity ? [INTENSITY] : []), ...(hasClassification ? [CLASS] : [])];
  const listed = attributes.map((attribute) => {
    const held = usual.find(({ role }) => role === attribute.role)?.held;
    return { ...attribute, held, isListed: true };
  });
  const vectors = new Set(listed.flatMap(({ partOf }) => partOf ?? []));
  return new Map<string, PointValue[]>([
    ...[...vectors].map((name) => [name, listed.filter(({ partOf }) => partOf === name)] as [string, PointValue[]]),
    ...[...listed, ...AXIS_VALUES].map((value) => [value.name, [value]] as [string, PointValue[]]),
    ...usual.map(
      (value) => [value.name, [listed.find(({ role }) => role === value.role) ?? value]] as [string, PointValue[]],
    ),
  ]);
}

export type ValueOffer = Pick<PointAttribute, 'name' | 'reduction'>;

/** All that any of the sources has, each once. */
export function offersOf(sources: readonly PointInfo[]): ValueOffer[] {
  const values = new Map(sources.flatMap((info) => [...valuesOf(info)]));
  return Array.from(values, ([name, [{ reduction }]]) => ({ name, reduction }));
}

export const valueNames = (sources: readonly PointInfo[]) => offersOf(sources).map(({ name }) => name);

/** Throws unless some source has it. */
export function requireValue(sources: readonly PointInfo[], name: string): void {
  const names = valueNames(sources);
  if (names.includes(name)) return;
  if (name === CLASS.name) throw new InputError('The points have no classes.');
  const some = names.slice(0, 40).map((other) => other.replace(/\p{C}/gu, '?'));
  throw new InputError(`The points have no attribute ${quote(name)}. They have: ${some.join(', ')}.`);
}

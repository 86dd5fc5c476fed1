import { dequal } from 'dequal/lite';
import { InputError } from '../base/errors';
import type { CoordinateSystem, PointInfo } from './points';

export type SystemOwner = Pick<PointInfo, 'name' | 'crs'>;

/** Inputs whose coordinates do not mean the same places. Voxleaf does not reproject. */
export class MixedSystemsError extends InputError {
  override name = 'MixedSystemsError';
}

export interface JoinOptions {
  /** Takes the coordinates of inputs in different systems or units as they are, instead of refusing them. */
  readonly joinSystems?: boolean;
}

/** The numbers that define a projection, however they are spelled and ordered. */
function parametersOf(values: readonly number[]): string | undefined {
  const numbers = values.filter(Boolean).map((value) => value.toPrecision(7));
  return [...new Set(numbers)].sort().join() || undefined;
}

const wktParameters = ({ wkt = '' }: CoordinateSystem) =>
  parametersOf([...wkt.matchAll(/PARAMETER\s*\[\s*"[^"]*"\s*,\s*([-+.\dE]+)/gi)].map(([, value]) => Number(value)));

/** What tells two systems apart. Only what both state is compared, and a code overrules a definition. */
function differ(one: CoordinateSystem, other: CoordinateSystem): boolean {
  const differIn = (fact: (system: CoordinateSystem) => unknown) => {
    const [first, second] = [fact(one), fact(other)];
    return first !== undefined && second !== undefined && first !== second;
  };
  if (differIn(({ horizontalUnit }) => horizontalUnit) || differIn(({ verticalUnit }) => verticalUnit)) return true;
  if (one.epsg && other.epsg) return one.epsg !== other.epsg;
  return differIn(wktParameters) || differIn(({ geoKeys }) => geoKeys && parametersOf(geoKeys.doubles));
}

function describe({ name, crs = {} }: SystemOwner): string {
  const { epsg, horizontalUnit, verticalUnit } = crs;
  const heights = verticalUnit && verticalUnit !== horizontalUnit && `heights in ${verticalUnit}`;
  const facts = [crs.name?.replace(/\p{C}/gu, '?').slice(0, 80), epsg && `EPSG:${epsg}`, horizontalUnit, heights];
  return `${name} (${[...new Set(facts.filter(Boolean))].join(', ') || 'a projection without a name'})`;
}

/** A sentence that names two of the inputs that are in different coordinate systems or units, if there are such. */
export function mixedSystems(inputs: readonly SystemOwner[]): string | undefined {
  const distinct: SystemOwner[] = [];
  for (const input of inputs) {
    const { crs } = input;
    if (!crs || distinct.some((earlier) => dequal(earlier.crs, crs))) continue;
    const other = distinct.find((earlier) => earlier.crs && differ(earlier.crs, crs));
    if (other) return `${describe(other)} and ${describe(input)} are in different coordinate systems or units.`;
    distinct.push(input);
  }
  return undefined;
}

export function requireOneSystem(inputs: readonly SystemOwner[], { joinSystems }: JoinOptions): void {
  const mixture = joinSystems ? undefined : mixedSystems(inputs);
  if (mixture) throw new MixedSystemsError(`${mixture} Reproject one, or join them as they are (--join-systems).`);
}

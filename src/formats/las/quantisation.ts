import { AXES, type Box, unionOfBoxes, vec3, type Vec3, ZERO } from '../../base/vec3';
import { scaleOf } from '../../model/placement';
import type { Tallied } from '../points/contents';
import { lasFileOf } from './points';

const FINEST_DECIMALS = 9;

export interface Quantisation {
  readonly scale: Vec3;
  readonly offset: Vec3;
}

export const boundsOf = (parts: readonly Tallied[]) => unionOfBoxes(parts.map(({ tally }) => tally.bounds));
const middleOf = ({ min, max }: Box) => vec3((axis) => Math.round(min[axis] / 2 + max[axis] / 2) + 0);

/** The finest power of ten at which the cloud fits 32 bits, around a whole offset. Decimal input stays decimal. */
function fitted(bounds: Box): Quantisation {
  const offset = middleOf(bounds);
  const reach = Math.max(...AXES.flatMap((axis) => [bounds.max[axis] - offset[axis], offset[axis] - bounds.min[axis]]));
  const decimals = Math.min(Math.floor(Math.log10(2e9 / reach)), FINEST_DECIMALS);
  return { scale: vec3(() => Number(`1e${-decimals}`)), offset };
}

/** How a source's own coordinates are stored, if as integers. Points that have been made smaller need finer steps. */
function ownOf({ feed, tally: { storage } }: Tallied): Quantisation | undefined {
  const own = lasFileOf(feed)?.header ?? (storage?.format === 'i32' ? storage : undefined);
  const decimals = Math.max(0, Math.ceil(-Math.log10(scaleOf(feed.placedBy)) - 1e-9));
  return own && { scale: vec3((axis) => own.scale[axis] / 10 ** decimals), offset: vec3((axis) => own.offset[axis]) };
}

const isWhole = (value: number) => Math.abs(value - Math.round(value)) < 1e-3;

/** The sources' own scale and offset wherever those hold every point as it is. */
export function quantisationOf(parts: readonly Tallied[]): Quantisation {
  const bounds = boundsOf(parts) ?? { min: ZERO, max: ZERO };
  const filled = parts.filter(({ tally }, index) => index === 0 || tally.count > 0);
  const owns = filled.flatMap((part) => ownOf(part) ?? []);
  if (owns.length === 0 || owns.length < filled.length) return fitted(bounds);
  const scale = vec3((axis) => owns.reduce((finest, own) => Math.min(finest, own.scale[axis]), Infinity));
  const [{ offset: first }] = owns;
  const isOnSteps = (own: Quantisation) =>
    AXES.every(
      (axis) => isWhole(own.scale[axis] / scale[axis]) && isWhole((own.offset[axis] - first[axis]) / scale[axis]),
    );
  const middle = middleOf(bounds);
  const centred = vec3((axis) => first[axis] + Math.round((middle[axis] - first[axis]) / scale[axis]) * scale[axis]);
  const fits = (offset: Vec3) =>
    [bounds.min, bounds.max].every((corner) =>
      AXES.every((axis) => Math.abs(Math.round((corner[axis] - offset[axis]) / scale[axis]) + 0.5) < 2 ** 31),
    );
  const offset = boundsOf(parts) ? [first, centred].find(fits) : first;
  return offset && owns.every(isOnSteps) ? { scale, offset } : fitted(bounds);
}

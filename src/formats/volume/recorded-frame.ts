import { isVec3, vec3, type Vec3, ZERO } from '../../base/vec3';
import type { Metadata } from '../../model/metadata';
import type { Affine } from '../../model/placement';
import { turnedUp, type UpAxis, type UpConversion } from './up-axis';

/** How an export's coordinates differ from those of its source. */
export interface Placement {
  /** What to add to the file's coordinates, along the file's axes. */
  readonly originShift: Vec3;
  readonly up?: UpConversion;
}

/** The metadata that records a placement. There is none for what a reader would assume anyway. */
export function placementMetadata({ originShift, up }: Placement): Metadata {
  return {
    ...(originShift.some(Boolean) && { origin_shift: originShift }),
    ...(up && (up.from === 'y' || up.to === 'y') && { up_axis: up.to, source_up_axis: up.from }),
  };
}

function axisOf(value: unknown): UpAxis | undefined {
  return value === 'y' || value === 'z' ? value : undefined;
}

/** Anything that is not what Voxleaf writes there is ignored. */
export function placementOf(metadata: Readonly<Record<string, unknown>> = {}): Placement {
  const shift = metadata.origin_shift;
  const [from, to] = [axisOf(metadata.source_up_axis), axisOf(metadata.up_axis)];
  return { originShift: isVec3(shift) ? shift : ZERO, up: from && to && { from, to } };
}

/** Follows a transform with the way from the source's coordinates to a file's. */
export function inFrame(transform: Affine, { originShift, up }: Placement): Affine {
  const { matrix, translation } = turnedUp(transform, up);
  return { matrix, translation: vec3((axis) => translation[axis] - originShift[axis]) };
}

/** A file's transform with its recorded placement undone. */
export function restored({ matrix, translation }: Affine, metadata?: Readonly<Record<string, unknown>>): Affine {
  const { originShift, up } = placementOf(metadata);
  const moved = { matrix, translation: vec3((axis) => translation[axis] + originShift[axis]) };
  return turnedUp(moved, up && { from: up.to, to: up.from });
}

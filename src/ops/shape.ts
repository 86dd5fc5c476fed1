import { type Box, toVec3, type Vec3 } from '../base/vec3';
import { boxStencils, MAX_PADDING, type Neighbours, neighbourStencils } from '../tree/sets/morphology';
import type { Stencil } from '../tree/sets/stencil';

/** Either the box of offsets from `min` to `max`, or `steps` times a voxel's neighbours. */
export type Shape =
  | { readonly min: number | Vec3; readonly max: number | Vec3 }
  | { readonly neighbours: Neighbours; readonly steps?: number };

export function stencilsOf(shape: Shape): Stencil[] {
  return 'neighbours' in shape ? neighbourStencils(shape.neighbours, shape.steps) : boxStencils(shape.min, shape.max);
}

export function boxAround(shape: Shape): Box {
  const { min, max } = 'neighbours' in shape ? { min: -(shape.steps ?? 1), max: shape.steps ?? 1 } : shape;
  return { min: toVec3(min), max: toVec3(max) };
}

export const BOX = {
  min: { kind: 'perAxis', label: 'Min', default: -1, min: -MAX_PADDING, max: 0, required: true },
  max: { kind: 'perAxis', label: 'Max', default: 1, min: 0, max: MAX_PADDING, required: true },
} as const;

export const NEIGHBOURS = {
  neighbours: { kind: 'choice', label: 'Neighbours', default: 26, options: [6, 18, 26] },
  steps: { kind: 'integer', label: 'Steps', default: 1, min: 0, max: MAX_PADDING },
} as const;

/** The farthest that the shape reaches along an axis. */
export function reachOf(shape: Shape): number {
  const { min, max } = boxAround(shape);
  return Math.max(...max, ...min.map(Math.abs));
}

import { type Axis, type Box, vec3, type Vec3 } from '../base/vec3';
import type { Ray } from './types';

export function scaled(vector: Vec3, factor: number): Vec3 {
  return vec3((axis) => vector[axis] * factor);
}

/** `from + direction * amount`. */
export function along(from: Vec3, direction: Vec3, amount: number): Vec3 {
  return vec3((axis) => from[axis] + direction[axis] * amount);
}

export function minus(a: Vec3, b: Vec3): Vec3 {
  return along(a, b, -1);
}

export function dot(a: Vec3, b: Vec3): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

export function unit(axis: Axis, length = 1): Vec3 {
  return vec3((other) => (other === axis ? length : 0));
}

export function centreOf({ min, max }: Box): Vec3 {
  return vec3((axis) => min[axis] / 2 + max[axis] / 2);
}

export function sizeOf({ min, max }: Box): Vec3 {
  return minus(max, min);
}

/** How far from `point`, along an axis, a ray passes nearest. NaN if it runs nearly along that axis. */
export function alongAxis({ origin, direction }: Ray, point: Vec3, axis: Axis): number {
  const apart = minus(origin, point);
  const across = 1 - direction[axis] ** 2;
  return across < 1e-4 ? NaN : (apart[axis] - direction[axis] * dot(apart, direction)) / across;
}

export function clamp(value: number, min: number, max: number): number {
  return Math.min(Math.max(value, min), max);
}

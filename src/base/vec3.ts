export type Vec3 = readonly [number, number, number];
export type Axis = 0 | 1 | 2;

/** Both corners are inside the box. */
export interface Box {
  readonly min: Vec3;
  readonly max: Vec3;
}

export const AXES = [0, 1, 2] as const;
export const ZERO: Vec3 = [0, 0, 0];

export function vec3(component: (axis: Axis) => number): Vec3 {
  return [component(0), component(1), component(2)];
}

export function toVec3(value: number | Vec3): Vec3 {
  return typeof value === 'number' ? [value, value, value] : value;
}

export function isVec3(value: unknown): value is Vec3 {
  return Array.isArray(value) && value.length === 3 && value.every(Number.isFinite);
}

export function areEqual(a: Vec3, b: Vec3): boolean {
  return a[0] === b[0] && a[1] === b[1] && a[2] === b[2];
}

export function product(value: Vec3): number {
  return value[0] * value[1] * value[2];
}

function mapCorner(corner: Vec3, map: (value: number, axis: Axis) => number): Vec3 {
  return [map(corner[0], 0), map(corner[1], 1), map(corner[2], 2)];
}

/** Maps each coordinate of both corners; `map` must not decrease. */
export function mapBox(box: Box, map: (value: number, axis: Axis) => number): Box {
  return { min: mapCorner(box.min, map), max: mapCorner(box.max, map) };
}

function aroundBoth(a: Box, b: Box): Box {
  return {
    min: mapCorner(a.min, (value, axis) => Math.min(value, b.min[axis])),
    max: mapCorner(a.max, (value, axis) => Math.max(value, b.max[axis])),
  };
}

/** The smallest box around the given ones. `null` stands for an empty box. */
export function unionOfBoxes(boxes: Iterable<Box | null>): Box | null {
  let union: Box | null = null;
  for (const box of boxes) {
    if (box) union = union ? aroundBoth(union, box) : box;
  }
  return union;
}

export function intersectionOfBoxes(a: Box | null, b: Box | null): Box | null {
  if (!a || !b) return null;
  const min = vec3((axis) => Math.max(a.min[axis], b.min[axis]));
  const max = vec3((axis) => Math.min(a.max[axis], b.max[axis]));
  return AXES.every((axis) => min[axis] <= max[axis]) ? { min, max } : null;
}

export function moveBox(box: Box | null, offset: Vec3): Box | null {
  return box && mapBox(box, (value, axis) => value + offset[axis]);
}

/** The longest side. */
export function extentOf({ min, max }: Box): number {
  return Math.max(...AXES.map((axis) => max[axis] - min[axis]));
}

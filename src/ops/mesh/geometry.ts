/** Triangles in host memory. */
export interface Geometry {
  readonly positions: Float64Array;
  readonly triangles: Uint32Array;
}

export function squaredDistance(positions: Float32Array | Float64Array, a: number, b: number): number {
  const x = positions[a * 3] - positions[b * 3];
  const y = positions[a * 3 + 1] - positions[b * 3 + 1];
  const z = positions[a * 3 + 2] - positions[b * 3 + 2];
  return x * x + y * y + z * z;
}

/** One component of the cross product of the edges from vertex `a` to `b` and to `c`. */
function crossComponent(positions: Float64Array, a: number, b: number, c: number, axis: number): number {
  const u = (axis + 1) % 3;
  const v = (axis + 2) % 3;
  return (
    (positions[b * 3 + u] - positions[a * 3 + u]) * (positions[c * 3 + v] - positions[a * 3 + v]) -
    (positions[b * 3 + v] - positions[a * 3 + v]) * (positions[c * 3 + u] - positions[a * 3 + u])
  );
}

export function areaOf(positions: Float64Array, a: number, b: number, c: number): number {
  let square = 0;
  for (let axis = 0; axis < 3; axis++) square += crossComponent(positions, a, b, c, axis) ** 2;
  return Math.sqrt(square) / 2;
}

/** The largest area that a loop of vertices encloses when seen from any direction. */
export function spannedArea(positions: Float64Array, loop: readonly number[]): number {
  const seenAlong = (axis: number) =>
    loop.slice(1).reduce((sum, vertex, at) => sum + crossComponent(positions, loop[0], loop[at], vertex, axis), 0);
  return Math.hypot(seenAlong(0), seenAlong(1), seenAlong(2)) / 2;
}

/** Of a tetrahedron. It is positive where the triangle faces away from the apex. */
export function volumeOf(positions: Float64Array, apex: number, a: number, b: number, c: number): number {
  let sum = 0;
  for (let axis = 0; axis < 3; axis++) {
    sum += crossComponent(positions, a, b, c, axis) * (positions[a * 3 + axis] - positions[apex * 3 + axis]);
  }
  return sum / 6;
}

/** A box that grows around vertices. */
export class Extent {
  readonly min: [number, number, number] = [Infinity, Infinity, Infinity];
  readonly max: [number, number, number] = [-Infinity, -Infinity, -Infinity];

  include(positions: Float32Array | Float64Array, vertex: number): void {
    for (let axis = 0; axis < 3; axis++) {
      const value = positions[vertex * 3 + axis];
      if (value < this.min[axis]) this.min[axis] = value;
      if (value > this.max[axis]) this.max[axis] = value;
    }
  }
}

/** Shapes are lists of triangles, and a triangle is three `[x, y, z]`. All face outwards. */
export const subtract = (a, b) => a.map((value, axis) => value - b[axis]);
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
export const mapped = (shape, map) => shape.map((triangle) => triangle.map(map));
export const moved = (shape, by) => mapped(shape, (point) => point.map((value, axis) => value + by[axis]));
export const reversed = (shape) => shape.map((triangle) => triangle.toReversed());

/** Quads over a square of parameters from 0 to 1. */
export function patch(columns, rows, at) {
  const shape = [];
  for (let i = 0; i < columns; i++) {
    for (let j = 0; j < rows; j++) {
      const [a, b, c, d] = [
        [i, j],
        [i + 1, j],
        [i + 1, j + 1],
        [i, j + 1],
      ].map(([u, v]) => at(u / columns, v / rows));
      shape.push([a, b, c], [a, c, d]);
    }
  }
  return shape;
}

/** `cuts(face)` quads along each edge of each of the six faces. */
export function box(min, max, cuts = () => 1) {
  return [0, 1, 2, 3, 4, 5].flatMap((face) => {
    const [axis, side] = [face >> 1, face & 1];
    const shape = patch(cuts(face), cuts(face), (u, v) =>
      min.map((low, index) => low + (max[index] - low) * [side, u, v][(index - axis + 3) % 3]),
    );
    return side ? shape : reversed(shape);
  });
}

export function ball(radius, cuts) {
  return mapped(box([-1, -1, -1], [1, 1, 1], cuts), (point) =>
    point.map((value) => (value * radius) / Math.hypot(...point)),
  );
}

export function torus(major, minor, columns, rows) {
  return patch(columns, rows, (u, v) => {
    const [around, across] = [u, v].map((turn) => (turn % 1) * 2 * Math.PI);
    const radius = major + minor * Math.cos(across);
    return [radius * Math.cos(around), radius * Math.sin(around), minor * Math.sin(across)];
  });
}

/** A rotation that leaves no face square to an axis. */
export function turn([x, y, z]) {
  const [u, v] = [0.8 * x - 0.6 * y, 0.6 * x + 0.8 * y];
  return [u, (12 * v - 5 * z) / 13, (5 * v + 12 * z) / 13];
}

export function distanceToTriangle(point, triangle) {
  const normal = cross(subtract(triangle[1], triangle[0]), subtract(triangle[2], triangle[0]));
  const edges = triangle.map((start, index) => [subtract(triangle[(index + 1) % 3], start), subtract(point, start)]);
  if (edges.every(([edge, offset]) => dot(cross(edge, offset), normal) > 0)) {
    return Math.abs(dot(normal, edges[0][1])) / Math.hypot(...normal);
  }
  return Math.min(
    ...edges.map(([edge, offset]) => {
      const along = Math.min(Math.max(dot(edge, offset) / dot(edge, edge) || 0, 0), 1);
      return Math.hypot(...offset.map((value, axis) => value - along * edge[axis]));
    }),
  );
}

/** How far apart a triangle and a unit voxel are along their best separating axis. Negative if they overlap. */
export function separation(voxel, triangle) {
  const corners = triangle.map((corner) => subtract(corner, voxel));
  const edges = corners.map((corner, index) => subtract(corners[(index + 1) % 3], corner));
  const units = [
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
  ];
  const axes = [
    ...units,
    cross(edges[0], edges[1]),
    ...edges.flatMap((edge) => units.map((unit) => cross(edge, unit))),
  ];
  return Math.max(
    ...axes
      .filter((axis) => Math.hypot(...axis) > 1e-9)
      .map((axis) => {
        const spans = corners.map((corner) => dot(corner, axis));
        const radius = dot(axis.map(Math.abs), [0.5, 0.5, 0.5]);
        return (Math.max(Math.min(...spans), -Math.max(...spans)) - radius) / Math.hypot(...axis);
      }),
  );
}

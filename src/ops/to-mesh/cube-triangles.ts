import { PointTable } from './point-table';
import { STEPS } from './rectangles';

/** The corners of rectangles. Corner `ijk` is the lowest of voxel `ijk`. */
class Corners {
  readonly rows: Int32Array;
  count = 0;
  private readonly table: PointTable;
  /** The first corner of the current rectangle, and where its axis is in `STEPS`. */
  private readonly start = new Int32Array(3);
  private steps = 0;

  constructor(
    private readonly faces: Int32Array,
    capacity: number,
  ) {
    this.rows = new Int32Array(4 * (capacity + 1));
    this.table = new PointTable(this.rows);
  }

  startAt(face: number): void {
    const axis = (this.faces[4 * face] & 7) >> 1;
    this.start[0] = (this.faces[4 * face] & ~7) + (axis === 0 ? 8 : 0);
    this.start[1] = this.faces[4 * face + 1] + Number(axis === 1);
    this.start[2] = this.faces[4 * face + 2] + Number(axis === 2);
    this.steps = 3 * axis;
  }

  /** The corner at a place in the current rectangle, or -1. */
  find(u: number, v: number): number {
    return this.table.find(this.along(0, u, v), this.along(1, u, v), this.along(2, u, v));
  }

  /** The corner at such a place, which is made if it is new. */
  add(u: number, v: number): number {
    for (let axis = 0; axis < 3; axis++) this.rows[4 * this.count + axis] = this.along(axis, u, v);
    const corner = this.table.add(this.count);
    if (corner === this.count) this.count++;
    return corner;
  }

  private along(axis: number, u: number, v: number): number {
    return this.start[axis] + u * STEPS[this.steps + axis] + v * STEPS[this.steps + 3 + axis];
  }
}

/** The corners on one of the two ways round a rectangle from its first corner to the opposite one. */
class Way {
  readonly corners: number[] = [];
  readonly distances: number[] = [];
  last = 0;

  /** @param own The rectangle's own four corners. */
  walk(all: Corners, own: Uint32Array, width: number, height: number, isAcrossFirst: boolean): void {
    this.last = -1;
    for (let distance = 0; distance <= width + height; distance++) {
      const u = isAcrossFirst ? Math.min(distance, width) : Math.max(distance - height, 0);
      const v = distance - u;
      const isOwn = (u === 0 || u === width) && (v === 0 || v === height);
      const corner = isOwn ? own[(u > 0 ? 1 : 0) + (v > 0 ? 2 : 0)] : all.find(u, v);
      if (corner < 0) continue;
      this.corners[++this.last] = corner;
      this.distances[this.last] = distance;
    }
  }
}

/**
 * Cuts rectangles into triangles that also use every other rectangle's corner on their sides, so that no edge ends in
 * the middle of another. Chords run from one way round to the other, so none lies along a side.
 */
export function cubeTriangles(faces: Int32Array, rectangles: Uint32Array, isMirrored: boolean) {
  // A lone voxel has the most corners for its faces.
  const corners = new Corners(faces, Math.min((4 * rectangles.length) / 3, Math.ceil(faces.length / 3)));
  const owned = new Uint32Array((4 * rectangles.length) / 3);
  let most = 0;
  for (let at = 0; at < rectangles.length; at += 3) {
    corners.startAt(rectangles[at]);
    for (let n = 0; n < 4; n++)
      owned[(4 * at) / 3 + n] = corners.add((n & 1) * rectangles[at + 1], (n >> 1) * rectangles[at + 2]);
    most += 2 * (rectangles[at + 1] + rectangles[at + 2] - 1);
  }
  const [triangles, colors] = [new Uint32Array(3 * most), new Uint32Array(most)];
  const [right, left, own] = [new Way(), new Way(), new Uint32Array(4)];
  let count = 0;
  function add(face: number, a: number, b: number, c: number): void {
    const flip = Number(((faces[4 * face] & 1) === 1) === isMirrored);
    triangles[3 * count] = a;
    triangles[3 * count + 1 + flip] = b;
    triangles[3 * count + 2 - flip] = c;
    colors[count++] = faces[4 * face + 3];
  }
  for (let at = 0; at < rectangles.length; at += 3) {
    const face = rectangles[at];
    corners.startAt(face);
    for (let n = 0; n < 4; n++) own[n] = owned[(4 * at) / 3 + n];
    right.walk(corners, own, rectangles[at + 1], rectangles[at + 2], true);
    left.walk(corners, own, rectangles[at + 1], rectangles[at + 2], false);
    let r = 1;
    let l = 1;
    add(face, right.corners[0], right.corners[1], left.corners[1]);
    while (r + 1 < right.last || l + 1 < left.last) {
      if (r + 1 < right.last && right.distances[r + 1] <= left.distances[l + 1])
        add(face, right.corners[r], right.corners[++r], left.corners[l]);
      else add(face, left.corners[l], right.corners[r], left.corners[++l]);
    }
    add(face, right.corners[r], right.corners[right.last], left.corners[l]);
  }
  return {
    corners: corners.rows.subarray(0, 4 * corners.count),
    triangles: triangles.subarray(0, 3 * count),
    colors: colors.subarray(0, count),
  };
}

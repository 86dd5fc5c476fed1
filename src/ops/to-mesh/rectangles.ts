import { PointTable } from './point-table';

/**
 * By axis, the step of a face's first three numbers along the next axis. The step along the one after is the next
 * axis's entry. A face's x has its direction in three lower bits, and corners count x likewise.
 */
export const STEPS = [0, 1, 0, 0, 0, 1, 8, 0, 0, 0, 1, 0];

/**
 * Covers the faces of shaders/ops/to-mesh/vertices.wgsl with rectangles of one direction and colour. Each is three
 * numbers: its first face, and how many it spans along the two axes that follow that face's own.
 */
export function rectanglesOf(faces: Int32Array): Uint32Array {
  const count = faces.length / 4;
  const table = new PointTable(faces);
  for (let face = 0; face < count; face++) table.add(face);
  const isTaken = new Uint8Array(count);
  const rectangles = new Uint32Array(3 * count);
  const row: number[] = [];

  /** Takes `width` free faces like `first`, `v` rows from it, or with no width as many as there are. */
  function takeRow(first: number, v: number, width = Infinity): number {
    const at = 3 * ((faces[4 * first] & 7) >> 1);
    let u = 0;
    for (; u < width; u++) {
      const face =
        u + v === 0
          ? first
          : table.find(
              faces[4 * first] + u * STEPS[at] + v * STEPS[at + 3],
              faces[4 * first + 1] + u * STEPS[at + 1] + v * STEPS[at + 4],
              faces[4 * first + 2] + u * STEPS[at + 2] + v * STEPS[at + 5],
            );
      if (face < 0 || isTaken[face] || faces[4 * face + 3] !== faces[4 * first + 3]) break;
      row[u] = face;
    }
    if (v > 0 && u < width) return 0;
    for (let taken = 0; taken < u; taken++) isTaken[row[taken]] = 1;
    return u;
  }

  let length = 0;
  for (let face = 0; face < count; face++) {
    if (isTaken[face]) continue;
    const width = takeRow(face, 0);
    let height = 1;
    while (takeRow(face, height, width) > 0) height++;
    rectangles[length++] = face;
    rectangles[length++] = width;
    rectangles[length++] = height;
  }
  return rectangles.subarray(0, length);
}

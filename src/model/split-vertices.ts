import { WHITE } from './mesh';

/** The hub of a fan may have any number of keys, and one copy too many does no harm. */
const COPIES_TRIED = 16;

/**
 * Gives each vertex the key of its corners, with a copy after the others for each further key that meets there. It
 * renumbers `triangles` in place. `sources` has the vertex that each one is or copies.
 *
 * @param unused The key of a vertex that no triangle has.
 */
export function splitVertices(
  triangles: Uint32Array,
  vertexCount: number,
  keyOf: (corner: number) => number,
  unused: number,
) {
  const capacity = vertexCount + triangles.length;
  const [sources, keys] = [new Uint32Array(capacity), new Float64Array(capacity).fill(unused, 0, vertexCount)];
  for (let vertex = 0; vertex < vertexCount; vertex++) sources[vertex] = vertex;
  // Chains from each vertex through its copies and itself, as numbers plus one.
  const [newest, older] = [new Uint32Array(vertexCount), new Uint32Array(capacity)];
  let count = vertexCount;
  for (let corner = 0; corner < triangles.length; corner++) {
    const vertex = triangles[corner];
    const key = keyOf(corner);
    let found = newest[vertex];
    for (let tries = 0; found > 0 && keys[found - 1] !== key; tries++)
      found = tries < COPIES_TRIED ? older[found - 1] : 0;
    if (found === 0) {
      found = 1 + (newest[vertex] === 0 ? vertex : count++);
      sources[found - 1] = vertex;
      keys[found - 1] = key;
      older[found - 1] = newest[vertex];
      newest[vertex] = found;
    }
    triangles[corner] = found - 1;
  }
  return { sources: sources.subarray(0, count), keys: keys.subarray(0, count) };
}

/** Likewise, for a colour that each triangle has. */
export function withFaceColors(triangles: Uint32Array, vertexCount: number, faceColors: ArrayLike<number>) {
  const { sources, keys } = splitVertices(
    triangles,
    vertexCount,
    (corner) => faceColors[Math.floor(corner / 3)],
    WHITE,
  );
  return { sources, colors: new Uint32Array(keys) };
}

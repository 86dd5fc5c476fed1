import { WHITE } from './mesh';

/**
 * Gives each vertex the colour of its triangles, with a copy after the others for each further colour that meets
 * there. It renumbers `triangles` in place, and `sources` has the vertex that each one is or copies.
 */
export function withFaceColors(triangles: Uint32Array, vertexCount: number, faceColors: Uint32Array) {
  const capacity = vertexCount + triangles.length;
  const [sources, colors] = [new Uint32Array(capacity), new Uint32Array(capacity).fill(WHITE, 0, vertexCount)];
  for (let vertex = 0; vertex < vertexCount; vertex++) sources[vertex] = vertex;
  // For each vertex, its newest copy plus one, or itself plus one once it has a colour.
  const newest = new Uint32Array(vertexCount);
  const older = new Uint32Array(capacity);
  let count = vertexCount;
  for (let corner = 0; corner < triangles.length; corner++) {
    const vertex = triangles[corner];
    const color = faceColors[Math.floor(corner / 3)];
    let found = newest[vertex];
    // The hub of a fan may have any number of colours, and one more copy does no harm.
    for (let tries = 0; found > 0 && colors[found - 1] !== color; tries++) found = tries < 16 ? older[found - 1] : 0;
    if (found === 0) {
      found = 1 + (newest[vertex] === 0 ? vertex : count++);
      sources[found - 1] = vertex;
      colors[found - 1] = color;
      older[found - 1] = newest[vertex];
      newest[vertex] = found;
    }
    triangles[corner] = found - 1;
  }
  return { sources: sources.subarray(0, count), colors: colors.slice(0, count) };
}

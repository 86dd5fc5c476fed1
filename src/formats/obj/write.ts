import { inChunks, meshFile, type NamedMesh } from '../mesh/export';
import { metadataLines, SIGNATURE } from '../mesh/recorded';

const encoder = new TextEncoder();
const LEVELS = Array.from({ length: 256 }, (_, byte) => ` ${Number((byte / 255).toFixed(4))}`);

/** Nine digits give any float32 back. */
const exactly = (value: number) => Number(value.toPrecision(9));
const roughly = (value: number) => Math.round(value * 1e4) / 1e4;

function lines(count: number, lineOf: (row: number) => string): Iterable<Uint8Array> {
  return inChunks(count, (first, end) => {
    let text = '';
    for (let row = first; row < end; row++) text += `${lineOf(row)}\n`;
    return encoder.encode(text);
  });
}

function* writeObj(meshes: readonly NamedMesh[]): Generator<Uint8Array> {
  yield encoder.encode([SIGNATURE, ...metadataLines(meshes[0].metadata)].map((line) => `# ${line}\n`).join(''));
  let [firstVertex, firstNormal] = [1, 1];
  for (const { name, positions, normals, colors, triangles } of meshes) {
    const count = positions.length / 3;
    const triple = (values: Float32Array, row: number, digits: (value: number) => number) =>
      `${digits(values[3 * row])} ${digits(values[3 * row + 1])} ${digits(values[3 * row + 2])}`;
    const tint = (color: number) => LEVELS[color & 255] + LEVELS[(color >> 8) & 255] + LEVELS[(color >> 16) & 255];
    const corner = (at: number) => `${firstVertex + triangles[at]}${normals ? `//${firstNormal + triangles[at]}` : ''}`;
    // A line break would end the name, and a last backslash would join the next line to it.
    yield encoder.encode(`o ${name.replace(/[\p{Cc}\\]/gu, '_') || 'grid'}\n`);
    yield* lines(count, (row) => `v ${triple(positions, row, exactly)}${colors ? tint(colors[row]) : ''}`);
    if (normals) yield* lines(count, (row) => `vn ${triple(normals, row, roughly)}`);
    yield* lines(triangles.length / 3, (row) => `f ${corner(3 * row)} ${corner(3 * row + 1)} ${corner(3 * row + 2)}`);
    firstVertex += count;
    if (normals) firstNormal += count;
  }
}

/** An object for each grid, with colours after the coordinates, as Blender and MeshLab read them. */
export const objFile = meshFile({
  sizeOf({ vertexCount, triangleCount, hasNormals, hasColors }) {
    const corner = hasNormals ? 2 * `${vertexCount}`.length + 3 : `${vertexCount}`.length + 1;
    return vertexCount * (37 + (hasNormals ? 25 : 0) + (hasColors ? 20 : 0)) + triangleCount * (2 + 3 * corner);
  },
  write: writeObj,
});

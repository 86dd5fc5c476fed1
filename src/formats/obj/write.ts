import { inChunks, meshFile, type NamedMesh } from '../mesh/export';
import { metadataLines, SIGNATURE } from '../mesh/recorded';
import { runInOrder, runnerFor } from '../pool/in-order';
import type { ObjTask } from './rows';

const encoder = new TextEncoder();
/** Making a number into text takes as long as converting this many bytes. */
const BYTES_PER_NUMBER = 4;

function* tasksOf({ positions, normals, colors, triangles }: NamedMesh, firstVertex: number, firstNormal: number) {
  const vertices = positions.length / 3;
  yield* inChunks(vertices, (first, end): ObjTask => {
    return { kind: 'v', bytes: { triples: positions.slice(3 * first, 3 * end), colors: colors?.slice(first, end) } };
  });
  if (normals)
    yield* inChunks(vertices, (first, end): ObjTask => {
      return { kind: 'vn', bytes: { triples: normals.slice(3 * first, 3 * end) } };
    });
  yield* inChunks(triangles.length / 3, (first, end): ObjTask => {
    const bytes = { triples: triangles.slice(3 * first, 3 * end) };
    return { kind: 'f', bytes, firstVertex, firstNormal: normals && firstNormal };
  });
}

async function* writeObj(meshes: readonly NamedMesh[]): AsyncGenerator<Uint8Array> {
  yield encoder.encode([SIGNATURE, ...metadataLines(meshes[0].metadata)].map((line) => `# ${line}\n`).join(''));
  let [firstVertex, firstNormal] = [1, 1];
  function* items(mesh: NamedMesh) {
    for (const task of tasksOf(mesh, firstVertex, firstNormal)) yield { task };
  }
  for (const mesh of meshes) {
    const { name, positions, normals, triangles } = mesh;
    // A line break would end the name, and a last backslash would join the next line to it.
    yield encoder.encode(`o ${name.replace(/[\p{Cc}\\]/gu, '_') || 'grid'}\n`);
    const runner = await runnerFor(BYTES_PER_NUMBER * (positions.length + triangles.length));
    for await (const { result } of runInOrder(runner, 'formatObj', items(mesh))) yield result;
    firstVertex += positions.length / 3;
    if (normals) firstNormal += positions.length / 3;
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

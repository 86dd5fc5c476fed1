import { viewOf } from '../../base/binary';
import { NO_COLOR } from '../../model/channel';
import { inChunks, meshFile, type NamedMesh } from '../mesh/export';
import { metadataLines, SIGNATURE } from '../mesh/recorded';

const FACE_BYTES = 13;

interface Columns {
  readonly hasNormals: boolean;
  readonly hasColors: boolean;
}

const vertexBytes = ({ hasNormals, hasColors }: Columns) => 12 + (hasNormals ? 12 : 0) + (hasColors ? 3 : 0);

function vertexRows({ positions, normals, colors }: NamedMesh, columns: Columns, first: number, end: number) {
  const bytes = new Uint8Array((end - first) * vertexBytes(columns));
  const view = viewOf(bytes);
  const vectors = normals && columns.hasNormals ? [positions, normals] : [positions];
  for (let vertex = first, at = 0; vertex < end; vertex++) {
    for (const values of vectors)
      for (let axis = 0; axis < 3; axis++, at += 4) view.setFloat32(at, values[3 * vertex + axis], true);
    if (!columns.hasColors) continue;
    for (let byte = 0; byte < 3; byte++) bytes[at++] = (colors ? colors[vertex] : NO_COLOR) >> (8 * byte);
  }
  return bytes;
}

function faceRows(triangles: Uint32Array, firstVertex: number, first: number, end: number) {
  const bytes = new Uint8Array((end - first) * FACE_BYTES);
  const view = viewOf(bytes);
  for (let face = first, at = 0; face < end; face++) {
    bytes[at++] = 3;
    for (let corner = 0; corner < 3; corner++, at += 4)
      view.setInt32(at, firstVertex + triangles[3 * face + corner], true);
  }
  return bytes;
}

function* writePly(meshes: readonly NamedMesh[]): Generator<Uint8Array> {
  const columns = {
    hasNormals: meshes.every(({ normals }) => normals),
    hasColors: meshes.some(({ colors }) => colors),
  };
  const total = (array: 'positions' | 'triangles') => meshes.reduce((sum, mesh) => sum + mesh[array].length / 3, 0);
  const header = [
    'ply',
    'format binary_little_endian 1.0',
    ...[SIGNATURE, ...metadataLines(meshes[0].metadata)].map((line) => `comment ${line}`),
    `element vertex ${total('positions')}`,
    ...['x', 'y', 'z', ...(columns.hasNormals ? ['nx', 'ny', 'nz'] : [])].map((name) => `property float ${name}`),
    ...(columns.hasColors ? ['red', 'green', 'blue'] : []).map((name) => `property uchar ${name}`),
    `element face ${total('triangles')}`,
    'property list uchar int vertex_indices',
    'end_header\n',
  ];
  yield new TextEncoder().encode(header.join('\n'));
  for (const mesh of meshes)
    yield* inChunks(mesh.positions.length / 3, (first, end) => vertexRows(mesh, columns, first, end));
  let firstVertex = 0;
  for (const { positions, triangles } of meshes) {
    yield* inChunks(triangles.length / 3, (first, end) => faceRows(triangles, firstVertex, first, end));
    firstVertex += positions.length / 3;
  }
}

export const plyMeshFile = meshFile({
  sizeOf: (plan) => plan.vertexCount * vertexBytes(plan) + plan.triangleCount * FACE_BYTES,
  write: writePly,
});

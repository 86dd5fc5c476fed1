import { viewOf } from '../../base/binary';
import { ByteWriter } from '../bytes/byte-writer';
import { inChunks, meshFile, type NamedMesh } from '../mesh/export';
import { metadataLines, SIGNATURE } from '../mesh/recorded';

const FACET_BYTES = 50;

function facets({ positions, triangles }: NamedMesh, first: number, end: number): Uint8Array {
  const bytes = new Uint8Array((end - first) * FACET_BYTES);
  const view = viewOf(bytes);
  // The normal, and then the corners.
  const facet = new Float64Array(12);
  for (let triangle = first; triangle < end; triangle++) {
    for (let corner = 0; corner < 3; corner++)
      for (let axis = 0; axis < 3; axis++)
        facet[3 + 3 * corner + axis] = positions[3 * triangles[3 * triangle + corner] + axis];
    for (let axis = 0; axis < 3; axis++) {
      const u = 3 + ((axis + 1) % 3);
      const v = 3 + ((axis + 2) % 3);
      facet[axis] =
        (facet[u + 3] - facet[u]) * (facet[v + 6] - facet[v]) - (facet[v + 3] - facet[v]) * (facet[u + 6] - facet[u]);
    }
    const length = Math.sqrt(facet[0] ** 2 + facet[1] ** 2 + facet[2] ** 2) || 1;
    for (let at = 0; at < 12; at++)
      view.setFloat32((triangle - first) * FACET_BYTES + 4 * at, at < 3 ? facet[at] / length : facet[at], true);
  }
  return bytes;
}

function* writeStl(meshes: readonly NamedMesh[]): Generator<Uint8Array> {
  const shift = metadataLines(meshes[0].metadata).filter((line) => line.startsWith('origin_shift'));
  const count = meshes.reduce((total, { triangles }) => total + triangles.length / 3, 0);
  yield new ByteWriter()
    .text([SIGNATURE, ...shift].join(' '), 80)
    .int32(count)
    .take();
  for (const mesh of meshes) yield* inChunks(mesh.triangles.length / 3, (first, end) => facets(mesh, first, end));
}

export const stlFile = meshFile({ sizeOf: ({ triangleCount }) => triangleCount * FACET_BYTES, write: writeStl });

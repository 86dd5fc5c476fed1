import { viewOf } from '../../base/binary';
import type { ByteSource } from '../../base/bytes';
import { checkMeshSize, type MeshData } from '../../model/mesh';
import type { ReadOptions } from '../../model/points';
import { byteText, readExactly, readUpTo, requireRange, truncated } from '../bytes/read';
import type { OpenedInput } from '../definition';
import { eachStatement } from '../mesh/statements';
import { Triples } from '../mesh/triples';

const HEADER_BYTES = 84;
const FACET_BYTES = 50;
const FACETS_PER_READ = 2 ** 16;

async function readBinary(source: ByteSource, { signal, onProgress }: ReadOptions): Promise<Float64Array> {
  const declared = viewOf(await readExactly(source, 0, HEADER_BYTES, 'its header')).getUint32(80, true);
  // Writers that stream leave the count at zero.
  const count = declared || Math.ceil((source.size - HEADER_BYTES) / FACET_BYTES);
  requireRange(source, HEADER_BYTES, count * FACET_BYTES, `its ${count} triangles`);
  checkMeshSize(count * 3, 'vertices');
  const positions = new Float64Array(count * 9);
  for (let first = 0; first < count; first += FACETS_PER_READ) {
    signal?.throwIfAborted();
    const facets = Math.min(FACETS_PER_READ, count - first);
    const view = viewOf(await source.read(HEADER_BYTES + first * FACET_BYTES, facets * FACET_BYTES));
    for (let facet = 0; facet < facets; facet++) {
      for (let value = 0; value < 9; value++) {
        positions[(first + facet) * 9 + value] = view.getFloat32(facet * FACET_BYTES + 12 + value * 4, true);
      }
    }
    onProgress?.((first + facets) / count);
  }
  return positions;
}

async function readAscii(source: ByteSource, options: ReadOptions): Promise<Float64Array> {
  const positions = new Triples(Float64Array, 'vertices');
  const xyz = new Float64Array(3);
  let corners = 0;
  let isInSolid = false;
  await eachStatement(source, options, (statement) => {
    if (statement.takes('vertex')) {
      for (let axis = 0; axis < 3; axis++) statement.number(xyz, axis);
      positions.push(xyz[0], xyz[1], xyz[2]);
      isInSolid = true;
      corners++;
    } else if (statement.takes('endloop')) {
      if (corners !== 3) throw statement.error(`ends a facet of ${corners} vertices`);
      corners = 0;
    } else if (statement.takes('endsolid') || statement.takes('end')) isInSolid = false;
  });
  if (isInSolid || corners > 0) throw truncated('its last solid');
  return positions.toArray();
}

export async function readStl({ bytes }: OpenedInput, options: ReadOptions): Promise<MeshData> {
  // A binary header may begin with "solid" too, but its count and normals are no text.
  const head = await readUpTo(bytes, 0, 1024);
  const isText = !head.subarray(80).some((byte) => byte < 9) && /^(ï»¿)?\s*solid/i.test(byteText(head));
  const positions = await (isText ? readAscii : readBinary)(bytes, options);
  const triangles = new Uint32Array(positions.length / 3).map((_, vertex) => vertex);
  return { format: isText ? 'ASCII STL' : 'Binary STL', positions, triangles, up: 'z' };
}

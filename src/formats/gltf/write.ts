import type { GLTF } from '@gltf-transform/core';
import { asBytes } from '../../base/binary';
import { alignUp } from '../../base/bytes';
import { CapacityError } from '../../base/errors';
import { formatBytes } from '../../base/format';
import { linearOfByte } from '../../base/srgb';
import { Extent } from '../../ops/mesh/geometry';
import { ByteWriter } from '../bytes/byte-writer';
import { inChunks, meshFile, type NamedMesh } from '../mesh/export';

const GL = { uint16: 5123, uint32: 5125, float32: 5126, vertices: 34962, indices: 34963 } as const;
const COLOR_BYTES = 8;
/** A GLB states its size in 32 bits. This leaves room for the JSON. */
const MAX_BINARY_BYTES = 2 ** 32 - 2 ** 24;

/** glTF's vertex colours are linear; scans and screens use sRGB. Indexed by 8-bit value. */
const LINEAR = Uint16Array.from({ length: 256 }, (_, byte) => Math.round(65535 * linearOfByte(byte)));

function linearColors(colors: Uint32Array): Uint16Array {
  const linear = new Uint16Array(4 * colors.length);
  for (let vertex = 0; vertex < colors.length; vertex++)
    for (let byte = 0; byte < 3; byte++) linear[4 * vertex + byte] = LINEAR[(colors[vertex] >> (8 * byte)) & 255];
  return linear;
}

/** Arrays, each in a view of its own, end to end in one buffer. */
class Accessors {
  readonly accessors: GLTF.IAccessor[] = [];
  readonly bufferViews: GLTF.IBufferView[] = [];
  readonly parts: Uint8Array[] = [];
  byteLength = 0;

  add(array: ArrayBufferView, accessor: GLTF.IAccessor, view: Partial<GLTF.IBufferView> = {}): number {
    const { byteLength } = array;
    this.parts.push(asBytes(array));
    this.bufferViews.push({ buffer: 0, byteOffset: this.byteLength, byteLength, target: GL.vertices, ...view });
    this.byteLength += byteLength;
    return this.accessors.push({ ...accessor, bufferView: this.accessors.length }) - 1;
  }
}

/** Without normals, glTF viewers shade each face flat. */
function primitiveOf({ positions, normals, colors, triangles }: NamedMesh, data: Accessors): GLTF.IMeshPrimitive {
  const vectors = { componentType: GL.float32, type: 'VEC3', count: positions.length / 3 } as const;
  const extent = new Extent();
  for (let vertex = 0; vertex < vectors.count; vertex++) extent.include(positions, vertex);
  const color = { ...vectors, componentType: GL.uint16, normalized: true };
  const corners = { componentType: GL.uint32, type: 'SCALAR', count: triangles.length } as const;
  return {
    attributes: {
      POSITION: data.add(positions, { ...vectors, min: extent.min, max: extent.max }),
      ...(normals && { NORMAL: data.add(normals, vectors) }),
      ...(colors && { COLOR_0: data.add(linearColors(colors), color, { byteStride: COLOR_BYTES }) }),
    },
    indices: data.add(triangles, corners, { target: GL.indices }),
    material: 0,
  };
}

function fileHead(document: object, binaryBytes: number): Uint8Array {
  const json = new ByteWriter().text(JSON.stringify(document));
  json.text(' '.repeat(alignUp(json.length, 4) - json.length));
  const chunks = new ByteWriter().int32(json.length).text('JSON').bytes(json.take());
  if (binaryBytes) chunks.int32(binaryBytes).text('BIN\0');
  const out = new ByteWriter().text('glTF').int32(2);
  return out
    .int32(out.length + 4 + chunks.length + binaryBytes)
    .bytes(chunks.take())
    .take();
}

function* writeGlb(named: readonly NamedMesh[]): Generator<Uint8Array> {
  const data = new Accessors();
  const meshes: GLTF.IMesh[] = [];
  const nodes = named.map((mesh) => ({
    name: mesh.name,
    ...(mesh.triangles.length > 0 && {
      mesh: meshes.push({ name: mesh.name, primitives: [primitiveOf(mesh, data)] }) - 1,
    }),
    extras: mesh.metadata,
  }));
  const { accessors, bufferViews, byteLength } = data;
  if (byteLength > MAX_BINARY_BYTES) {
    const message = `The surface takes ${formatBytes(byteLength)}, and a GLB file can hold 4 GiB. Use larger voxels.`;
    throw new CapacityError(message, (byteLength / MAX_BINARY_BYTES) ** 1.5);
  }
  const materials = [{ pbrMetallicRoughness: { metallicFactor: 0 } }];
  const content = byteLength > 0 && { meshes, materials, accessors, bufferViews, buffers: [{ byteLength }] };
  const asset = { version: '2.0', generator: 'Voxleaf' };
  yield fileHead({ asset, scene: 0, scenes: [{ nodes: [...nodes.keys()] }], nodes, ...content }, byteLength);
  for (const part of data.parts) yield* inChunks(part.length / 64, (first, end) => part.subarray(64 * first, 64 * end));
}

/** Binary glTF with a node for each grid. */
export const glbFile = meshFile({
  up: 'y',
  sizeOf: ({ vertexCount, triangleCount, hasNormals, hasColors }) =>
    vertexCount * (12 + (hasNormals ? 12 : 0) + (hasColors ? COLOR_BYTES : 0)) + triangleCount * 12,
  write: writeGlb,
});

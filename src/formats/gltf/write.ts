import { viewOf } from '../../base/binary';
import { alignUp } from '../../base/bytes';
import { CapacityError } from '../../base/errors';
import { formatCount } from '../../base/format';
import { Progress, streamOf, type StreamOptions } from '../../base/streams';
import { AXES, unionOfBoxes, vec3, type Vec3, ZERO } from '../../base/vec3';
import type { LeafGrid, Metadata } from '../../model/leaf-grid';
import { homogeneous, scaled } from '../../model/placement';
import { ByteWriter } from '../bytes/byte-writer';
import { Surface } from '../mesh/cube-faces';
import { measureMask } from '../nvdb/leaf-mask';
import { LEAF_WORDS } from '../nvdb/structs';
import { placementMetadata } from '../volume/recorded-frame';
import { turned, turnedUp, type UpAxis } from '../volume/up-axis';
import { binaryChunks, type Mesh, POSITION_BYTES, QUAD_INDICES } from './glb-buffer';

export interface GlbOptions extends StreamOptions {
  /** The grid's up axis. glTF's is y, so a grid with z up is turned. */
  readonly up?: UpAxis;
  /** Taken from every position, and recorded in the node's `extras`. */
  readonly origin?: Vec3;
  /** More for the `extras`, such as a coordinate system. */
  readonly metadata?: Metadata;
}

const GL = { uint16: 5123, uint32: 5125, float32: 5126, vertices: 34962, indices: 34963 } as const;
const COLOR_BYTES = 8;
const INDEX_BYTES_A_FACE = 4 * QUAD_INDICES.length;

/** A GLB states its size in 32 bits. This leaves room for the JSON. */
const MAX_BINARY_BYTES = 2 ** 32 - 2 ** 24;

/** About what the headers and the JSON take. */
const HEAD_BYTES = 1000;

function vertexBytesOf(hasColor: boolean): number {
  return POSITION_BYTES + (hasColor ? COLOR_BYTES : 0);
}

function faceBytesOf(hasColor: boolean): number {
  return 4 * vertexBytesOf(hasColor) + INDEX_BYTES_A_FACE;
}

export function maxGlbFaces(hasColor: boolean): number {
  return Math.floor(MAX_BINARY_BYTES / faceBytesOf(hasColor));
}

function binaryBytesOf(faces: number, hasColor: boolean): number {
  const limit = maxGlbFaces(hasColor);
  if (faces <= limit) return faces * faceBytesOf(hasColor);
  const message = `The surface has ${formatCount(faces)} faces, and a GLB file can hold ${formatCount(limit)}. Use larger voxels.`;
  throw new CapacityError(message, faces / limit);
}

/** Refuses more faces than the format can hold. */
export function estimateGlbSize(faces: number, hasColor: boolean): number {
  return HEAD_BYTES + binaryBytesOf(faces, hasColor);
}

function measureMesh({ origins, masks, channels }: LeafGrid, surface: Surface): Mesh {
  const view = viewOf(masks);
  function* leafBoxes() {
    for (let leaf = 0; leaf < surface.leaves; leaf++)
      yield measureMask(
        view,
        4 * LEAF_WORDS * leaf,
        vec3((axis) => origins[3 * leaf + axis]),
      ).box;
  }
  const { min, max } = unionOfBoxes(leafBoxes()) ?? { min: ZERO, max: ZERO };
  const color = channels.find(({ name, components }) => name === 'color' && components >= 3);
  return {
    faces: surface.countFaces(),
    base: min,
    extent: vec3((axis) => max[axis] - min[axis] + 1),
    color,
    vertexBytes: vertexBytesOf(color !== undefined),
  };
}

function meshNode({ name, origin, voxelSize }: LeafGrid, { base }: Mesh, options: GlbOptions): object {
  const corner = vec3((axis) => origin[axis] + (base[axis] - 0.5) * voxelSize[axis]);
  const shift = options.origin ?? ZERO;
  const up = { from: options.up ?? 'y', to: 'y' } as const;
  const placement = scaled(
    [1, 1, 1],
    vec3((axis) => corner[axis] - shift[axis]),
  );
  return {
    name,
    mesh: 0,
    matrix: homogeneous(turnedUp(placement, up)),
    extras: { ...options.metadata, ...placementMetadata({ originShift: turned(shift, up), up }) },
  };
}

function gltfDocument(grid: LeafGrid, mesh: Mesh, options: GlbOptions): object {
  const { faces, extent, color, vertexBytes } = mesh;
  const asset = { version: '2.0', generator: 'Voxleaf' };
  if (faces === 0) return { asset, scene: 0, scenes: [{ nodes: [0] }], nodes: [{ name: grid.name }] };
  const count = 4 * faces;
  const max = AXES.map((axis) => Math.fround(extent[axis] * grid.voxelSize[axis]));
  return {
    asset,
    scene: 0,
    scenes: [{ nodes: [0] }],
    nodes: [meshNode(grid, mesh, options)],
    // Without normals, glTF viewers shade each face flat.
    meshes: [{ primitives: [{ indices: 0, attributes: { POSITION: 1, ...(color && { COLOR_0: 2 }) }, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { metallicFactor: 0 } }],
    accessors: [
      { bufferView: 1, componentType: GL.uint32, type: 'SCALAR', count: QUAD_INDICES.length * faces },
      { bufferView: 0, componentType: GL.float32, type: 'VEC3', count, min: ZERO, max },
      ...(color
        ? [
            {
              bufferView: 0,
              byteOffset: POSITION_BYTES,
              componentType: GL.uint16,
              normalized: true,
              type: 'VEC3',
              count,
            },
          ]
        : []),
    ],
    bufferViews: [
      { buffer: 0, byteLength: count * vertexBytes, byteStride: vertexBytes, target: GL.vertices },
      { buffer: 0, byteOffset: count * vertexBytes, byteLength: faces * INDEX_BYTES_A_FACE, target: GL.indices },
    ],
    buffers: [{ byteLength: count * vertexBytes + faces * INDEX_BYTES_A_FACE }],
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

async function* glbChunks(grid: LeafGrid, options: GlbOptions): AsyncGenerator<Uint8Array> {
  const surface = new Surface(grid);
  const mesh = measureMesh(grid, surface);
  const binaryBytes = binaryBytesOf(mesh.faces, mesh.color !== undefined);
  yield fileHead(gltfDocument(grid, mesh, options), binaryBytes);
  const progress = new Progress(binaryBytes, options);
  for (const chunk of binaryChunks(grid, surface, mesh)) {
    progress.add(chunk.length);
    yield chunk;
  }
}

/** The exposed faces of the voxels as binary glTF. A `color` channel, 0 to 1 as floats or else 0 to 255, tints them. */
export function writeGlb(grid: LeafGrid, options: GlbOptions = {}): ReadableStream<Uint8Array> {
  return streamOf(glbChunks(grid, options));
}

import { asBytes } from '../../base/binary';
import { lowestBit, popCount } from '../../base/bits';
import { linearOfByte } from '../../base/srgb';
import { AXES, vec3, type Vec3 } from '../../base/vec3';
import type { LeafChannel, LeafGrid } from '../../model/leaf-grid';
import { DIRECTIONS, type Surface } from '../mesh/cube-faces';
import { LEAF_VOXELS, LEAF_WORDS } from '../nvdb/structs';

export const POSITION_BYTES = 12;
export const QUAD_INDICES = [0, 1, 2, 0, 2, 3];
const CHUNK_FACES = 2 ** 16;

/** The corners of each face of the unit cube, anticlockwise from outside, by `2 * axis + side`. */
const CORNERS = Int8Array.from(
  AXES.flatMap((axis) =>
    [0, 1].map((side) =>
      [
        [0, 0],
        [1, 0],
        [1, 1],
        [0, 1],
      ].map(([a, b]) => vec3((other) => (side ? [1, a, b] : [0, b, a])[(other - axis + 3) % 3])),
    ),
  ).flat(2),
);

export interface Mesh {
  readonly faces: number;
  /** The least voxel, from whose lowest corner vertices are measured, and the number of voxels from there. */
  readonly base: Vec3;
  readonly extent: Vec3;
  readonly color?: LeafChannel;
  readonly vertexBytes: number;
}

/** glTF's vertex colours are linear; scans and screens use sRGB. Indexed by 8-bit value. */
const LINEAR = Uint16Array.from({ length: 256 }, (_, byte) => Math.round(65535 * linearOfByte(byte)));

/** Writes the four vertices of each face into chunks, a leaf at a time. */
class VertexWriter {
  #floats = new Float32Array(0);
  #words = new Uint32Array(0);
  #length = 0;
  #firstVoxel = 0;
  readonly #rgb = new Uint8ClampedArray(3);

  constructor(
    private readonly grid: LeafGrid,
    private readonly surface: Surface,
    private readonly mesh: Mesh,
  ) {}

  *chunks(): Generator<Uint8Array> {
    const { faces, vertexBytes } = this.mesh;
    // Four vertices take as many words as one takes bytes.
    const chunkWords = Math.min(faces, CHUNK_FACES) * vertexBytes;
    for (let leaf = 0; leaf < this.surface.leaves;) {
      this.#floats = new Float32Array(chunkWords + DIRECTIONS * LEAF_VOXELS * vertexBytes);
      this.#words = new Uint32Array(this.#floats.buffer);
      this.#length = 0;
      while (leaf < this.surface.leaves && this.#length <= chunkWords) this.#writeLeaf(leaf++);
      if (this.#length > 0) yield asBytes(this.#floats.subarray(0, this.#length));
    }
  }

  #writeLeaf(leaf: number): void {
    const { origins, masks } = this.grid;
    const { base, color } = this.mesh;
    const x = origins[3 * leaf] - base[0];
    const y = origins[3 * leaf + 1] - base[1];
    const z = origins[3 * leaf + 2] - base[2];
    let voxel = 0;
    for (let direction = 0; direction < DIRECTIONS; direction++) {
      voxel = this.#firstVoxel;
      for (let word = 0; word < LEAF_WORDS; word++) {
        const active = masks[LEAF_WORDS * leaf + word] | 0;
        if (active === 0) continue;
        for (let rest = this.surface.facing(leaf, direction, word); rest !== 0; rest &= rest - 1) {
          const bit = 32 * word + lowestBit(rest);
          if (color) this.#writeColors(color, voxel + popCount(active & ~(-1 << bit)));
          this.#writeCorners(x + (bit >> 6), y + ((bit >> 3) & 7), z + (bit & 7), direction);
        }
        voxel += popCount(active);
      }
    }
    this.#firstVoxel = voxel;
  }

  #writeColors({ values, components }: LeafChannel, voxel: number): void {
    const toByte = values instanceof Float32Array ? 255 : 1;
    const rgb = this.#rgb;
    for (let c = 0; c < 3; c++) rgb[c] = values[voxel * components + c] * toByte;
    const redAndGreen = LINEAR[rgb[0]] | (LINEAR[rgb[1]] << 16);
    const step = this.mesh.vertexBytes >> 2;
    for (let corner = 0, at = this.#length + POSITION_BYTES / 4; corner < 4; corner++, at += step) {
      this.#words[at] = redAndGreen;
      this.#words[at + 1] = LINEAR[rgb[2]];
    }
  }

  #writeCorners(x: number, y: number, z: number, direction: number): void {
    const { voxelSize } = this.grid;
    const floats = this.#floats;
    const step = this.mesh.vertexBytes >> 2;
    for (let corner = 12 * direction, at = this.#length; corner < 12 * direction + 12; corner += 3, at += step) {
      floats[at] = (x + CORNERS[corner]) * voxelSize[0];
      floats[at + 1] = (y + CORNERS[corner + 1]) * voxelSize[1];
      floats[at + 2] = (z + CORNERS[corner + 2]) * voxelSize[2];
    }
    this.#length += 4 * step;
  }
}

function quadIndices(firstFace: number, faces: number): Uint8Array {
  const indices = new Uint32Array(faces * QUAD_INDICES.length);
  for (let face = firstFace, at = 0; at < indices.length; face++) {
    for (let corner = 0; corner < QUAD_INDICES.length; corner++) indices[at++] = 4 * face + QUAD_INDICES[corner];
  }
  return asBytes(indices);
}

/** The vertices, and then the indices. */
export function* binaryChunks(grid: LeafGrid, surface: Surface, mesh: Mesh): Generator<Uint8Array> {
  yield* new VertexWriter(grid, surface, mesh).chunks();
  for (let face = 0; face < mesh.faces; face += CHUNK_FACES)
    yield quadIndices(face, Math.min(CHUNK_FACES, mesh.faces - face));
}

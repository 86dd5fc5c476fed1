import shader from '../../shaders/tree/build/link-uppers.wgsl';
import { type Box, mapBox, product, vec3, type Vec3 } from '../base/vec3';
import type { OwnedBuffer } from '../gpu/buffer';
import type { Gpu } from '../gpu/gpu';
import { packedStructs } from '../gpu/shader';

export type TileEntry = {
  readonly tile: Vec3;
  readonly firstLower: number;
  readonly lowerCount: number;
  readonly candidate: number;
};

/** A box of voxels, counted in nodes that are 2^bits voxels wide. */
export function inNodes(box: Box, bits: number): Box {
  return mapBox(box, (index) => Math.floor(index / 2 ** bits));
}

export function volumeOf({ min, max }: Box): number {
  return product(vec3((axis) => max[axis] - min[axis] + 1));
}

/** Every position in a box, in file order. */
export function positionsIn({ min, max }: Box): Vec3[] {
  const positions: Vec3[] = [];
  for (let x = min[0]; x <= max[0]; x++) {
    for (let y = min[1]; y <= max[1]; y++) for (let z = min[2]; z <= max[2]; z++) positions.push([x, y, z]);
  }
  return positions;
}

/** The `tiles` buffer of shaders/tree/build/root-writer.wgsl. */
export function uploadTiles(gpu: Gpu, entries: readonly TileEntry[]): OwnedBuffer {
  return gpu.holding(packedStructs(shader.structs.TileEntry, entries));
}

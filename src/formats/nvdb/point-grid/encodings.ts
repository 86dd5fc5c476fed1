import { InputError } from '../../../base/errors';
import { AXES, type Box, mapBox } from '../../../base/vec3';
import type { Lattice } from '../../../model/lattice';
import type { PointCloud } from '../../../ops/points/cloud';
import { latticeAround } from '../../../ops/points/voxelize';
import type { BlindBlock } from '../layout';

export const POINT_ENCODINGS = [
  'id',
  'world64',
  'world32',
  'grid64',
  'grid32',
  'voxel32',
  'voxel16',
  'voxel8',
] as const;
export type PointGridEncoding = (typeof POINT_ENCODINGS)[number];

type Block = Omit<BlindBlock, 'valueCount'>;

const SCALARS = {
  double: { dataType: 'Vec3d', valueSize: 24 },
  float: { dataType: 'Vec3f', valueSize: 12 },
  uint16_t: { dataType: 'Vec3u16', valueSize: 6 },
  uint8_t: { dataType: 'Vec3u8', valueSize: 3 },
} as const;

function coordinates(space: 'World' | 'Grid' | 'Voxel', scalar: keyof typeof SCALARS): Block {
  const bits = (SCALARS[scalar].valueSize / 3) * 8;
  const name = `${space}${bits}: Vec3<${scalar}> point coordinates in ${space.toLowerCase()} space`;
  return { ...SCALARS[scalar], name, semantic: `${space}Coords`, dataClass: 'AttributeArray' };
}

/** How NanoVDB describes each payload. */
export const POINT_BLOCKS: Record<PointGridEncoding, Block> = {
  id: {
    name: 'PointID: uint32_t indices to points',
    valueSize: 4,
    semantic: 'PointId',
    dataClass: 'IndexArray',
    dataType: 'UInt32',
  },
  world64: coordinates('World', 'double'),
  world32: coordinates('World', 'float'),
  grid64: coordinates('Grid', 'double'),
  grid32: coordinates('Grid', 'float'),
  voxel32: coordinates('Voxel', 'float'),
  voxel16: coordinates('Voxel', 'uint16_t'),
  voxel8: coordinates('Voxel', 'uint8_t'),
};

const LARGEST_FLOAT32 = 2 ** 128 - 2 ** 104;

function largestMagnitude(box: Box | null): number {
  return box ? Math.max(...box.min.map(Math.abs), ...box.max.map(Math.abs)) : 0;
}

function farthestFromOrigin(cloud: PointCloud, { origin }: Lattice): number {
  return largestMagnitude(cloud.bounds && mapBox(cloud.bounds, (position, axis) => position - origin[axis]));
}

/** Refuses an unknown encoding, and one that cannot hold these points. */
export function checkEncoding(encoding: PointGridEncoding, cloud: PointCloud, lattice: Lattice): void {
  if (!POINT_ENCODINGS.includes(encoding)) {
    throw new InputError(`The point encoding must be one of ${POINT_ENCODINGS.join(', ')}, not ${encoding}.`);
  }
  const largest = encoding === 'grid32' ? farthestFromOrigin(cloud, lattice) : largestMagnitude(cloud.bounds);
  if ((encoding === 'world32' || encoding === 'grid32') && largest > LARGEST_FLOAT32) {
    throw new InputError(`A coordinate of ${largest} is too large for the ${encoding} encoding. Use world64.`);
  }
}

/** The smallest encoding that holds every coordinate exactly as the source gives it. */
export function losslessEncoding(cloud: PointCloud): 'world32' | 'world64' {
  return cloud.chunks.every((chunk) => chunk.format === 'f32') ? 'world32' : 'world64';
}

/** The farthest that a decoded point can be from its source along an axis, in world units. An `id` holds no position. */
export function quantisationError(encoding: PointGridEncoding, cloud: PointCloud, lattice: Lattice): number | null {
  const voxel = Math.max(...AXES.map((axis) => lattice.voxelSize[axis]));
  const largest = largestMagnitude(cloud.bounds);
  const float64Noise = (largest + Math.max(...lattice.anchor.map(Math.abs))) * 2 ** -50;
  switch (encoding) {
    case 'id':
      return null;
    case 'world64':
      return 0;
    case 'world32':
      return losslessEncoding(cloud) === 'world32' ? 0 : 2 ** (Math.floor(Math.log2(largest)) - 24);
    case 'grid64':
      return float64Noise;
    case 'grid32':
      // The distance, the inverse of the voxel size and their product are each rounded.
      return farthestFromOrigin(cloud, latticeAround(lattice, cloud.bounds)) * 3 * 2 ** -24 + float64Noise;
    case 'voxel32':
      return voxel * 2 ** -26 + float64Noise;
    // NanoVDB truncates, so these lose up to a whole step.
    case 'voxel16':
      return voxel / 65535 + float64Noise;
    case 'voxel8':
      return voxel / 255 + float64Noise;
  }
}

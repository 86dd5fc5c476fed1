import shader, {
  BOX,
  CYLINDER,
  SHAPE_RANGE,
  SWEPT_CUBE,
  SWEPT_SPHERE,
  TORUS,
} from '../../../shaders/ops/level-set/shapes.wgsl';
import { UNIT_BITS } from '../../../shaders/ops/mesh/fixed.wgsl';
import { CapacityError } from '../../base/errors';
import { formatCount } from '../../base/format';
import { type Box, extentOf, toVec3, vec3, type Vec3 } from '../../base/vec3';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import { wordViews, writeStruct } from '../../gpu/shader';
import { fixed } from './band';

/** A solid whose distance is known everywhere. Its lengths are in voxels, and its points in indices. */
export interface Solid {
  readonly kind: number;
  readonly first: Vec3;
  readonly second: Vec3;
  readonly radius: number;
  readonly size: number;
  /** The voxels that hold it. */
  readonly box: Box;
}

function solid(kind: number, first: Vec3, second: Vec3, reach: Vec3, radius = 0, size = 0): Solid {
  const box = {
    min: vec3((axis) => Math.floor(Math.min(first[axis], second[axis]) - reach[axis])),
    max: vec3((axis) => Math.ceil(Math.max(first[axis], second[axis]) + reach[axis])),
  };
  // A box is measured from each corner by itself.
  const excess = kind === BOX ? 0 : extentOf(box) / SHAPE_RANGE;
  if (excess > 1) {
    const message = `A shape is ${formatCount(extentOf(box))} voxels wide, and the most is ${formatCount(SHAPE_RANGE)}.`;
    throw new CapacityError(message, excess ** 3);
  }
  return { kind, first, second, radius, size, box };
}

/** @param radius Of the sphere, or half the side of the cube. */
export function swept(shape: 'sphere' | 'cube', from: Vec3, to: Vec3, radius: number): Solid {
  return solid(shape === 'cube' ? SWEPT_CUBE : SWEPT_SPHERE, from, to, toVec3(radius), radius);
}

export const box = ({ min, max }: Box) => solid(BOX, min, max, [0, 0, 0]);

export const cylinder = (centre: Vec3, radius: number, height: number) =>
  solid(CYLINDER, centre, centre, [radius, radius, height / 2], radius, height / 2);

export const torus = (centre: Vec3, radius: number, tube: number) =>
  solid(TORUS, centre, centre, [radius + tube, radius + tube, tube], radius, tube);

/** About how many steps one distance to it takes. */
export const stepsOf = ({ kind }: Solid) => (kind === SWEPT_CUBE ? 64 : 2);

/** The `shapes` of shaders/ops/level-set/shapes.wgsl. */
export function uploadSolids(gpu: Gpu, solids: readonly Solid[]): OwnedBuffer {
  const layout = shader.structs.Shape;
  const words = wordViews(new ArrayBuffer(solids.length * layout.size));
  const voxelOf = (point: Vec3) => vec3((axis) => Math.floor(point[axis]));
  const offsetOf = (point: Vec3) => vec3((axis) => fixed(point[axis] - Math.floor(point[axis])));
  solids.forEach(({ kind, first, second, radius, size, box }, index) => {
    const way = vec3((axis) => second[axis] - first[axis]);
    const length = Math.sqrt(way[0] * way[0] + way[1] * way[1] + way[2] * way[2]);
    const shape = {
      kind,
      firstVoxel: voxelOf(first),
      firstOffset: offsetOf(first),
      secondVoxel: voxelOf(second),
      secondOffset: offsetOf(second),
      radius: fixed(radius),
      size: fixed(size),
      length: fixed(length),
      direction: vec3((axis) => Math.round((way[axis] / (length || 1)) * 2 ** UNIT_BITS)),
      boxMin: box.min,
      boxMax: box.max,
    };
    writeStruct(layout, shape, words, index * layout.size);
  });
  return gpu.holding(words.u32);
}

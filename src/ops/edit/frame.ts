import { CapacityError } from '../../base/errors';
import { formatCount } from '../../base/format';
import { type Axis, type Box, extentOf, vec3, type Vec3 } from '../../base/vec3';
import type { Lattice } from '../../model/lattice';
import { type Affine, scaled } from '../../model/placement';
import type { Frame, HalfSpace } from './types';

const MAX_RATIO = 2 ** 16;
const MAX_SPAN = 2 ** 30;
/** Voxels that overlap by less than this share of the smaller one only touch. It is far above rounding errors. */
const SLIVER = 2 ** -10;

/**
 * Which voxels of a frame a voxel of the grid stands for. `overlap` is all that it overlaps, so that nothing of them is
 * left out. `centre` is the one under its centre, or those whose centres it holds, so that a shape keeps its volume.
 */
export type Cover = 'overlap' | 'centre';

export function frameOf({ voxelSize, anchor }: Lattice): Frame {
  return { voxelSize, origin: anchor };
}

/** A world position counted in the frame's voxels, whose centres are the whole numbers. */
export function inFrame({ voxelSize, origin }: Frame, position: Vec3): Vec3 {
  return vec3((axis) => (position[axis] - origin[axis]) * (1 / voxelSize[axis]));
}

/** The voxels whose centres lie in a world box. A centre typed in decimals, such as 0.3 at size 0.1, is inside. */
export function centresIn(frame: Frame, box: Box): Box {
  const [min, max] = [inFrame(frame, box.min), inFrame(frame, box.max)];
  return { min: vec3((axis) => Math.ceil(min[axis] - 1e-6)), max: vec3((axis) => Math.floor(max[axis] + 1e-6)) };
}

/** The side of a plane across an axis. Any other plane bounds nothing. */
export function boxOfSide({ point, normal }: HalfSpace): Box {
  const isAcross = normal.filter(Boolean).length === 1;
  return {
    min: vec3((axis) => (isAcross && normal[axis] > 0 ? point[axis] : -Infinity)),
    max: vec3((axis) => (isAcross && normal[axis] < 0 ? point[axis] : Infinity)),
  };
}

/** Kernels count from a box's corner in 32 bits. */
export function checkSpan(box: Box): void {
  const span = extentOf(box);
  if (span < MAX_SPAN) return;
  const message = `An edit spans ${formatCount(span)} voxels, and the most is ${formatCount(MAX_SPAN)}.`;
  throw new CapacityError(message, span / MAX_SPAN);
}

function fixedPoint<Name extends string>(name: Name, value: Vec3) {
  const whole = vec3((axis) => Math.floor(value[axis]));
  const fraction = vec3((axis) => Math.min(Math.round((value[axis] - whole[axis]) * 2 ** 32), 2 ** 32 - 1));
  return { [`${name}Whole`]: whole, [`${name}Fraction`]: fraction } as Record<`${Name}${'Whole' | 'Fraction'}`, Vec3>;
}

/** Relates the indices of a grid to those of the frame that an edit was made in. */
export class FrameMap {
  /** Frame voxels for each grid voxel. */
  private readonly ratio: Vec3;
  private readonly anchor: Vec3;
  private readonly shift: Vec3;

  constructor(lattice: Lattice, frame: Frame) {
    this.ratio = vec3((axis) => lattice.voxelSize[axis] / frame.voxelSize[axis]);
    this.anchor = inFrame(frame, lattice.anchor);
    this.shift = lattice.shift;
    if (!this.ratio.every((ratio) => ratio <= MAX_RATIO && ratio >= 1 / MAX_RATIO)) {
      const sizes = `An edit made at voxel size ${frame.voxelSize.join(',')} cannot apply at ${lattice.voxelSize.join(',')}`;
      throw new CapacityError(`${sizes}: they may differ by a factor of ${formatCount(MAX_RATIO)}.`);
    }
  }

  /** The grid's voxels that overlap a box of the frame's, or else those that lie wholly in it. */
  toGrid({ min, max }: Box, wholly = false): Box {
    const outward = (axis: Axis) => {
      const reach = 0.5 - this.sliver(axis) / this.ratio[axis];
      return wholly ? -reach : reach;
    };
    const index = (position: number, axis: Axis) => (position - this.anchor[axis]) / this.ratio[axis];
    return {
      min: vec3((axis) => Math.ceil(index(min[axis] - 0.5, axis) - outward(axis)) - this.shift[axis]),
      max: vec3((axis) => Math.floor(index(max[axis] + 0.5, axis) + outward(axis)) - this.shift[axis]),
    };
  }

  /** The frame's voxels that overlap a box of the grid's. */
  toFrame({ min, max }: Box): Box {
    return {
      min: vec3((axis) => Math.floor(this.ends(min[axis], axis, 'overlap')[0])),
      max: vec3((axis) => Math.floor(this.ends(max[axis], axis, 'overlap')[1])),
    };
  }

  /** From the grid's indices to the frame's, less `base`. */
  affine(base: Vec3): Affine {
    return scaled(
      this.ratio,
      vec3((axis) => this.anchor[axis] + this.shift[axis] * this.ratio[axis] - base[axis]),
    );
  }

  /** The `Mapping` of shaders/ops/edit/mapping.wgsl, for grid voxels from `first` on and frame voxels less `base`. */
  mapping(first: Vec3, base: Vec3, cover: Cover) {
    const end = (which: number) => vec3((axis) => this.ends(first[axis], axis, cover)[which] - base[axis]);
    return { first, ...fixedPoint('step', this.ratio), ...fixedPoint('low', end(0)), ...fixedPoint('high', end(1)) };
  }

  private sliver(axis: Axis): number {
    return SLIVER * Math.min(this.ratio[axis], 1);
  }

  /** Rounded down, these are the first and last frame voxel that a grid voxel stands for. */
  private ends(index: number, axis: Axis, cover: Cover): [number, number] {
    const ratio = this.ratio[axis];
    const sliver = this.sliver(axis);
    const middle = this.anchor[axis] + (index + this.shift[axis]) * ratio + 0.5;
    if (cover === 'overlap') return [middle - ratio / 2 + sliver, middle + ratio / 2 - sliver];
    const reach = Math.max(ratio - 1, 0) / 2;
    return [middle - reach - sliver, middle + reach - sliver];
  }

  /** Of a slab's thread in shaders/ops/edit/picked.wgsl, which asks about up to four frame voxels an axis for each voxel. */
  get pickingSteps(): number {
    return this.ratio.reduce((steps, ratio) => steps * Math.min(Math.ceil(ratio), 4), 64);
  }
}

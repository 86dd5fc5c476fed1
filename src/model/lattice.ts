import { InputError } from '../base/errors';
import { AXES, type Axis, type Box, mapBox, toVec3, vec3, type Vec3, ZERO } from '../base/vec3';

/** Consumers hold indices in float32, so a grid further out than this is brought back to its data. */
const FAR_INDEX = 2 ** 20;
/** Whole root tiles, so that the tree keeps its shape. */
const SHIFT_STEP = 4096;

/** Where voxels lie in the world. Voxel `ijk` is centred on `origin + ijk * voxelSize`. */
export interface Lattice {
  readonly voxelSize: Vec3;
  readonly origin: Vec3;
  /** A point is in voxel `floor((p - anchor) * (1 / voxelSize) + 0.5) - shift`, so that no shift can move a tie. */
  readonly anchor: Vec3;
  /** Multiples of 4096 voxels, from the anchor to the origin. */
  readonly shift: Vec3;
  /** The user gave the origin, so it never shifts. */
  readonly pinned: boolean;
}

export function changedLattice(lattice: Omit<Lattice, 'origin'>, change: Partial<Omit<Lattice, 'origin'>>): Lattice {
  const { voxelSize, anchor, shift, pinned } = { ...lattice, ...change };
  const origin = vec3((axis) => (shift[axis] === 0 ? anchor[axis] : anchor[axis] + shift[axis] * voxelSize[axis]));
  return { voxelSize, origin, anchor, shift, pinned };
}

export function createLattice(size: number | Vec3, origin?: Vec3): Lattice {
  const voxelSize = toVec3(size);
  if (voxelSize.length !== 3 || !Array.isArray(voxelSize))
    throw new InputError(`The voxel size must be a positive number or three, not ${JSON.stringify(size)}.`);
  // NanoVDB also stores the size and its inverse in float32.
  const bad = voxelSize.find((value) => !(value >= 1e-30 && value <= 1e30));
  if (bad !== undefined)
    throw new InputError(`The voxel size must be a positive number from 1e-30 to 1e30, not ${bad}.`);
  if (origin && !(origin.length === 3 && origin.every(Number.isFinite)))
    throw new InputError(`The origin must be three finite numbers, not ${origin.join(', ')}.`);
  return changedLattice({ voxelSize, anchor: origin ?? ZERO, shift: ZERO, pinned: origin !== undefined }, {});
}

/** The shift that brings the middle of these indices nearest to zero. */
export function shiftToCentre({ shift }: Lattice, bounds: Box | null): Vec3 {
  if (!bounds) return shift;
  const centre = vec3((axis) => (bounds.min[axis] + bounds.max[axis]) / 2 + shift[axis]);
  return vec3((axis) => Math.floor(centre[axis] / SHIFT_STEP + 0.5) * SHIFT_STEP);
}

/** The shift that suits voxels with these indices. It depends only on where they are, not on how they were made. */
export function shiftFor(lattice: Lattice, bounds: Box | null): Vec3 {
  if (lattice.pinned || !bounds) return lattice.shift;
  const { min, max } = mapBox(bounds, (index, axis) => index + lattice.shift[axis]);
  const centred = shiftToCentre(lattice, bounds);
  return vec3((axis) => (Math.max(-min[axis], max[axis]) > FAR_INDEX ? centred[axis] : 0));
}

/** The lattice of a grid that was exported around a local origin, and whose origin has been put back to within rounding. */
export function latticeOfExport(voxelSize: Vec3, origin: Vec3): Lattice {
  const [given, unshifted] = [createLattice(voxelSize, origin), createLattice(voxelSize)];
  const shift = offsetBetween(given, unshifted);
  return shift?.every((steps) => steps % SHIFT_STEP === 0) ? changedLattice(unshifted, { shift }) : given;
}

/** The lattice of a grid from a file. One that Voxleaf shifted is recognised, so that tiles join as one build would. */
export function latticeOfFile(voxelSize: Vec3, origin: Vec3, bounds: Box | null): Lattice {
  const shift = vec3((axis) => Math.floor(origin[axis] / voxelSize[axis] / SHIFT_STEP + 0.5) * SHIFT_STEP);
  const shifted = changedLattice(createLattice(voxelSize), { shift });
  const suited = shiftFor(shifted, bounds);
  const matches = AXES.every((axis) => shifted.origin[axis] === origin[axis] && suited[axis] === shift[axis]);
  return matches ? shifted : createLattice(voxelSize, origin);
}

export function indexOf({ voxelSize, anchor, shift }: Lattice, position: number, axis: Axis): number {
  return Math.floor((position - anchor[axis]) * (1 / voxelSize[axis]) + 0.5) - shift[axis];
}

export function worldOf({ voxelSize, origin }: Lattice, index: Vec3): Vec3 {
  return vec3((axis) => origin[axis] + index[axis] * voxelSize[axis]);
}

/** The true extent of these voxels, to their outer faces. */
export function worldBounds(lattice: Lattice, { min, max }: Box): Box {
  return {
    min: worldOf(
      lattice,
      vec3((axis) => min[axis] - 0.5),
    ),
    max: worldOf(
      lattice,
      vec3((axis) => max[axis] + 0.5),
    ),
  };
}

/** What to add to an index of `from` to get the same voxel's index in `to`, or null if their voxels do not coincide. */
export function offsetBetween(from: Lattice, to: Lattice): Vec3 | null {
  const steps = vec3((axis) => (from.anchor[axis] - to.anchor[axis]) / to.voxelSize[axis]);
  const coincide = AXES.every((axis) => {
    const size = to.voxelSize[axis];
    const noise = 1e-6 + ((Math.abs(from.anchor[axis]) + Math.abs(to.anchor[axis])) / size) * 2 ** -50;
    return (
      Math.abs(from.voxelSize[axis] - size) <= size * 2 ** -50 &&
      Math.abs(steps[axis] - Math.round(steps[axis])) <= noise
    );
  });
  return coincide ? vec3((axis) => Math.round(steps[axis]) + from.shift[axis] - to.shift[axis]) : null;
}

/** The least of 1, 2 or 5 times a power of ten that is at least `size`. */
export function roundSizeUp(size: number): number {
  const exponent = Math.floor(Math.log10(size));
  return (
    [1, 2, 5].map((digit) => Number(`${digit}e${exponent}`)).find((value) => value >= size) ??
    Number(`1e${exponent + 1}`)
  );
}

/** The lattice on which every index lies so many voxels further on. */
export function movedLattice(lattice: Lattice, voxels: Vec3): Lattice {
  return changedLattice(lattice, {
    anchor: vec3((axis) => lattice.anchor[axis] + voxels[axis] * lattice.voxelSize[axis]),
  });
}

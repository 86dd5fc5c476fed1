// Plain CPU definitions of what the kernels compute, over lists of [x, y, z].

export function distinct(voxels) {
  return [...new Map(voxels.map((voxel) => [voxel.join(), voxel.map((index) => index + 0)])).values()];
}

/** Distinct voxels in NanoVDB's order. */
export function inFileOrder(voxels) {
  const compare = (a, b) => {
    for (const shift of [12, 7, 3, 0]) {
      for (const axis of [0, 1, 2]) if (a[axis] >> shift !== b[axis] >> shift) return a[axis] - b[axis];
    }
    return 0;
  };
  return distinct(voxels).sort(compare);
}

export const add = (a, b) => a.map((value, axis) => value + b[axis]);

export function offsetsIn(min, max) {
  const offsets = [];
  for (let x = min[0]; x <= max[0]; x++) {
    for (let y = min[1]; y <= max[1]; y++) for (let z = min[2]; z <= max[2]; z++) offsets.push([x, y, z]);
  }
  return offsets;
}

export function neighbourOffsets(neighbours) {
  const axes = { 6: 1, 18: 2, 26: 3 }[neighbours];
  return offsetsIn([-1, -1, -1], [1, 1, 1]).filter((offset) => offset.filter(Boolean).length <= axes);
}

export function memberOf(voxels) {
  const keys = new Set(voxels.map((voxel) => voxel.join()));
  return (voxel) => keys.has(voxel.join());
}

export function dilated(voxels, offsets) {
  return distinct(voxels.flatMap((voxel) => offsets.map((offset) => add(voxel, offset))));
}

export function eroded(voxels, offsets) {
  const isActive = memberOf(voxels);
  return voxels.filter((voxel) => offsets.every((offset) => isActive(add(voxel, offset))));
}

export function assigned(point, voxelSize, origin = [0, 0, 0]) {
  return point.map((position, axis) => Math.floor((position - origin[axis]) * (1 / voxelSize[axis]) + 0.5));
}

/** Clumps of voxels that straddle leaf, lower and root boundaries. */
export function clumps(random, { count = 5, radius = 4, fill = 0.5 } = {}) {
  const seams = [0, 8, -128, 128, 4096, -4096, 8192 + 128];
  const corner = [radius, radius, radius];
  return distinct(
    Array.from({ length: count }).flatMap(() => {
      const centre = [0, 1, 2].map(() => seams[random.int(0, seams.length - 1)] + random.int(-2, 2));
      const box = offsetsIn(
        corner.map((value) => -value),
        corner,
      );
      return box.filter(() => random() < fill).map((offset) => add(centre, offset));
    }),
  );
}

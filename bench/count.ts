import type { Counts } from './peer';

/** Counts the voxels and leaves of a cloud on the CPU, by the definition, to check a seed that the peer has not run. */
export function countOnCpu(xyz: ArrayLike<number>, voxelSize: number): Counts {
  const inverse = 1 / voxelSize;
  const indexAt = (at: number) => Math.floor(xyz[at] * inverse + 0.5);
  // Keys count leaves from the first point's, so that they fit a float64 wherever the cloud lies.
  const firstCell = [0, 1, 2].map((axis) => indexAt(axis) >> 3);
  const keys = new Float64Array(xyz.length / 3);
  for (let point = 0; point < keys.length; point++) {
    let [leaf, voxel] = [0, 0];
    for (let axis = 0; axis < 3; axis++) {
      const index = indexAt(point * 3 + axis);
      leaf = leaf * 2 ** 14 + (index >> 3) - firstCell[axis] + 2 ** 13;
      voxel = voxel * 8 + (index & 7);
    }
    keys[point] = leaf * 512 + voxel;
  }
  keys.sort();
  let [voxels, leaves] = [0, 0];
  for (let point = 0; point < keys.length; point++) {
    if (keys[point] !== keys[point - 1]) voxels++;
    if (Math.floor(keys[point] / 512) !== Math.floor(keys[point - 1] / 512)) leaves++;
  }
  return { voxels, leaves };
}

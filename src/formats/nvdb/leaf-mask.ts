import { lowestBit, popCount } from '../../base/bits';
import { type Box, vec3, type Vec3 } from '../../base/vec3';
import { LEAF_WORDS } from './structs';

/** The number of active voxels in the leaf mask at `at`, and the box around them. */
export function measureMask(view: DataView, at: number, origin: Vec3): { voxels: number; box: Box | null } {
  let [voxels, xs, ys, zs] = [0, 0, 0, 0];
  for (let word = 0; word < LEAF_WORDS; word++) {
    const bits = view.getInt32(at + 4 * word, true);
    if (bits === 0) continue;
    voxels += popCount(bits);
    xs |= 1 << (word >> 1);
    for (let row = 0; row < 4; row++) {
      const line = (bits >>> (8 * row)) & 255;
      if (line) ys |= 1 << (4 * (word & 1) + row);
      zs |= line;
    }
  }
  const used = [xs, ys, zs];
  const min = vec3((axis) => origin[axis] + lowestBit(used[axis]));
  const max = vec3((axis) => origin[axis] + 31 - Math.clz32(used[axis]));
  return { voxels, box: voxels ? { min, max } : null };
}

import type { LeafGrid } from '../model/leaf-grid';

/** Interleaved i, j, k of the voxels of downloaded leaves, by rank, in arrays of up to `most` voxels. */
export function* voxelIndices(
  { origins, masks }: Pick<LeafGrid, 'origins' | 'masks'>,
  voxels: number,
  most = voxels,
): Generator<Int32Array> {
  let ijk = new Int32Array(3 * Math.min(voxels, most));
  let at = 0;
  for (let word = 0; word < masks.length; word++) {
    const leaf = (word >>> 4) * 3;
    for (let bits = masks[word]; bits !== 0; bits &= bits - 1) {
      const slot = (word & 15) * 32 + 31 - Math.clz32(bits & -bits);
      ijk[at++] = origins[leaf] + (slot >> 6);
      ijk[at++] = origins[leaf + 1] + ((slot >> 3) & 7);
      ijk[at++] = origins[leaf + 2] + (slot & 7);
      if (at < ijk.length) continue;
      voxels -= at / 3;
      yield ijk;
      ijk = new Int32Array(3 * Math.min(voxels, most));
      at = 0;
    }
  }
}

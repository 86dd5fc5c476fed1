import shader, { THREAD_WORDS } from '../../../../shaders/formats/vdb/leaves.wgsl';
import type { ByteSource } from '../../../base/bytes';
import type { Gpu } from '../../../gpu/gpu';
import { LEAF_WORDS } from '../../nvdb/structs';
import { INACTIVE } from '../read/format';
import { scalarBytesOf } from './records';
import type { VdbTree } from './tree';

/** The kernel counts bytes with 32 bits. */
const MAX_BYTES = 2 ** 32 - 4;

/**
 * The leaves of a file without a codec, which the GPU writes on demand. That needs each leaf's place to follow from its
 * number and its first rank, as it does in a cloud's grids, a fog or a level set.
 */
export function packedLeaves(gpu: Gpu, { nodes, type, fillsInside }: VdbTree): ByteSource | undefined {
  const { tree, slots, rows, words: valueWords, hasEmptyLeaves } = nodes;
  const { firstLeaf, firstRow: voxels, inside, others } = slots.planes;
  const isSigned = inside[1] > firstLeaf;
  const masksWords = (isSigned ? 2 : 1) * LEAF_WORDS;
  const size = tree.leafCount * (4 * masksWords + 1) + 4 * valueWords * voxels;
  const isRegular = !hasEmptyLeaves && others[1] <= firstLeaf && !(isSigned && fillsInside) && scalarBytesOf(type) >= 4;
  if (!isRegular || size > MAX_BYTES) return undefined;
  const inactiveCode = isSigned ? INACTIVE.signedBackgroundByMask : INACTIVE.background;
  return {
    size,
    async read(firstByte, length) {
      const words = Math.ceil(length / 4);
      using window = gpu.allocate(4 * words);
      const params = { firstByte, words, leafCount: tree.leafCount, masksWords, valueWords, inactiveCode };
      const work = { count: Math.ceil(words / THREAD_WORDS), steps: 4 };
      gpu.forEach(shader, 'packLeaves', work, { ...tree.bind('grid'), ...slots, ...rows, params, window });
      return (await gpu.readBytes(window)).subarray(0, length);
    },
  };
}

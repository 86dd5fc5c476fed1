import listVoxels from '../../shaders/tree/list-voxels.wgsl';
import type { Gpu } from '../gpu/gpu';
import type { LeafGrid } from '../model/leaf-grid';
import { eachVoxel } from './channels/each-voxel';
import { LEAF_BYTES, type Topology } from './topology';

const LEAF_WORDS = LEAF_BYTES / 4;
const LEAVES_PER_READ = 2 ** 18;

/** The leaves in host memory, in file order. */
export async function downloadLeaves(gpu: Gpu, topology: Topology): Promise<Pick<LeafGrid, 'origins' | 'masks'>> {
  const { leafCount } = topology;
  using buffer = topology.leaves.share();
  const origins = new Int32Array(leafCount * 3);
  const masks = new Uint32Array(leafCount * 16);
  for (let first = 0; first < leafCount; first += LEAVES_PER_READ) {
    const count = Math.min(LEAVES_PER_READ, leafCount - first);
    const words = new Int32Array(await gpu.read({ buffer, offset: first * LEAF_BYTES, size: count * LEAF_BYTES }));
    for (let leaf = 0; leaf < count; leaf++) {
      for (let word = 0; word < 16; word++) masks[(first + leaf) * 16 + word] = words[leaf * LEAF_WORDS + word];
      for (let axis = 0; axis < 3; axis++) origins[(first + leaf) * 3 + axis] = words[leaf * LEAF_WORDS + 16 + axis];
    }
  }
  return { origins, masks };
}

const VOXELS_PER_READ = 2 ** 23;

/** Interleaved i, j, k of the voxels, by rank. */
export async function downloadVoxels(gpu: Gpu, shared: Topology): Promise<Int32Array> {
  using topology = shared.share();
  const ijk = new Int32Array(topology.voxelCount * 3);
  for (let first = 0; first < topology.voxelCount; first += VOXELS_PER_READ) {
    const count = Math.min(VOXELS_PER_READ, topology.voxelCount - first);
    using indices = gpu.allocate(count * 12);
    eachVoxel(gpu, topology, listVoxels, { params: { first, count }, indices });
    await gpu.readInto(indices, ijk.subarray(first * 3, (first + count) * 3));
  }
  return ijk;
}

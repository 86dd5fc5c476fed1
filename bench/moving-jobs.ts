import { toGpuBuffer } from '../src/engine/library/gpu-image';
import { voxelize } from '../src/engine/library/building';
import { loadPoints } from '../src/engine/library/loading';
import type { Gpu } from '../src/gpu/gpu';
import { exactly, type Jobs } from './jobs';
import type { Counts } from './peer';

/** A frame of a simulation, by the library's calls: from points in a buffer of the caller's to an index grid in another. */
export async function* movingJobs(gpu: Gpu, xyz: ArrayBufferView, voxelSize: number, known: Counts): Jobs {
  if (!(xyz instanceof Float32Array) || xyz.byteLength > gpu.maxBufferBytes) return;
  using points = gpu.allocate(xyz.byteLength);
  await gpu.upload(points, 0, xyz);
  async function run() {
    using cloud = await loadPoints(gpu, { buffer: points.allocation.raw, count: xyz.byteLength / 12 });
    using grid = await voxelize(gpu, cloud, { voxelSize });
    using image = await toGpuBuffer(gpu, grid, { type: 'index' });
    await gpu.idle();
    return { voxels: grid.voxelCount, leaves: grid.topology.leafCount, bytes: image.size };
  }
  yield ['buffer-to-buffer', { run, inputBytes: xyz.byteLength, voxels: exactly(known.voxels), leaves: known.leaves }];
}

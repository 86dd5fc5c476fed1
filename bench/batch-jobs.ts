import { voxelizeBatch } from '../src/engine/library/building';
import { toGpuBuffer } from '../src/engine/library/gpu-image';
import { loadPoints } from '../src/ops/points/load';
import type { Gpu } from '../src/gpu/gpu';
import { pointsFromArray } from '../src/model/point-array';
import type { PointCloud } from '../src/ops/points/cloud';
import type { Topology } from '../src/tree/topology';
import { countOnCpu } from './count';
import { exactly, type Jobs } from './jobs';
import type { Outcome } from './measure';
import type { PeerRow, Peers } from './peer';
import { WORKLOADS } from './workloads';

const CLOUDS = 256;
export const BATCHED = 'shell-100k';
export const BATCH_ROW = `batch-${CLOUDS}`;

/** CUDA builds the clouds one by one. */
export function batchPeer(peers: Peers): PeerRow | undefined {
  const one = peers.cudaRow(BATCHED, 'index');
  return peers.cudaRow(BATCHED, BATCH_ROW) ?? (one && { ...one, ms: one.ms * CLOUDS });
}

/** Many small clouds in one pass, through the library's methods. */
export async function* batchJobs(gpu: Gpu): Jobs {
  using stack = new DisposableStack();
  const { generate, voxelSize } = WORKLOADS[BATCHED];
  const clouds: PointCloud[] = [];
  let [voxels, inputBytes] = [0, 0];
  for (let seed = 1; seed <= CLOUDS; seed++) {
    const xyz = generate(seed);
    voxels += countOnCpu(xyz, voxelSize).voxels;
    inputBytes += xyz.byteLength;
    clouds.push(stack.use(await loadPoints(gpu, pointsFromArray(xyz))));
  }
  async function run(): Promise<Outcome> {
    using grids = await voxelizeBatch(gpu, clouds, { voxelSize });
    using image = await toGpuBuffer(gpu, grids, { type: 'index' });
    await gpu.idle();
    const sum = (of: (topology: Topology) => number) => grids.reduce((total, grid) => total + of(grid.topology), 0);
    return { voxels: sum((each) => each.voxelCount), leaves: sum((each) => each.leafCount), bytes: image.size };
  }
  yield [BATCH_ROW, { inputBytes, voxels: exactly(voxels), run }];
}

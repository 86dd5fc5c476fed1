import { voxelize } from '../src/ops/points/voxelize';
import { loadPoints } from '../src/ops/points/load';
import type { Gpu } from '../src/gpu/gpu';
import { createLattice } from '../src/model/lattice';
import { pointsFromArray } from '../src/model/point-array';
import type { PointCloud } from '../src/ops/points/cloud';
import { countOnCpu } from './count';
import { asIndexGrid, exactly, type Jobs } from './jobs';
import type { Outcome } from './measure';
import { peerRow, type PeerRow } from './peer';
import { WORKLOADS } from './workloads';

const CLOUDS = 256;
/** More than this need more buffers than the pool keeps. */
const AT_ONCE = 8;
export const BATCHED = 'shell-100k';
export const BATCH_ROW = `batch-${CLOUDS}`;

/** CUDA builds the clouds one by one. */
export function batchPeer(): PeerRow | undefined {
  const one = peerRow(BATCHED, 'index');
  return one && { ...one, ms: one.ms * CLOUDS };
}

/** Many small clouds at once, so that their waits for the GPU are shared. */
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
    const outcomes: Outcome[] = [];
    const build = (cloud: PointCloud) => asIndexGrid(gpu, () => voxelize(gpu, cloud, createLattice(voxelSize)))();
    for (let first = 0; first < CLOUDS; first += AT_ONCE)
      outcomes.push(...(await Promise.all(clouds.slice(first, first + AT_ONCE).map(build))));
    const sum = (key: keyof Outcome) => outcomes.reduce((total, outcome) => total + outcome[key], 0);
    return { voxels: sum('voxels'), leaves: sum('leaves'), bytes: sum('bytes') };
  }
  yield [BATCH_ROW, { inputBytes, voxels: exactly(voxels), run }];
}

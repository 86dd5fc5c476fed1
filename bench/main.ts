import { writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { DirectAllocator, PoolingAllocator } from '../src/gpu/allocators';
import { describeDevice, isSoftware } from '../src/gpu/device';
import { openGpu } from '../src/gpu/open';
import { createLattice } from '../src/model/lattice';
import { loadPoints } from '../src/ops/points/load';
import { voxelize } from '../src/ops/points/voxelize';
import { BATCH_ROW, BATCHED, batchJobs, batchPeer } from './batch-jobs';
import { buildBillion } from './billion';
import { cloudNamed } from './clouds';
import { countOnCpu } from './count';
import { editJobs } from './edit-jobs';
import { gridJobs } from './grid-jobs';
import { clockRaiser, copyBandwidth } from './hardware';
import type { Jobs } from './jobs';
import { LAS_ROWS, lasJobs } from './las-jobs';
import { measure } from './measure';
import { meshJobs } from './mesh-jobs';
import { Peers, RECORDED_PEERS } from './peer';
import { movingJobs } from './moving-jobs';
import { pointJobs } from './point-jobs';
import { profile } from './profile';
import { formatRow, HEADING, type Row, summary } from './report';
import { VDB_WORKLOADS, vdbJobs } from './vdb-jobs';
import { viewJobs } from './view-jobs';
import { WORKLOADS } from './workloads';

const { values: flags, positionals: files } = parseArgs({
  allowPositionals: true,
  options: {
    json: { type: 'string' },
    seed: { type: 'string', default: '1' },
    workloads: { type: 'string' },
    ops: { type: 'string', default: '' },
    runs: { type: 'string', default: '11' },
    peers: { type: 'string' },
    profile: { type: 'boolean' },
    billion: { type: 'boolean' },
  },
});

/** The JavaScript engine takes a few thousand builds to finish compiling the host's side of an operation. */
const FIRST_WARM_UP_MS = 1500;
const WARM_UP_MS = 200;
/** The workloads that are also timed as LAS and LAZ files. */
const FILED = ['shell-100k', 'terrain-30m'];

// Dawn rounds timestamps to 65 microseconds unless told not to.
if (flags.profile) process.env.VOXLEAF_DAWN_FLAGS ??= 'disable-dawn-features=timestamp_quantization';
await using open = await openGpu({ allocator: (device) => new PoolingAllocator(new DirectAllocator(device), 2 ** 33) });
const { gpu } = open;
const adapter = describeDevice(gpu.device);
const seed = Number(flags.seed);
const peers = flags.peers ? Peers.in(flags.peers, seed) : RECORDED_PEERS;
const wanted = new RegExp(flags.workloads ?? (isSoftware(gpu.device) ? '100k' : ''));

async function* cloudJobs(workload: string): Jobs {
  const { source, xyz, voxelSize } = await cloudNamed(workload, seed);
  const known = (seed === peers.seed && peers.cudaRow(workload, 'index')) || countOnCpu(xyz, voxelSize);
  if (FILED.includes(workload) && LAS_ROWS.some((op) => new RegExp(flags.ops).test(op)))
    yield* lasJobs(gpu, xyz, voxelSize);
  using cloud = await loadPoints(gpu, source);
  yield* pointJobs(gpu, cloud, voxelSize, known);
  yield* movingJobs(gpu, xyz, voxelSize, known);
  using grid = await voxelize(gpu, cloud, createLattice(voxelSize));
  yield* gridJobs(gpu, grid);
  yield* viewJobs(gpu, grid);
  yield* editJobs(gpu, grid, cloud, xyz);
  if (workload === BATCHED && new RegExp(flags.ops).test(BATCH_ROW)) yield* batchJobs(gpu);
}

function jobsOf(input: string): Jobs {
  if (VDB_WORKLOADS.includes(input)) return vdbJobs(gpu, input, seed);
  return input === 'torus-1m' ? meshJobs(gpu) : cloudJobs(input);
}

async function runAll(): Promise<Row[]> {
  const wake = await clockRaiser(gpu);
  const bandwidth = await copyBandwidth(gpu);
  console.log(`${adapter}, ${(bandwidth / 1e6).toFixed(0)} GB/s by a copy kernel, seed ${seed}\n${HEADING}`);
  const rows: Row[] = [];
  const generated = [...Object.keys(WORKLOADS), 'torus-1m', ...VDB_WORKLOADS].filter((name) => wanted.test(name));
  for (const input of files.length > 0 ? files : generated) {
    const workload = basename(input);
    for await (const [op, job] of jobsOf(input)) {
      if (!new RegExp(flags.ops).test(op)) continue;
      const peer = op === BATCH_ROW ? batchPeer(peers) : peers.cudaRow(workload, op === 'rebuild' ? 'index' : op);
      // The peer quantises in float32 for point and float grids, and its distance band has voxels to spare.
      const exact = seed === peers.seed && !/^(batch|points|mesh|index-to-float)/.test(op) ? peer : undefined;
      const checked = exact ? { ...job, voxels: [exact.voxels, exact.voxels] as const, leaves: exact.leaves } : job;
      const warmUpMs = rows.some((row) => row.op === op) ? WARM_UP_MS : FIRST_WARM_UP_MS;
      const result = await measure(open, checked, {
        label: `${workload} ${op}`,
        runs: Number(flags.runs),
        warmUpMs,
        wake,
      });
      const bandwidthShare = (job.inputBytes + result.bytes) / result.ms / bandwidth;
      const row = { workload, op, ...result, peerMs: peer?.ms ?? peers.cpuTime(workload, op), bandwidthShare };
      rows.push(row);
      console.log(formatRow(row));
      if (flags.profile) console.log(`    ${await profile(gpu, job.run)}`);
    }
  }
  return rows;
}

if (flags.billion) {
  console.log(adapter, await buildBillion(gpu));
} else {
  const rows = await runAll();
  console.log(['', ...summary(rows)].join('\n'));
  if (flags.json) writeFileSync(flags.json, JSON.stringify({ adapter, rows }, null, 1));
}

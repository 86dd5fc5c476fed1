import cpu from './cpu-peers.tsv?raw';
import cuda from './nanovdb-cuda.tsv?raw';

export interface Counts {
  readonly voxels: number;
  readonly leaves: number;
}

export interface PeerRow extends Counts {
  readonly ms: number;
  readonly scratchBytes: number;
}

const rowIn = (table: string, workload: string, op: string) =>
  table
    .split('\n')
    .map((line) => line.split('\t'))
    .find(([name, operation]) => name === workload && operation === op);

/** NanoVDB's CUDA builders on an H100, on seed 1. */
export function peerRow(workload: string, op: string): PeerRow | undefined {
  const [ms, scratch, , voxels, leaves] = rowIn(cuda, workload, op)?.slice(2).map(Number) ?? [];
  return ms ? { ms, scratchBytes: scratch * 1e6, voxels, leaves } : undefined;
}

/** The milliseconds that OpenVDB or laspy takes on 16 cores. */
export function cpuPeerTime(workload: string, op: string): number | undefined {
  // The table has a voxel size after the workload, where a job has it after the operation.
  const [name, size] = op.split('@');
  return Number(rowIn(cpu, size ? `${workload}@${size}` : workload, name)?.[2]) || undefined;
}

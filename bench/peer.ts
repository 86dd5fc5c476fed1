import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import cpuTable from './cpu-peers.tsv?raw';
import cudaTable from './nanovdb-cuda.tsv?raw';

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

/** The times of NanoVDB's CUDA builders, and of OpenVDB and laspy. */
export class Peers {
  /** @param seed That of the clouds which the tables count. */
  constructor(
    private readonly cuda: string,
    private readonly cpu: string,
    readonly seed: number,
  ) {}

  /** Tables like those beside this file, as measured on this machine. */
  static in(folder: string, seed: number): Peers {
    const read = (name: string) => readFileSync(join(folder, name), 'utf8');
    return new Peers(read('nanovdb-cuda.tsv'), read('cpu-peers.tsv'), seed);
  }

  cudaRow(workload: string, op: string): PeerRow | undefined {
    const [ms, scratch, , voxels, leaves] = rowIn(this.cuda, workload, op)?.slice(2).map(Number) ?? [];
    return ms ? { ms, scratchBytes: scratch * 1e6, voxels, leaves } : undefined;
  }

  cpuTime(workload: string, op: string): number | undefined {
    // The table has a voxel size after the workload, where a job has it after the operation.
    const [name, size] = op.split('@');
    return Number(rowIn(this.cpu, size ? `${workload}@${size}` : workload, name)?.[2]) || undefined;
  }
}

/** From an H100, and from 16 cores of another machine. */
export const RECORDED_PEERS = new Peers(cudaTable, cpuTable, 1);

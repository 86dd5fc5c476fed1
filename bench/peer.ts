import table from './nanovdb-cuda.tsv?raw';

export interface Counts {
  readonly voxels: number;
  readonly leaves: number;
}

export interface PeerRow extends Counts {
  readonly ms: number;
  readonly scratchBytes: number;
}

const ROWS = table
  .trim()
  .split('\n')
  .map((line) => line.split('\t'));

/** NanoVDB's CUDA builders on seed 1: on an H200 if that is the adapter, and otherwise on an H100. */
export function peerRow(workload: string, op: string, adapter: string): PeerRow | undefined {
  const row = ROWS.find(([name, operation]) => name === workload && operation === op);
  if (!row) return undefined;
  const [h100, h200, scratch, , voxels, leaves] = row.slice(2).map(Number);
  return { ms: /h200/i.test(adapter) ? h200 : h100, scratchBytes: scratch * 1e6, voxels, leaves };
}

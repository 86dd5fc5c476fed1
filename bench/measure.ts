import type { OpenGpu } from '../src/gpu/open';
import type { Counts } from './peer';

export interface Outcome extends Counts {
  /** The size of the NanoVDB grid. */
  readonly bytes: number;
}

export interface Job {
  /** Timed. It returns once every byte of the result is on the GPU. */
  run(): Promise<Outcome>;
  /** Not timed; comes before each run. */
  prepare?(): Promise<unknown>;
  /** The least that a run must read. */
  readonly inputBytes: number;
  /** The least and the most voxels that a right result can have. */
  readonly voxels: readonly [number, number];
  readonly leaves?: number;
}

export interface Measurement extends Outcome {
  readonly ms: number;
  /** The peak, less what was live before and the NanoVDB grid. It includes the compact topology. */
  readonly scratchBytes: number;
}

export interface Method {
  readonly label: string;
  /** The fewest. Quick jobs go on for `SAMPLING_MS`. */
  readonly runs: number;
  readonly warmUpMs: number;
  /** Brings the GPU to full clocks. */
  wake(): Promise<void>;
}

/** A shared host is slow for tens of milliseconds at a time, which would cover all of a few quick runs. */
const SAMPLING_MS = 250;

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

function check(job: Job, { voxels, leaves }: Outcome, label: string): void {
  if (voxels >= job.voxels[0] && voxels <= job.voxels[1] && leaves === (job.leaves ?? leaves)) return;
  throw new Error(
    `${label} gave ${voxels} voxels in ${leaves} leaves, not ${job.voxels.join(' to ')} in ${job.leaves ?? 'any'}`,
  );
}

export async function measure(
  { gpu, memory }: OpenGpu,
  job: Job,
  { label, runs, warmUpMs, wake }: Method,
): Promise<Measurement> {
  const warmAt = performance.now() + warmUpMs;
  const outcome = await job.run();
  while (performance.now() < warmAt) await job.run();
  await wake();
  const times: number[] = [];
  let scratchBytes = 0;
  for (const end = performance.now() + SAMPLING_MS; times.length < runs || performance.now() < end;) {
    await job.prepare?.();
    await gpu.idle();
    memory.resetPeak();
    const [live, start] = [memory.liveBytes, performance.now()];
    const timed = await job.run();
    times.push(performance.now() - start);
    scratchBytes = Math.max(0, memory.peakBytes - live - outcome.bytes);
    check(job, timed, label);
  }
  return { ...outcome, ms: median(times), scratchBytes };
}

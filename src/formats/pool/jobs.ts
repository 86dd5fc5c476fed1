import { lazy } from '../../base/lazy';
import { decode } from '../decode/decode';

/**
 * What workers can do. A job takes a task of plain data, whose `bytes` move to the worker, and gives plain data, whose
 * arrays move back. Load a job's code with `lazy`, so that a worker fetches only what it runs.
 */
export const JOBS = {
  formatCsv: lazy(async () => (await import('../csv/rows')).formatRows),
  formatObj: lazy(async () => (await import('../obj/rows')).formatObjRows),
  decodePoints: decode,
  transcode: lazy(async () => (await import('../decode/transcode')).transcode),
  decompressLaz: lazy(async () => (await import('../laz/decode')).decompressBlock),
  decodeLeaves: lazy(async () => (await import('../vdb/read/leaves')).decodeLeaves),
  compressLaz: lazy(async () => (await import('../laz/chunk')).compressChunk),
  packVdbRecords: lazy(async () => (await import('../vdb/write/pack')).packRecords),
  encodeVdbLeaves: lazy(async () => (await import('../vdb/write/leaves')).encodeLeaves),
  packBlosc: lazy(async () => (await import('../compression/blosc')).packBlosc),
};

export type JobName = keyof typeof JOBS;
export type TaskOf<Name extends JobName> = Parameters<(typeof JOBS)[Name]>[0];
export type ResultOf<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>;

/** Runs a job on the calling thread. */
export function runJob<Name extends JobName>(job: Name, task: TaskOf<Name>): Promise<ResultOf<Name>> {
  return (JOBS[job] as (task: TaskOf<Name>) => Promise<ResultOf<Name>>)(task);
}

import { withFileName } from '../../base/naming';
import type { BatchOptions, PointBatch, PointInfo, PointSource } from '../../model/points';
import { decode, type Task } from '../decode/decode';
import type { DecoderPool } from '../pool/pool';

/** Less than this is decoded sooner than a worker starts. */
const INLINE_BYTES = 2 ** 20;

export interface Job {
  /** A promise lets the reads of several jobs overlap. */
  readonly task: Task | Promise<Task>;
  /** The share of the source that is read once this job is done. */
  readonly progress: number;
}

/** What a format's reader makes of a file: its description, and a way to cut it into independent jobs. */
export interface PointFile {
  readonly info: Omit<PointInfo, 'name'>;
  readonly hasFaces?: boolean;
  /** The work of decoding a byte, where it is well above that of other formats. */
  readonly cost?: number;
  /** @param columns The names of the attributes that the batches must carry. */
  jobs(columns: readonly string[]): AsyncIterable<Job> | Iterable<Job>;
}

type Runner = Pick<DecoderPool, 'size' | 'run'>;
type Step = { readonly batch: PointBatch; readonly progress: number } | undefined;

/** Keeps a bounded number of jobs under way, and gives their batches, or the first fault, in the file's order. */
async function* decodeInOrder(file: PointFile, runner: Runner, { signal, onProgress, columns = [] }: BatchOptions) {
  const finished = new AbortController();
  const cancel = () => finished.abort(signal?.reason);
  const jobs = (async function* () {
    yield* file.jobs(columns);
  })();
  async function nextStep(): Promise<Step> {
    const { value: job } = await jobs.next();
    return job ? { batch: await runner.run(await job.task, finished.signal), progress: job.progress } : undefined;
  }

  signal?.throwIfAborted();
  signal?.addEventListener('abort', cancel);
  try {
    for (const steps: Promise<Step>[] = []; ;) {
      while (steps.length < 2 * runner.size + 1) {
        const step = nextStep();
        // A later step may fail before its turn comes, or after the reading has stopped.
        step.catch(() => {});
        steps.push(step);
      }
      const step = await steps.shift();
      signal?.throwIfAborted();
      onProgress?.(step?.progress ?? 1);
      if (!step) return;
      if (step.batch.records > 0) yield step.batch;
    }
  } finally {
    signal?.removeEventListener('abort', cancel);
    finished.abort();
  }
}

export function pointSource(name: string, file: PointFile, size: number): PointSource {
  async function* batches(options: BatchOptions = {}): AsyncIterable<PointBatch> {
    const isSmall = size * (file.cost ?? 1) < INLINE_BYTES;
    try {
      yield* decodeInOrder(file, isSmall ? { size: 0, run: decode } : (await import('../pool/shared')).pool, options);
    } catch (error) {
      throw withFileName(name, error);
    }
  }
  return { info: { name, ...file.info }, batches };
}

import { type JobName, type ResultOf, runJob, type TaskOf } from './jobs';
import type { WorkerPool } from './pool';

export type Runner = Pick<WorkerPool, 'size' | 'run'>;

/** Less than this is done sooner than a worker starts. */
const INLINE_BYTES = 2 ** 20;

/** The workers, or the calling thread for little work. @param bytes The work, as so many bytes to convert plainly. */
export async function runnerFor(bytes: number): Promise<Runner> {
  return bytes < INLINE_BYTES ? { size: 0, run: runJob } : (await import('./shared')).pool;
}

/**
 * Runs a job on each item's task, with enough under way to keep every worker busy and no more. Gives the results, or
 * the first fault, in the items' order. A task may be a promise, so that the reads of several overlap.
 */
export async function* runInOrder<Name extends JobName, Item extends { task: TaskOf<Name> | Promise<TaskOf<Name>> }>(
  runner: Runner,
  job: Name,
  items: AsyncIterable<Item> | Iterable<Item>,
  signal?: AbortSignal,
): AsyncGenerator<{ item: Item; result: ResultOf<Name> }> {
  const finished = new AbortController();
  const cancel = () => finished.abort(signal?.reason);
  const remaining = (async function* () {
    yield* items;
  })();
  async function nextStep() {
    const { value: item } = await remaining.next();
    return item && { item, result: await runner.run(job, await item.task, finished.signal) };
  }

  signal?.throwIfAborted();
  signal?.addEventListener('abort', cancel);
  try {
    for (const steps: ReturnType<typeof nextStep>[] = []; ;) {
      while (steps.length < 2 * runner.size + 1) {
        const step = nextStep();
        // A later step may fail before its turn comes, or after the consumer has stopped.
        step.catch(() => {});
        steps.push(step);
      }
      const step = await steps.shift();
      signal?.throwIfAborted();
      if (!step) return;
      yield step;
    }
  } finally {
    signal?.removeEventListener('abort', cancel);
    finished.abort();
    await remaining.return();
  }
}

import { create } from 'zustand';
import type { StreamOptions } from '../../base/streams';
import { reportError } from './messages';

/** Work that the user waits for and may cancel, besides the build. */
export interface Job {
  readonly id: string;
  readonly task: string;
  readonly fraction?: number;
  cancel(): void;
}

export const useJobs = create<readonly Job[]>(() => []);

export function cancelJobs(task: string): void {
  for (const job of useJobs.getState()) if (job.task === task) job.cancel();
}

/** Shows `work` with its progress and a way to cancel it, and reports its failure. */
export async function runJob(task: string, work: (options: Required<StreamOptions>) => Promise<void>): Promise<void> {
  const [id, controller] = [crypto.randomUUID(), new AbortController()];
  const onProgress = (fraction: number) =>
    useJobs.setState((jobs) => jobs.map((job) => (job.id === id ? { ...job, fraction } : job)), true);
  useJobs.setState((jobs) => [...jobs, { id, task, cancel: () => controller.abort() }], true);
  try {
    await work({ signal: controller.signal, onProgress });
  } catch (error) {
    if (!controller.signal.aborted) reportError(error);
  } finally {
    useJobs.setState((jobs) => jobs.filter((job) => job.id !== id), true);
  }
}

import { decode, type Task } from './decode/decode';
import { withFileName } from './naming';
import type { PointBatch, PointInfo, PointSource, ReadOptions } from './points';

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
  jobs(): AsyncIterable<Job> | Iterable<Job>;
}

export function pointSource(name: string, file: PointFile): PointSource {
  async function* batches({ signal, onProgress }: ReadOptions = {}): AsyncIterable<PointBatch> {
    try {
      for await (const { task, progress } of file.jobs()) {
        signal?.throwIfAborted();
        yield await decode(await task);
        onProgress?.(progress);
      }
    } catch (error) {
      throw withFileName(name, error);
    }
  }
  return { info: { name, ...file.info }, batches };
}

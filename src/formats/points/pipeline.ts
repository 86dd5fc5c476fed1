import { withFileName } from '../../base/naming';
import type { BatchOptions, PointBatch, PointInfo, PointSource, ReadOptions, StoredRecords } from '../../model/points';
import type { Task } from '../decode/decode';
import { runInOrder, runnerFor } from '../pool/in-order';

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
  readonly stored?: StoredRecords;
  /** The work of decoding a byte, where it is well above that of other formats. */
  readonly cost?: number;
  /** @param columns The names of the attributes that the batches must carry. */
  jobs(columns: readonly string[]): AsyncIterable<Job> | Iterable<Job>;
}

export function pointSource(name: string, file: PointFile, size: number): PointSource {
  async function* batches({ signal, onProgress, columns = [] }: BatchOptions = {}): AsyncIterable<PointBatch> {
    try {
      const runner = await runnerFor(size * (file.cost ?? 1));
      for await (const { item, result } of runInOrder(runner, 'decodePoints', file.jobs(columns), signal)) {
        onProgress?.(item.progress);
        if (result.records > 0) yield result;
      }
      onProgress?.(1);
    } catch (error) {
      throw withFileName(name, error);
    }
  }
  async function* blocks(options?: ReadOptions): AsyncIterable<Uint8Array> {
    try {
      yield* file.stored?.blocks?.(options) ?? [];
    } catch (error) {
      throw withFileName(name, error);
    }
  }
  const stored = file.stored?.blocks ? { ...file.stored, blocks } : file.stored;
  return { info: { name, ...file.info }, stored, batches };
}

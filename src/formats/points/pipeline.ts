import { dequal } from 'dequal/lite';
import { withFileName } from '../../base/naming';
import type { Box } from '../../base/vec3';
import type { BatchOptions, PointBatch, PointInfo, PointSource, ReadOptions, StoredRecords } from '../../model/points';
import type { Task } from '../decode/decode';
import { runInOrder, type Runner, runnerFor } from '../pool/in-order';
import type { TablePreview } from '../../model/table';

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
  readonly table?: TablePreview;
  readonly stored?: StoredRecords;
  /** The work of decoding a byte, where it is well above that of other formats. */
  readonly cost?: number;
  /** @param columns The names of the attributes that the batches must carry. */
  jobs(columns: readonly string[]): AsyncIterable<Job> | Iterable<Job>;
  /** Throws for damage that only the whole file shows. @param bounds The stored bounds of each job's points. */
  verify?(bounds: readonly (Box | null)[]): Promise<void>;
}

export function pointSource(name: string, file: PointFile, size: number): PointSource {
  /** Starts decoding at once. It goes no further ahead than the workers need, so one that is never taken just stops. */
  function begin(columns: readonly string[]) {
    const stop = new AbortController();
    let onRun: () => void;
    const underWay = new Promise<void>((resolve) => (onRun = resolve));
    const steps = (async function* () {
      const runner = await runnerFor(size * (file.cost ?? 1));
      const run: Runner['run'] = (...order) => {
        onRun();
        return runner.run(...order);
      };
      yield* runInOrder({ size: runner.size, run }, 'decodePoints', file.jobs(columns), stop.signal);
    })();
    const first = steps.next();
    // A fault is reported to whoever takes the batches.
    void Promise.allSettled([first]).then(() => onRun());
    return { columns, stop, steps, first, underWay };
  }
  let begun: ReturnType<typeof begin> | undefined;
  const prefetch = (columns: readonly string[] = []) => (begun ??= begin(columns)).underWay;

  async function* batches({ signal, onProgress, columns = [] }: BatchOptions = {}): AsyncIterable<PointBatch> {
    signal?.throwIfAborted();
    const { stop, steps, first } = begun && dequal(begun.columns, columns) ? begun : begin(columns);
    begun = undefined;
    const cancel = () => stop.abort(signal?.reason);
    signal?.addEventListener('abort', cancel);
    try {
      const bounds = [];
      for (let step = await first; !step.done; step = await steps.next()) {
        signal?.throwIfAborted();
        onProgress?.(step.value.item.progress);
        bounds.push(step.value.result.storedBounds);
        if (step.value.result.records > 0) yield step.value.result;
      }
      await file.verify?.(bounds);
      onProgress?.(1);
    } catch (error) {
      throw withFileName(name, error);
    } finally {
      signal?.removeEventListener('abort', cancel);
      await steps.return();
    }
  }
  batches.keepsNone = true;
  async function* blocks(options?: ReadOptions): AsyncIterable<Uint8Array> {
    try {
      yield* file.stored?.blocks?.(options) ?? [];
    } catch (error) {
      throw withFileName(name, error);
    }
  }
  const stored = file.stored?.blocks ? { ...file.stored, blocks } : file.stored;
  return { info: { name, ...file.info }, stored, batches, prefetch };
}

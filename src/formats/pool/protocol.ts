import { InputError } from '../../base/errors';
import { type JobName, runJob, type TaskOf } from './jobs';

export interface Order {
  readonly job: JobName;
  readonly task: TaskOf<JobName>;
}

export type Reply = { readonly result: unknown } | { readonly error: string; readonly isInputError: boolean };

/** A worker as the pool sees it, in a browser or under Node. */
export interface Thread {
  send(order: Order, transfer: ArrayBuffer[]): void;
  /** Whether it keeps the process alive. */
  hold(busy: boolean): void;
  stop(): void;
}

export interface ThreadEvents {
  onReply(reply: Reply): void;
  onCrash(cause: string): void;
}

/** The buffers of every typed array in plain data, each once. */
export function buffersIn(data: unknown): ArrayBuffer[] {
  if (ArrayBuffer.isView(data)) return [data.buffer as ArrayBuffer];
  return data && typeof data === 'object' ? [...new Set(Object.values(data).flatMap(buffersIn))] : [];
}

/** What a worker does with an order: the reply, and the buffers to transfer with it. */
export async function answer({ job, task }: Order): Promise<[Reply, ArrayBuffer[]]> {
  try {
    const result = await runJob(job, task);
    return [{ result }, buffersIn(result)];
  } catch (error) {
    return [
      { error: error instanceof Error ? error.message : String(error), isInputError: error instanceof InputError },
      [],
    ];
  }
}

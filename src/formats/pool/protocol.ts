import { InputError } from '../../base/errors';
import { type JobName, runJob, type TaskOf } from './jobs';

export interface Order {
  readonly job: JobName;
  readonly task: TaskOf<JobName>;
}

/** After a refusal of bad input the worker is still of use, and after a crash it is not. */
export type Reply = { readonly result: unknown } | { readonly refusal: string } | { readonly crash: string };

/** A worker as the pool sees it, in a browser or under Node. */
export interface Thread {
  send(order: Order, transfer: ArrayBuffer[]): void;
  /** Whether it keeps the process alive. */
  hold(busy: boolean): void;
  readonly stop: () => void;
}

export type StartThread = (onReply: (reply: Reply) => void) => Thread;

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
    const message = error instanceof Error ? error.message : String(error);
    return [error instanceof InputError ? { refusal: message } : { crash: message }, []];
  }
}

import { InputError } from '../../base/errors';
import type { PointBatch } from '../../model/points';
import { decode, type Task } from '../decode/decode';

export type Reply = { readonly batch: PointBatch } | { readonly error: string; readonly isInputError: boolean };

/** A worker as the pool sees it, in a browser or under Node. */
export interface Thread {
  send(task: Task, transfer: ArrayBuffer[]): void;
  /** Whether it keeps the process alive. */
  hold(busy: boolean): void;
  stop(): void;
}

export interface ThreadEvents {
  onReply(reply: Reply): void;
  onCrash(cause: string): void;
}

/** What a worker does with a task: the reply, and the buffers to transfer with it. */
export async function answer(task: Task): Promise<[Reply, ArrayBuffer[]]> {
  try {
    const batch = await decode(task);
    const arrays = [batch.coordinates.xyz, batch.attributes, ...(batch.columns ?? []).map(({ values }) => values)];
    return [{ batch }, arrays.flatMap((array) => (array ? [array.buffer as ArrayBuffer] : []))];
  } catch (error) {
    return [
      { error: error instanceof Error ? error.message : String(error), isInputError: error instanceof InputError },
      [],
    ];
  }
}

import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { Thread, ThreadEvents } from './protocol';
import workerUrl from './worker.node.ts?node-worker';

export const cores = availableParallelism();

export function startThread({ onReply, onCrash }: ThreadEvents): Thread {
  // Options of the host program, such as --input-type, can keep a worker from starting.
  const worker = new Worker(workerUrl, { execArgv: [] });
  worker.on('message', onReply);
  worker.on('error', (error) => onCrash(error.message));
  worker.on('exit', (code) => onCrash(`it exited with status ${code}`));
  return {
    send: (order, transfer) => worker.postMessage(order, transfer),
    hold: (busy) => (busy ? worker.ref() : worker.unref()),
    stop: () => void worker.terminate(),
  };
}

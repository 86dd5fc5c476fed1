import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { Reply, Thread } from './protocol';
import workerUrl from './worker.node.ts?node-worker';

export const cores = availableParallelism();

export function startThread(onReply: (reply: Reply) => void): Thread {
  // Options of the host program, such as --input-type, can keep a worker from starting.
  const worker = new Worker(workerUrl, { execArgv: [] });
  worker.on('message', onReply);
  worker.on('error', (error) => onReply({ crash: error.message }));
  worker.on('exit', (code) => onReply({ crash: `it exited with status ${code}` }));
  return {
    send: (order, transfer) => worker.postMessage(order, transfer),
    hold: (busy) => (busy ? worker.ref() : worker.unref()),
    stop: () => void worker.terminate(),
  };
}

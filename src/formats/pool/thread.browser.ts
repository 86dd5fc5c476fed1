import type { Reply, Thread } from './protocol';

export const cores = navigator.hardwareConcurrency;

export function startThread(onReply: (reply: Reply) => void): Thread {
  const worker = new Worker(new URL('./worker.browser.ts', import.meta.url), { type: 'module', name: 'reader' });
  worker.onmessage = ({ data }: MessageEvent<Reply>) => onReply(data);
  worker.onmessageerror = () => onReply({ crash: 'its reply was lost' });
  worker.onerror = (event) => {
    event.preventDefault();
    onReply({ crash: event.message || 'it could not be loaded' });
  };
  return { send: (order, transfer) => worker.postMessage(order, transfer), hold() {}, stop: () => worker.terminate() };
}

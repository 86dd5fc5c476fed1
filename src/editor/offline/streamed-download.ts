import { type DownloadOffer, sendStreams } from './download-protocol';

/** Browsers stop a service worker that has had no event for half a minute. */
const KEEP_ALIVE_MILLISECONDS = 10_000;

/** Has the service worker answer a download with these streams, so that no memory ever holds the whole file. */
export async function downloadThroughWorker(
  worker: ServiceWorker,
  parts: readonly ReadableStream<Uint8Array>[],
  fileName: string,
): Promise<void> {
  const bytes = new MessageChannel();
  const { port1, port2 } = new MessageChannel();
  // A frame keeps a failed download from replacing the page.
  const frame = Object.assign(document.createElement('iframe'), { hidden: true });
  port1.onmessage = ({ data: src }: MessageEvent<string>) => document.body.append(Object.assign(frame, { src }));
  worker.postMessage({ fileName } satisfies DownloadOffer, [port2, bytes.port2]);
  const keepAlive = setInterval(() => worker.postMessage(null), KEEP_ALIVE_MILLISECONDS);
  try {
    // The browser gives no reason when its user cancels a download or the disk is full.
    if (!(await sendStreams(bytes.port1, parts))) throw new Error(`${fileName}: The browser stopped the download.`);
  } finally {
    clearInterval(keepAlive);
    port1.close();
    bytes.port1.close();
    setTimeout(() => frame.remove(), KEEP_ALIVE_MILLISECONDS);
  }
}

import type { DownloadOffer } from './download-protocol';

/** Browsers stop a service worker that has had no event for half a minute. */
const KEEP_ALIVE_MILLISECONDS = 10_000;

/** Has the service worker answer a download with these streams, so that no memory ever holds the whole file. */
export async function downloadThroughWorker(
  worker: ServiceWorker,
  parts: readonly ReadableStream<Uint8Array>[],
  fileName: string,
): Promise<void> {
  const { readable: body, writable } = new TransformStream<Uint8Array, Uint8Array>();
  const { port1, port2 } = new MessageChannel();
  // A frame keeps a failed download from replacing the page.
  const frame = Object.assign(document.createElement('iframe'), { hidden: true });
  port1.onmessage = ({ data: src }: MessageEvent<string>) => document.body.append(Object.assign(frame, { src }));
  worker.postMessage({ fileName, body } satisfies DownloadOffer, [body, port2]);
  const keepAlive = setInterval(() => worker.postMessage(null), KEEP_ALIVE_MILLISECONDS);
  try {
    for (const part of parts) await part.pipeTo(writable, { preventClose: part !== parts.at(-1) });
  } catch (error) {
    // The browser gives no reason when its user cancels a download or the disk is full.
    throw error ?? new Error(`${fileName}: The browser stopped the download.`);
  } finally {
    clearInterval(keepAlive);
    port1.close();
    setTimeout(() => frame.remove(), KEEP_ALIVE_MILLISECONDS);
  }
}

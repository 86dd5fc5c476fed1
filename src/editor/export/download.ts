import { downloadThroughWorker } from '../offline/streamed-download';

/** A larger file goes to disk as it is made. */
const MAX_BLOB_BYTES = 2 ** 29;
const REVOKE_MILLISECONDS = 60_000;

export function saveBlob(blob: Blob, fileName: string): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement('a'), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), REVOKE_MILLISECONDS);
}

/** Saves a stream as an ordinary download. */
export async function saveStream(stream: ReadableStream<Uint8Array>, fileName: string): Promise<void> {
  const parts: Blob[] = [];
  let size = 0;
  let worker: ServiceWorker | null | undefined;
  // Safari cannot iterate over a stream.
  const reader = stream.getReader();
  while (!worker) {
    const { value: chunk } = await reader.read();
    if (!chunk) break;
    parts.push(new Blob([chunk as Uint8Array<ArrayBuffer>]));
    size += chunk.length;
    worker = size > MAX_BLOB_BYTES ? navigator.serviceWorker?.controller : undefined;
  }
  reader.releaseLock();
  const head = new Blob(parts, { type: 'application/octet-stream' });
  if (worker) await downloadThroughWorker(worker, [head.stream(), stream], fileName);
  else saveBlob(head, fileName);
}

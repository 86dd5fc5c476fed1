import { chunksOf } from '../../base/streams';

/**
 * Sent to the service worker with two ports. On the first it answers with the address that gives this file, once. The
 * bytes come on the second, because Safari cannot transfer a stream.
 */
export interface DownloadOffer {
  readonly fileName: string;
}

type Demand = 'more' | 'stop';
type Supply = Uint8Array | 'end' | 'failed';

/** Sends a chunk each time that one is asked for. It tells whether the other end took them all. */
export async function sendStreams(port: MessagePort, parts: readonly ReadableStream<Uint8Array>[]): Promise<boolean> {
  const demands = new ReadableStream<Demand>({
    start: (controller) => void (port.onmessage = ({ data }: MessageEvent<Demand>) => controller.enqueue(data)),
  }).getReader();
  async function supply(message: Supply): Promise<boolean> {
    const isWanted = (await demands.read()).value === 'more';
    if (isWanted) port.postMessage(message);
    return isWanted;
  }
  try {
    for (const part of parts) for await (const chunk of chunksOf(part)) if (!(await supply(chunk))) return false;
    return await supply('end');
  } catch (error) {
    await supply('failed');
    throw error;
  } finally {
    await Promise.allSettled(parts.map((part) => part.cancel()));
  }
}

/** What `sendStreams` sends to the other port. */
export function receiveStream(port: MessagePort): ReadableStream<Uint8Array> {
  return new ReadableStream({
    async pull(controller) {
      port.postMessage('more' satisfies Demand);
      const { data } = await new Promise<MessageEvent<Supply>>((resolve) => (port.onmessage = resolve));
      if (data === 'failed') throw new Error('The file could not be finished.');
      if (data === 'end') controller.close();
      else controller.enqueue(data);
    },
    cancel() {
      port.onmessage = null;
      port.postMessage('stop' satisfies Demand);
    },
  });
}

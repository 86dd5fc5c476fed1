import { randomFill } from 'node:crypto';
import { promisify } from 'node:util';
import { asBytes } from './binary';

const PART_BYTES = 2 ** 22;

/**
 * Overwrites a new array with anything. The system gives it memory only as each page is first written, which takes ten
 * times as long as copying the page. `randomFill` is the one portable call by which Node's own threads share that work.
 */
export async function touchPages(array: ArrayBufferView): Promise<void> {
  const bytes = asBytes(array);
  const parts = Array.from({ length: Math.floor(bytes.length / PART_BYTES) }, (_, part) =>
    bytes.subarray(part * PART_BYTES, (part + 1) * PART_BYTES),
  );
  await Promise.all(parts.map((part) => promisify(randomFill)(part)));
}

const { port1: nowhere } = new MessageChannel();
nowhere.close();

/** Node 20 lacks `ArrayBuffer.transfer`. A buffer that is sent to a closed port is detached and dropped. */
export function freeNow(buffer: ArrayBuffer): void {
  nowhere.postMessage(undefined, [buffer]);
}

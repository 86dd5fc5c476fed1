/** Waits shorter than this are not slowed at all. Longer ones end at most a twentieth late. */
const EAGER_MILLISECONDS = 4;
const LATE_SHARE = 0.05;
const MAX_NAP_MILLISECONDS = 2;
/** A turn of the event loop that takes longer than this had other work to do. */
const IDLE_TURN_MILLISECONDS = 0.05;

const never = new Int32Array(new SharedArrayBuffer(4));
let waits = 0;
let newestStart = 0;
let lastTurn: number | undefined;

function turn(): void {
  const now = performance.now();
  const waited = now - newestStart;
  if (waits > 0 && waited > EAGER_MILLISECONDS && now - (lastTurn ?? now) < IDLE_TURN_MILLISECONDS)
    Atomics.wait(never, 0, 0, Math.min(waited * LATE_SHARE, MAX_NAP_MILLISECONDS));
  lastTurn = waits > 0 ? performance.now() : undefined;
  if (waits > 0) setImmediate(turn);
}

/**
 * Under Node, Dawn looks for finished work on every turn of the event loop, and so keeps it turning. Naps between idle
 * turns stop a long wait from taking a whole core.
 */
export function hastened<T>(_device: GPUDevice, work: Promise<T>): Promise<T> {
  newestStart = performance.now();
  waits++;
  if (lastTurn === undefined) {
    lastTurn = newestStart;
    setImmediate(turn);
  }
  return work.finally(() => waits--);
}

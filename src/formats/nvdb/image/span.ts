import type { OwnedBuffer } from '../../../gpu/buffer';
import type { Gpu } from '../../../gpu/gpu';

/** Bytes `start` to `start + length` of some part of a grid, to be written at `offset` of `window`. */
export interface Span {
  readonly window: OwnedBuffer;
  readonly offset: number;
  readonly start: number;
  readonly length: number;
}

/** Calls `write` with what the span covers, if anything, of the `size` bytes at `place`, counted from that place. */
export function withinSpan(span: Span, place: number, size: number, write: (part: Span) => void): void {
  const { window, offset, start, length } = span;
  const [from, to] = [Math.max(start, place), Math.min(start + length, place + size)];
  if (from < to) write({ window, offset: offset + from - start, start: from - place, length: to - from });
}

/** Writes what the span covers of the bytes at `place`. */
export function writeBytes(gpu: Gpu, span: Span, place: number, bytes: Uint8Array): void {
  withinSpan(span, place, bytes.length, ({ window, offset, start, length }) =>
    gpu.write(window, offset, bytes.subarray(start, start + length)),
  );
}

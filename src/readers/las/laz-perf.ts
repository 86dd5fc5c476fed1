import type { LazPerf as Decoders } from 'laz-perf/lib/laz-perf';

/** The module, with the parts of Emscripten's runtime that we use. */
export interface LazPerf extends Pick<Decoders, 'ChunkDecoder'> {
  readonly HEAPU8: Uint8Array;
  _malloc(bytes: number): number;
  _free(pointer: number): void;
}

/** A damaged file is reported by an error, so the module's own log stays off the terminal. */
export const QUIET = { print() {}, printErr() {} };
